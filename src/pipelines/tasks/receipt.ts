import type { Store } from "../../core/store/store.ts";
import { taskFields } from "../../core/store/task-rows.ts";
import type { Task } from "../../core/task.ts";

/** The short answer to a write. */
export type Receipt = Pick<Task, "id" | "status" | "title" | "evidence">;

export function receiptOf(store: Store, id: string): Receipt {
  return taskFields(store, id, ["id", "status", "title", "evidence"]) as Receipt;
}
