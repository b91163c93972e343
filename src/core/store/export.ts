import { checkOf, EXPORT_FORMAT, EXPORT_VERSION, type ExportRecord } from "../export-records.ts";
import { chainHead } from "./append.ts";
import { importedCount } from "./import-state.ts";
import { RUNS } from "./runs.ts";
import type { Store } from "./store.ts";
import { columnOf } from "./table.ts";
import { EVENTS, PART_TABLES } from "./tables.ts";

/** What the log does not determine. */
function* recordsAfterLog(store: Store): Generator<ExportRecord> {
  for (const run of store.select<object>(RUNS, "ORDER BY seq")) yield { record: "run", ...run };
  yield { record: "counter", name: "imported", value: importedCount(store) };
  const hinted = "WHERE line IS NOT NULL ORDER BY task_id, surface, key";
  for (const hint of store.select<object>(PART_TABLES.bindings, hinted, [], ["taskId", "surface", "key", "line"]))
    yield { record: "line", ...hint };
  yield { record: "end" };
}

/** The whole store, as one JSON text a record. Call it inside a read. */
export function* exportLines(store: Store): Generator<string> {
  yield JSON.stringify({ record: "header", format: EXPORT_FORMAT, version: EXPORT_VERSION });
  const fields = Object.keys(EVENTS.fields).map((field) => `'${field}', ${columnOf(field)}`);
  const sql = `SELECT json_object('record', 'event', ${fields.join()}) FROM task_events ORDER BY event_id`;
  yield* store.prepare(sql).pluck().iterate() as Iterable<string>;
  let check = chainHead(store).hash;
  for (const record of recordsAfterLog(store)) {
    check = checkOf(check, record);
    yield JSON.stringify({ ...record, check });
  }
}
