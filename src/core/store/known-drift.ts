import type { Binding, Task } from "../task.ts";
import type { Store } from "./store.ts";
import { OPEN } from "./task-queries.ts";

export type StalePlace = Pick<Task, "id" | "title" | "status"> &
  Pick<Binding, "file" | "claim"> & { line: number | null };

const TASKS_LOOKED_AT = 1000;

/**
 * Places that the store has overtaken: the rule of core/staleness.ts, applied to what the bindings remember.
 * It opens no source and looks only at the latest settled tasks, so that it costs the same in any workspace.
 */
export function stalePlaces(store: Store, limit: number): StalePlace[] {
  const sql = `SELECT id, settled.title, status, file, line, claim
    FROM (SELECT id, title, status FROM tasks WHERE status = 'done' OR decided_at IS NOT NULL
      ORDER BY coalesce(decided_at, completed_at) DESC LIMIT ${TASKS_LOOKED_AT}) AS settled
    CROSS JOIN bindings ON task_id = id
    WHERE status <> 'reaped' AND surface <> 'native-tasks' AND seen ->> 'standing' IS NULL AND seen ->> 'date' IS NULL
      AND iif(status IN ${OPEN}, claim IN ('done', 'cancelled', 'conflict'), claim NOT IN ('done', 'cancelled'))
    LIMIT ?`;
  return store.prepare(sql).all(limit) as StalePlace[];
}
