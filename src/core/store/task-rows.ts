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

/** The files that prove some task. */
export function evidenceFiles(store: Store): Set<string> {
  const proofs = store.select<{ evidence: string }>(TASKS, "WHERE evidence_kind = 'file'", [], ["evidence"]);
  return new Set(Array.from(proofs, ({ evidence }) => evidence));
}
