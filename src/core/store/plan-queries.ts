import type { Task } from "../task.ts";
import type { Store } from "./store.ts";
import { TASKS } from "./tables.ts";
import { type TaskFilter, whereOf } from "./task-queries.ts";

const BELOW = `WITH RECURSIVE below(id) AS (
  SELECT id FROM tasks WHERE parent = ? UNION SELECT tasks.id FROM tasks JOIN below ON tasks.parent = below.id)
  SELECT id FROM below`;

const STEP_FIELDS = [
  "id",
  "parent",
  "ordinal",
  "title",
  "status",
  "result",
  "reason",
  "evidence",
  "sessionId",
] as const;
export type StepRow = Pick<Task, (typeof STEP_FIELDS)[number]>;

/** All tasks below `id`, at any depth, in the order of their numbers. */
export function stepsBelow(store: Store, id: string): StepRow[] {
  const where = `WHERE id IN (${BELOW}) AND merged_into IS NULL ORDER BY ordinal, seq`;
  return [...store.select<StepRow>(TASKS, where, [id], STEP_FIELDS)];
}

/** A task's parent, then that one's, up to the top. */
export function ancestorsOf(store: Store, task: Pick<Task, "parent">): Task[] {
  const line = new Map<string, Task>();
  for (let id = task.parent; id !== undefined && !line.has(id); ) {
    const parent = store.findTask(id);
    if (parent) line.set(id, parent);
    id = parent?.parent;
  }
  return [...line.values()];
}

// What Claude Code keeps as one conversation's own to-do list means nothing to another.
const SHARED = "NOT (origin = 'native-tasks' AND tier = 'ephemeral')";
// Nor is a step on offer while the work that it belongs to is on hold or given up.
const WANTED = `(parent IS NULL OR NOT EXISTS (
  WITH RECURSIVE line(id) AS (SELECT tasks.parent UNION SELECT up.parent FROM tasks AS up JOIN line USING (id))
  SELECT 1 FROM line JOIN tasks AS above USING (id)
  WHERE above.status IN ('blocked', 'escalated', 'deferred', 'failed', 'cancelled')))`;

/** The ready tasks that any agent may take, oldest first. With `plan`, only it and its steps. */
export function takeableTasks(
  store: Store,
  filter: TaskFilter,
  limit: number,
  plan?: string,
): Pick<Task, "id" | "title">[] {
  const [where, parameters] = whereOf(filter);
  const within = plan ? `AND id IN (${BELOW} UNION SELECT ?)` : "";
  const sql = `SELECT id, title FROM tasks ${where} AND ${SHARED} AND ${WANTED} ${within} ORDER BY seq LIMIT ?`;
  return store.prepare(sql).all(parameters, plan ? [plan, plan] : [], limit) as Pick<Task, "id" | "title">[];
}

/** The latest children of `parent` that left a state, a result or a reason, in the order that they did. */
export function childrenWithNews(store: Store, parent: string, limit: number): Task[] {
  const where = `WHERE parent = ? AND coalesce(state, result, reason) IS NOT NULL
    ORDER BY (SELECT max(event_id) FROM task_events WHERE task_id = tasks.id) DESC LIMIT ?`;
  return [...store.select<Task>(TASKS, where, [parent, limit])].reverse();
}

/** The number of the last event that gave a task its state. */
export function stateEventOf(store: Store, id: string): number {
  const sql = "SELECT max(event_id) FROM task_events WHERE task_id = ? AND data -> '$.set.state' IS NOT NULL";
  return (store.prepare(sql).pluck().get(id) as number | null) ?? 0;
}
