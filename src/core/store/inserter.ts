import type { Store } from "./store.ts";
import { columnOf, encodeField, type Fields, type Table } from "./table.ts";

const BATCH_ROWS = 64;

/** Buffers a table's new rows. Many rows a statement, and only the columns in use, halves the cost of an import. */
export class Inserter {
  private readonly store: Store;
  private readonly table: Table;
  /** Whether the subject's id is a column beside the row's fields, as it is for parts. */
  private readonly withSubject: boolean;
  private readonly fields = new Set<string>();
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
      if (value === null || value === undefined || this.fields.has(field)) continue;
      if (!(field in this.table.fields)) throw new Error(`${this.table.name} has no field ${field}`);
      this.fields.add(field);
      this.batchSql = undefined;
    }
    this.rows.push(row as Fields);
    this.subjects.push(subject);
    if (this.rows.length < BATCH_ROWS) return;
    this.batchSql ??= this.sqlFor(BATCH_ROWS);
    this.insert(this.batchSql);
  }

  flush(): void {
    if (this.rows.length > 0) this.insert(this.sqlFor(this.rows.length));
  }

  private sqlFor(rowCount: number): string {
    const columns = [...this.fields].map(columnOf);
    if (this.withSubject) columns.push(this.table.subjectColumn);
    const row = `(${columns.map(() => "?").join()})`;
    return `INSERT INTO ${this.table.name} (${columns.join()}) VALUES ${Array(rowCount).fill(row).join()}`;
  }

  private insert(sql: string): void {
    const { rows, subjects } = this;
    const width = this.fields.size + Number(this.withSubject);
    const values: unknown[] = new Array(rows.length * width);
    let column = 0;
    for (const field of this.fields) {
      const codec = this.table.fields[field];
      for (let index = 0; index < rows.length; index++) {
        values[index * width + column] = encodeField(codec, (rows[index] as Fields)[field]);
      }
      column++;
    }
    if (this.withSubject)
      for (let index = 0; index < rows.length; index++) values[index * width + column] = subjects[index];
    this.rows = [];
    this.subjects = [];
    this.store.prepare(sql).run(values);
  }
}
