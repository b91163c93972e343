import { planUndo, type Touched, type UndoPlan } from "../undo.ts";
import type { Run } from "./runs.ts";
import type { Store } from "./store.ts";
import { subjectOf } from "./subjects.ts";

function* touchedBy(store: Store, run: Run): Generator<Touched> {
  const sql = `SELECT DISTINCT task_id AS taskId, iif(task_id IS NULL, session_id, NULL) AS sessionId
    FROM task_events WHERE event_id >= ? AND event_id < ?`;
  for (const subject of store.prepare(sql).all(run.firstEvent, run.firstEvent + run.events) as Omit<
    Touched,
    "events"
  >[]) {
    yield { ...subject, events: store.eventsOf(subjectOf(subject)) };
  }
}

/** What undoing `run` would append. Call it inside the transaction that appends it. */
export function undoPlanOf(store: Store, run: Run): UndoPlan {
  const pairs = (sql: string): [string, string][] => store.prepare(sql).raw().all() as [string, string][];
  let holders: Map<string, string> | undefined;
  return planUndo(run.id, touchedBy(store, run), {
    references: pairs(`SELECT from_task, to_task FROM task_links
      UNION ALL SELECT id, parent FROM tasks WHERE parent IS NOT NULL
      UNION ALL SELECT id, merged_into FROM tasks WHERE merged_into IS NOT NULL`),
    holderOf: (bindingKey) => {
      holders ??= new Map(pairs("SELECT surface || char(10) || key, task_id FROM bindings"));
      return holders.get(bindingKey);
    },
  });
}
