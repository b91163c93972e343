import type { Caller, Operation } from "./operation.ts";
import { AGENTS } from "./operations/agents.ts";
import { AUTOMATION } from "./operations/automation.ts";
import { DASHBOARD } from "./operations/dashboard.ts";
import { DRIFT } from "./operations/drift.ts";
import { IMPORT } from "./operations/import.ts";
import { RUNS } from "./operations/runs.ts";
import { SAFEKEEPING } from "./operations/safekeeping.ts";
import { SYNC } from "./operations/sync.ts";
import { TASK_READS } from "./operations/task-reads.ts";
import { TASK_WRITES } from "./operations/task-writes.ts";
import { TRUST } from "./operations/trust.ts";
import { WORKFLOW } from "./operations/workflow.ts";

/** Every operation, under the heading that help and the reference give it. */
const CATALOGUE = {
  Migration: [...IMPORT, ...DRIFT, ...SYNC, ...RUNS, ...AUTOMATION],
  Tasks: [...TASK_READS, ...TASK_WRITES],
  Trust: [...TRUST, ...SAFEKEEPING],
  Agents: AGENTS,
  Workflow: WORKFLOW,
  Dashboard: DASHBOARD,
} as const;

export type AnyOperation = (typeof CATALOGUE)[keyof typeof CATALOGUE][number];

export function groupsFor(caller: Caller): [heading: string, operations: Operation[]][] {
  const groups = Object.entries(CATALOGUE) as unknown as [string, readonly Operation[]][];
  return groups.map(([heading, operations]) => [heading, operations.filter(({ callers }) => callers.includes(caller))]);
}

export function operationsFor(caller: Caller): Operation[] {
  return groupsFor(caller).flatMap(([, operations]) => operations);
}
