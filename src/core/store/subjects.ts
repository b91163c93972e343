import type { PartName } from "../events.ts";
import { SESSIONS } from "./session-tables.ts";
import type { Table } from "./table.ts";
import { TASKS } from "./tables.ts";

/** Where one subject's state is projected. */
export interface Subject {
  id: string;
  rowTable: Table | undefined;
  parts: readonly PartName[];
}

const TASK_PARTS: readonly PartName[] = ["bindings", "links", "marks"];
const SESSION_PARTS: readonly PartName[] = ["claims"];
/** The store's own marks are kept under the empty task id. */
const STORE: Subject = { id: "", rowTable: undefined, parts: ["marks"] };

export function subjectOf({ taskId, sessionId }: { taskId?: string | null; sessionId?: string | null }): Subject {
  if (taskId) return { id: taskId, rowTable: TASKS, parts: TASK_PARTS };
  return sessionId ? { id: sessionId, rowTable: SESSIONS, parts: SESSION_PARTS } : STORE;
}
