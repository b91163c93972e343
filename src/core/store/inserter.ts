import type { Store } from "./store.ts";
import { columnOf, encodeField, type Fields, type Table } from "./table.ts";

const BATCH_ROWS = 48;

/**
 * Buffers a table's new rows. Binding values is most of the cost of an import, so a statement
 * takes many rows, names only the columns in use, and binds once a value that all its rows share.
 */
export class Inserter {
  private readonly store: Store;
  private readonly table: Table;
  /** Whether the subject's id is a column beside the row's fields, as it is for parts. */
  private readonly withSubject: boolean;
  /** The fields in use, each with whether it has ever differed between the rows of a batch. */
  private readonly varies = new Map<string, boolean>();
  private rows: Fields[] = [];
  private subjects: string[] = [];
  private batchSql: string | undefined;

  constructor(store: Store, table: Table, withSubject: boolean) {
    this.store = store;
    this.table = table;
    this.withSubject = withSubject;
  }

  add(row: object, subject: string): void {
    for (const field in row) {
      const value = (row as Fields)[field];
      if (value === null || value === undefined || this.varies.has(field)) continue;
      if (!(field in this.table.fields)) throw new Error(`${this.table.name} has no field ${field}`);
      this.classify(field, false);
    }
    this.rows.push(row as Fields);
    this.subjects.push(subject);
    if (this.rows.length === BATCH_ROWS) this.flush();
  }

  flush(): void {
    const { rows, subjects } = this;
    const [first] = rows;
    if (!first) return;
    this.rows = [];
    this.subjects = [];
    const shared: Fields = {};
    const columns: unknown[][] = [];
    for (const [field, varied] of this.varies) {
      const codec = this.table.fields[field];
      if (!varied && rows.every((row) => row[field] === first[field])) shared[field] = encodeField(codec, first[field]);
      else {
        if (!varied) this.classify(field, true);
        columns.push(rows.map((row) => encodeField(codec, row[field])));
      }
    }
    if (this.withSubject) columns.push(subjects);
    const values: unknown[] = [];
    for (let index = 0; index < rows.length; index++) for (const column of columns) values.push(column[index]);
    if (rows.length === BATCH_ROWS) this.batchSql ??= this.sqlFor(BATCH_ROWS);
    this.store
      .prepare((rows.length === BATCH_ROWS && this.batchSql) || this.sqlFor(rows.length))
      .run(...values, shared);
  }

  private classify(field: string, varies: boolean): void {
    this.varies.set(field, varies);
    this.batchSql = undefined;
  }

  private sqlFor(rowCount: number): string {
    const slots = [...this.varies].map(([field, varies]) => [columnOf(field), varies ? "?" : `:${field}`]);
    if (this.withSubject) slots.push([this.table.subjectColumn, "?"]);
    const row = `(${slots.map(([, slot]) => slot).join()})`;
    // Any failure rolls the whole transaction back, so SQLite need not journal each statement.
    return `INSERT OR FAIL INTO ${this.table.name} (${slots.map(([column]) => column).join()}) VALUES ${Array(rowCount).fill(row).join()}`;
  }
}
