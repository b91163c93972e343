import { STATUSES, TIERS } from "../../core/task.ts";
import type { GateResult } from "../../pipelines/bulk-gate.ts";
import { operation, SCRIPTS } from "../operation.ts";
import type { Terminal } from "../text/terminal.ts";
import { CONFIRM } from "./shared.ts";
import { TASK_FILTERS } from "./task-reads.ts";

const bulk = () => import("../../pipelines/tasks/bulk.ts");
const says = (would: string, did: string) => async (result: GateResult, terminal: Terminal) =>
  (await import("../text/gate.ts")).gateText(result, terminal, [would, did]);

const SELECTION = {
  ids: { type: "strings", about: "The tasks; without them, the filters choose", positional: true },
  status: { type: "strings", about: "Only this status", choices: STATUSES },
  all: { type: "boolean", about: "Tasks of any status" },
  ...TASK_FILTERS,
  confirm: CONFIRM,
} as const;
const REASON = { type: "string", about: "Why" } as const;
const SETTABLE = ["pending", "blocked", "escalated", "deferred", "reported_done", "failed", "cancelled"] as const;

export const BULK = [
  operation({
    name: "bulk cancel",
    about: "Cancel many open tasks, after a preview",
    access: "write",
    callers: SCRIPTS,
    input: { ...SELECTION, reason: REASON },
    run: async (workspace, input) => (await bulk()).bulkUpdate(workspace, { ...input, toStatus: "cancelled" }),
    text: says("cancel", "Cancelled"),
  }),
  operation({
    name: "bulk defer",
    about: "Defer many open tasks, after a preview",
    access: "write",
    callers: SCRIPTS,
    input: { ...SELECTION, reason: REASON },
    run: async (workspace, input) => (await bulk()).bulkUpdate(workspace, { ...input, toStatus: "deferred" }),
    text: says("defer", "Deferred"),
  }),
  operation({
    name: "bulk reopen",
    about: "Reopen many closed tasks, after a preview",
    access: "write",
    callers: SCRIPTS,
    input: { ...SELECTION, reason: { ...REASON, required: true } },
    run: async (workspace, input) => (await bulk()).bulkReopen(workspace, input),
    text: says("reopen", "Reopened"),
  }),
  operation({
    name: "bulk update",
    about: "Change the status, workstream or tier of many open tasks, after a preview",
    access: "write",
    callers: SCRIPTS,
    input: {
      ...SELECTION,
      toStatus: { type: "string", about: "The new status; done takes evidence, task by task", choices: SETTABLE },
      toWorkstream: { type: "string", about: "The new workstream; empty clears it" },
      toTier: { type: "string", about: "The new tier", choices: TIERS },
      reason: REASON,
    },
    run: async (workspace, input) => (await bulk()).bulkUpdate(workspace, input),
    text: says("change", "Changed"),
  }),
  operation({
    name: "bulk verify",
    about: "Re-check the evidence of the tasks that need verification, after a preview",
    access: "write",
    callers: SCRIPTS,
    input: SELECTION,
    run: async (workspace, input) => (await bulk()).bulkVerify(workspace, input),
    text: says("record a check of", "Recorded a check of"),
  }),
] as const;
