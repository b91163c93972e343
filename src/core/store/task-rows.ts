import { ERASED_EVENT, REDACTED_EVENT } from "../audit.ts";
import type { Task } from "../task.ts";
import type { Store } from "./store.ts";
import { TASKS } from "./tables.ts";

/** Every task, oldest first. */
export function allTasks<Field extends keyof Task>(
  store: Store,
  fields: readonly Field[],
): Iterable<Pick<Task, Field>> {
  return store.select(TASKS, "ORDER BY seq", [], fields);
}

/** Every task that was not legally removed, oldest first. */
export function unerasedTasks<Field extends keyof Task>(
  store: Store,
  fields: readonly Field[],
): Iterable<Pick<Task, Field>> {
  return store.select(TASKS, "WHERE erased_at IS NULL ORDER BY seq", [], fields);
}

export function taskFields<Field extends keyof Task>(
  store: Store,
  id: string,
  fields: readonly Field[],
): Pick<Task, Field> | undefined {
  const [task] = store.select<Pick<Task, Field>>(TASKS, "WHERE id = ?", [id], fields);
  return task;
}

export type WrittenTask = Pick<Task, "id" | "title" | "status" | "tier">;

/** The tasks with an event after `eventId`. A removal is repeated in every copy of a store, so its events do not count. */
export function tasksWrittenAfter(store: Store, eventId: number): WrittenTask[] {
  const tail = `WHERE erased_at IS NULL AND id IN (
    SELECT task_id FROM task_events WHERE event_id > ? AND event_type NOT IN (?, ?)) ORDER BY seq`;
  const fields = ["id", "title", "status", "tier"];
  return [...store.select<WrittenTask>(TASKS, tail, [eventId, ERASED_EVENT, REDACTED_EVENT], fields)];
}

/** The files that prove some task. */
export function evidenceFiles(store: Store): Set<string> {
  const proofs = store.select<{ evidence: string }>(TASKS, "WHERE evidence_kind = 'file'", [], ["evidence"]);
  return new Set(Array.from(proofs, ({ evidence }) => evidence));
}
