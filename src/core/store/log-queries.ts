import type { State, StoredEvent } from "../events.ts";
import { replay } from "../fold.ts";
import { idsMeant } from "../ids.ts";
import type { Task } from "../task.ts";
import type { Store } from "./store.ts";

/** The id that a person means, also where an undo took the task back, since its events remain. */
export function loggedTaskId(store: Store, id: string): string {
  return idsMeant("T", id).find((name) => store.wasIssued(name)) ?? store.task(id).id;
}

/** Events, newest first and read only as far as they are used. */
export function latestEvents(store: Store, taskId?: string, runId?: string): Iterable<StoredEvent> {
  const tests = ["TRUE", taskId && "task_id = ?", runId && "run_id = ?"].filter(Boolean);
  return store.events(`WHERE ${tests.join(" AND ")} ORDER BY event_id DESC`, [taskId, runId].filter(Boolean));
}

/** A task's events up to the last that was written by `at`. A clock may step back, so earlier ones all count. */
const UNTIL = `WHERE task_id = :id AND event_id <= (SELECT max(event_id) FROM task_events WHERE task_id = :id AND ts <= :at)`;

export function latestEventsAt(store: Store, id: string, at: string): Iterable<StoredEvent> {
  return store.events(`${UNTIL} ORDER BY event_id DESC`, { id, at });
}

export function taskStateAt(store: Store, id: string, at: string): State<Task> {
  return replay<Task>(store.events(`${UNTIL} AND event_type <> 'history_imported' ORDER BY event_id`, { id, at }));
}

/** The other tasks that ever named this one, as a parent or a link does. */
export function tasksNaming(store: Store, id: string): string[] {
  const sql = "SELECT DISTINCT +task_id FROM task_events WHERE instr(data, ?) AND +task_id <> ?";
  return store.prepare(sql).pluck().all(JSON.stringify(id), id) as string[];
}
