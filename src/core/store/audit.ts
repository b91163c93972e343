import { type Damage, firstBadEvent, logDamage } from "../audit.ts";
import { reproject, rowDamage } from "./projection-check.ts";
import { mendingSchema, schemaDamage } from "./schema-check.ts";
import type { Store } from "./store.ts";

/** A run's receipt says which events it wrote, so it shows a cut tail even where no snapshot does. */
function runDamage(store: Store): Damage | undefined {
  const sql = `SELECT id, first_event + events - 1 AS last FROM runs WHERE events > 0 AND (
    id IS NOT (SELECT run_id FROM task_events WHERE event_id = first_event) OR
    id IS NOT (SELECT run_id FROM task_events WHERE event_id = last)) ORDER BY seq`;
  const run = store.prepare(sql).get() as { id: string; last: number } | undefined;
  return run && logDamage(run.last, `should end run ${run.id}: the log was cut, or the run's row was edited`);
}

/** Undo works from the runs' rows, so a row that is missing or false would make it refuse, or take back too much. */
function runRowDamage(store: Store): Damage | undefined {
  const unlisted = `SELECT min(event_id) AS event, run_id AS id FROM task_events LEFT JOIN runs ON runs.id = run_id
    WHERE run_id IS NOT NULL AND (runs.id IS NULL OR event_id NOT BETWEEN first_event AND first_event + events - 1)`;
  const { event, id } = store.prepare(unlisted).get() as { event: number | null; id: string };
  if (event !== null) return logDamage(event, `belongs to run ${id}, whose row was removed or edited`);
  const edited = `SELECT id FROM runs AS run LEFT JOIN task_events AS first ON event_id = first_event AND events > 0
    WHERE run.at <> first.ts OR run.actor <> first.actor OR NOT json_valid(receipt) OR (undone_by IS NOT NULL AND run.id IS NOT
      (SELECT receipt ->> 'undone' FROM runs WHERE id = run.undone_by AND json_valid(receipt))) ORDER BY seq`;
  const run = store.prepare(edited).pluck().get() as string | undefined;
  return run ? { kind: "log", message: `The row of run ${run} was edited.` } : undefined;
}

/** The first fault in the log itself, which no rebuild can mend. Call it inside a read. */
export function logFault(store: Store, schema: Damage[] = schemaDamage(store)): Damage | undefined {
  return (
    schema.find(({ kind }) => kind === "log") ??
    firstBadEvent(store.events("ORDER BY event_id")) ??
    runDamage(store) ??
    runRowDamage(store)
  );
}

/** The fault in the log or, if it is sound, those in the rows; then those in the schema. Call it inside a read. */
export function* storeDamage(store: Store): Generator<Damage> {
  const schema = schemaDamage(store);
  const inLog = logFault(store, schema);
  if (inLog) yield inLog;
  else if (!schema.some(({ table }) => table)) yield* rowDamage(store);
  yield* schema.filter((damage) => damage !== inLog);
}

/** Makes the schema and every projection what the log gives, and counts the subjects that it rewrote. */
export function rebuildStore(store: Store): number {
  return mendingSchema(store, () => reproject(store));
}
