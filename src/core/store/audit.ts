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

/** The first fault in the log itself. */
export function chainDamage(store: Store): Damage | undefined {
  return firstBadEvent(store.events("ORDER BY event_id")) ?? runDamage(store);
}

/** The fault in the log or, if it is sound, those in the rows; then those in the schema. Call it inside a read. */
export function* storeDamage(store: Store): Generator<Damage> {
  const schema = schemaDamage(store);
  const inLog = schema.find(({ kind }) => kind === "log") ?? chainDamage(store);
  if (inLog) yield inLog;
  else if (!schema.some(({ table }) => table)) yield* rowDamage(store);
  yield* schema.filter((damage) => damage !== inLog);
}

/** Makes the schema and every projection what the log gives, and counts the subjects that it rewrote. */
export function rebuildStore(store: Store): number {
  return mendingSchema(store, () => reproject(store));
}
