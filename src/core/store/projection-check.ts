import type { Damage } from "../audit.ts";
import { groupBy, sameData } from "../collections.ts";
import { changeOf, PART_KEYS, type PartName, type State } from "../events.ts";
import { evolve, partKey } from "../fold.ts";
import { Projector } from "./projector.ts";
import type { Store } from "./store.ts";
import { type Subject, subjectOf } from "./subjects.ts";
import { type Codec, columnOf, encodeField, type Fields, type Table } from "./table.ts";
import { PART_TABLES, TASKS } from "./tables.ts";

const EVENTS_PER_PAGE = 1000;

/** A row as it is stored: its fields in the order of its table's spec, then its subject's id. */
type Cells = unknown[];

/** A subject whose rows are not what its events give. */
interface Mismatch {
  subject: Subject;
  replayed: State;
  damage: Damage;
}

/** Some subjects of one kind: SQL that picks their events, and a test on the subject column that picks their rows. */
interface Page {
  subjectOf(id: string): Subject;
  idColumn: string;
  events: string;
  rows: string;
  bounds: string[];
}

/** Tasks come in ranges of ids, so that memory stays flat and a rebuild can write between pages. */
function* pagesOf(store: Store): Generator<Page> {
  const end = store
    .prepare(`SELECT task_id FROM task_events WHERE task_id > ? ORDER BY task_id LIMIT 1 OFFSET ${EVENTS_PER_PAGE}`)
    .pluck();
  for (let after: string | undefined = ""; after !== undefined; ) {
    const last = end.get(after) as string | undefined;
    const rows = last === undefined ? "$ > ?" : "$ > ? AND $ <= ?";
    const bounds = last === undefined ? [after] : [after, last];
    yield {
      subjectOf: (taskId) => subjectOf({ taskId }),
      idColumn: "task_id",
      events: rows.replaceAll("$", "task_id"),
      rows,
      bounds,
    };
    after = last;
  }
  const noTask = "task_id IS NULL AND session_id IS";
  yield {
    subjectOf: (id) => ({ ...subjectOf({ sessionId: "any" }), id }),
    idColumn: "session_id",
    events: `${noTask} NOT NULL`,
    rows: "TRUE",
    bounds: [],
  };
  // The store has marks only, but a forged row with an empty id must be found in the other tables too.
  yield {
    subjectOf: () => ({ ...subjectOf({ taskId: "any" }), id: "" }),
    idColumn: "''",
    events: `${noTask} NULL`,
    rows: "$ = ''",
    bounds: [],
  };
}

function replayPage(store: Store, { idColumn, events, bounds }: Page): Map<string, State> {
  const sql = `SELECT ${idColumn}, event_id, ts, data FROM task_events WHERE ${events} ORDER BY 1, 2`;
  const states = new Map<string, State>();
  for (const [id, eventId, ts, data] of store.prepare(sql).raw().all(bounds) as [
    string,
    number,
    string,
    string | null,
  ][]) {
    states.set(id, evolve(states.get(id) ?? {}, changeOf({ data }), { eventId, taskId: id, sessionId: null, ts }));
  }
  return states;
}

function sameCell(codec: Codec | undefined, stored: unknown, expected: unknown): boolean {
  if (stored === encodeField(codec, expected)) return true;
  try {
    return codec === "json" && sameData(JSON.parse(String(stored)), expected);
  } catch {
    return false;
  }
}

/** One table's rows for a page. */
class StoredRows {
  readonly table: Table;
  readonly part: PartName | undefined;
  readonly bySubject: Map<string, Cells[]>;
  private readonly fields: string[];
  private readonly codecs: Codec[];

  constructor(store: Store, page: Page, table: Table, part?: PartName) {
    this.table = table;
    this.part = part;
    // A binding's line is a hint that moves without an event.
    this.fields = Object.keys(table.fields).filter((field) => part !== "bindings" || field !== "line");
    this.codecs = this.fields.map((field) => table.fields[field] as Codec);
    const where = page.rows.replaceAll("$", table.subjectColumn);
    const sql = `SELECT ${this.fields.map(columnOf).join()}, ${table.subjectColumn} FROM ${table.name} WHERE ${where}`;
    this.bySubject = groupBy(store.prepare(sql).raw().all(page.bounds) as Cells[], (cells) => cells.at(-1) as string);
  }

  /** How the subject's rows differ from its replayed state, if they do. */
  fault(id: string, state: State): string | undefined {
    const stored = this.bySubject.get(id) ?? [];
    const expected: object[] = (this.part ? state[this.part] : state.row && [state.row]) ?? [];
    if (stored.length > expected.length) return "has a row that no event wrote";
    if (stored.length < expected.length) return "lacks a row that the log has";
    const byKey = stored.length > 1 ? new Map(stored.map((cells) => [this.keyOf(cells), cells])) : undefined;
    for (const row of expected) {
      const cells = byKey ? byKey.get(partKey(this.part as PartName, row)) : stored[0];
      if (!cells) return "lacks a row that the log has";
      const wrong = this.fields.find(
        (field, index) => !sameCell(this.codecs[index], cells[index], (row as Fields)[field]),
      );
      if (wrong) return `differs from the log in ${columnOf(wrong)}`;
    }
    return undefined;
  }

  private keyOf(cells: Cells): string {
    return PART_KEYS[this.part as PartName].map((field) => cells[this.fields.indexOf(field)]).join("\n");
  }
}

function mismatchesIn(store: Store, page: Page): Mismatch[] {
  const { rowTable, parts } = page.subjectOf("any");
  const tables = [
    new StoredRows(store, page, rowTable as Table),
    ...parts.map((part) => new StoredRows(store, page, PART_TABLES[part], part)),
  ];
  const states = replayPage(store, page);
  for (const { bySubject } of tables) for (const id of bySubject.keys()) if (!states.has(id)) states.set(id, {});
  const mismatches: Mismatch[] = [];
  for (const [id, replayed] of states) {
    for (const rows of tables) {
      const fault = rows.fault(id, replayed);
      if (!fault) continue;
      const message = `In ${rows.table.name}, ${id || "the store"} ${fault}.`;
      mismatches.push({
        subject: page.subjectOf(id),
        replayed,
        damage: { kind: "row", table: rows.table.name, id, message },
      });
      break;
    }
  }
  return mismatches;
}

/** One fault for each subject whose rows differ from a replay. The chain must be sound. */
export function* rowDamage(store: Store): Generator<Damage> {
  for (const page of pagesOf(store)) for (const { damage } of mismatchesIn(store, page)) yield damage;
}

function tablesOf({ rowTable, parts }: Subject): Table[] {
  return [rowTable as Table, ...parts.map((part) => PART_TABLES[part])];
}

function keepLines(store: Store, ids: string, mismatches: Mismatch[]): void {
  const sql = `SELECT task_id || char(10) || surface || char(10) || key, line FROM bindings
    WHERE task_id IN (SELECT value FROM json_each(?)) AND typeof(line) = 'integer'`;
  const lines = new Map(store.prepare(sql).raw().all(ids) as [string, number][]);
  if (lines.size === 0) return;
  for (const { subject, replayed } of mismatches) {
    for (const binding of replayed.bindings ?? []) {
      const line = lines.get(`${subject.id}\n${partKey("bindings", binding)}`);
      if (line !== undefined) binding.line = line;
    }
  }
}

/** Projects afresh each subject whose rows differ from a replay, and counts them. Call it inside a write. */
export function reproject(store: Store): number {
  const projector = new Projector(store);
  const remove = (table: Table, column: string, values: string): unknown =>
    store.prepare(`DELETE FROM ${table.name} WHERE ${column} IN (SELECT value FROM json_each(?))`).run(values);
  let count = 0;
  for (const page of pagesOf(store)) {
    const mismatches = mismatchesIn(store, page);
    const kind = mismatches[0]?.subject;
    if (!kind) continue;
    const ids = JSON.stringify(mismatches.map(({ subject }) => subject.id));
    if (kind.rowTable === TASKS) keepLines(store, ids, mismatches);
    for (const table of tablesOf(kind)) remove(table, table.subjectColumn, ids);
    // A wrong row on a later page may hold one of these places. It is found missing in its turn.
    remove(kind.rowTable as Table, "seq", JSON.stringify(mismatches.map(({ replayed }) => replayed.row?.seq)));
    for (const { subject, replayed } of mismatches) projector.project(subject, {}, replayed);
    projector.flush();
    count += mismatches.length;
  }
  return count;
}
