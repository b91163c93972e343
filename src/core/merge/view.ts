import type { State } from "../events.ts";
import type { Surface } from "../item.ts";
import type { Binding, Mark, Status, Task } from "../task.ts";

/** Just enough of a stored binding to tell whether its item has changed. */
export interface KnownBinding {
  taskId: string;
  surface: Surface;
  key: string;
  digest: string;
  line: number | null;
  /** The task's status before the import. */
  status: Status;
}

/** The store as the planner reads it. Only `bindings` is loaded in full, so an unchanged import stays cheap. */
export interface StoreView {
  importedCount: number;
  bindings: KnownBinding[];
  binding(known: KnownBinding): Binding;
  state(taskId: string): State<Task>;
  wasIssued(taskId: string): boolean;
  marks(kind: string): (Mark & { taskId: string })[];
  handMadeTasks(): Task[];
  /** [task, what blocks it] */
  dependencies(): [string, string][];
  /** [child, parent] */
  parents(): [string, string][];
}
