import type { Store } from "../../core/store/store.ts";
import type { Task } from "../../core/task.ts";

/** The short answer to a write. */
export type Receipt = Pick<Task, "id" | "status" | "title" | "evidence">;

export function receiptOf(store: Store, id: string): Receipt {
  const sql = "SELECT status, title, evidence FROM tasks WHERE id = ?";
  const { status, title, evidence } = store.prepare(sql).get(id) as Pick<Task, "status" | "title"> & {
    evidence: string | null;
  };
  return evidence === null ? { id, status, title } : { id, status, title, evidence };
}
