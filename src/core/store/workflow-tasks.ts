import type { Task } from "../task.ts";
import type { Store } from "./store.ts";
import { TASKS } from "./tables.ts";

/** The tasks in the workflow that are being worked on, the one last touched first. */
export function activeInWorkflow(store: Store): Task[] {
  const tail = "WHERE step IS NOT NULL AND status IN ('pending', 'in_progress') ORDER BY updated_at DESC";
  return [...store.select<Task>(TASKS, tail)];
}

export function taskOnBranch(store: Store, branch: string): Task | undefined {
  const [task] = store.select<Task>(TASKS, "WHERE step IS NOT NULL AND flow ->> '$.branch.name' = ?", [branch]);
  return task;
}
