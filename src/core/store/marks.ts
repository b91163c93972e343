import type { Mark } from "../task.ts";
import type { Store } from "./store.ts";
import { PART_TABLES } from "./tables.ts";

/** A mark with the task it is on, which is "" for the store's own. */
export type TaskMark = Mark & { taskId: string };

export function marksOfKind(store: Store, kind: string): TaskMark[] {
  return [...store.select<TaskMark>(PART_TABLES.marks, "WHERE kind = ?", [kind], ["taskId", "kind", "key", "value"])];
}
