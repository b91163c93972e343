import type { Sqlite } from "../../core/sqlite.ts";

/** SQLite lets any cell hold any type, so every cell is read as text. */
export type Cell = string | null;

/** `dueDate`, `due_date` and `DUEDATE` are one name. */
export const foldName = (name: string): string => name.replaceAll("_", "").toLowerCase();

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** A table of another program's database, read by column name because its schema has no version. */
export class Table {
  readonly sql: string;
  /** Stored columns only: a generated column is an expression, and is never evaluated. */
  readonly columns: string[];
  private readonly db: Sqlite;
  private readonly byFoldedName: Map<string, string>;
  private readonly primaryKey: string[];

  /** Undefined unless it is an ordinary table. A view or a virtual table is a program that may never end. */
  static find(db: Sqlite, name: string): Table | undefined {
    const stored = db
      .prepare(
        `SELECT name FROM sqlite_schema
         WHERE type = 'table' AND name = ? COLLATE NOCASE AND sql LIKE 'CREATE TABLE %'`,
      )
      .pluck()
      .get(name);
    return typeof stored === "string" ? new Table(db, stored) : undefined;
  }

  private constructor(db: Sqlite, name: string) {
    this.db = db;
    this.sql = quoted(name);
    const info = db.pragma(`table_info(${this.sql})`) as { name: string; pk: number }[];
    this.columns = info.map((column) => column.name);
    this.primaryKey = info.filter(({ pk }) => pk > 0).map((column) => foldName(column.name));
    this.byFoldedName = new Map(this.columns.map((column) => [foldName(column), column]));
  }

  has(name: string): boolean {
    return this.byFoldedName.has(foldName(name));
  }

  isKeyedBy(name: string): boolean {
    return this.primaryKey.join() === foldName(name);
  }

  /** The column as SQL, or NULL where this version of the schema lacks it. */
  column(name: string): string {
    const stored = this.columns.includes(name) ? name : this.byFoldedName.get(foldName(name));
    if (stored !== undefined) return quoted(stored);
    return name === "rowid" ? name : "NULL";
  }

  /** A cell as text. Of several names, the first whose cell is filled in. */
  text(name: string | string[]): string {
    const cell =
      typeof name === "string" ? this.column(name) : `coalesce(${name.map((one) => this.column(one))}, NULL)`;
    return `CAST(${cell} AS TEXT)`;
  }

  /**
   * Calls `visit` with the named cells of each matching row, in the table's own order. It must not query the database.
   * Passing cells to a function takes half the time of building a row for each.
   */
  scan(names: (string | string[])[], visit: (...cells: Cell[]) => void, where: string = "1"): void {
    this.db.function("spine_visit", { varargs: true, directOnly: true }, visit as (...cells: unknown[]) => void);
    const cells = names.map((name) => this.text(name));
    this.db.prepare(`SELECT count(spine_visit(${cells})) FROM ${this.sql} NOT INDEXED WHERE ${where}`).get();
  }

  /** The rows of a query that returns few, each as an array. */
  select<Row extends unknown[]>(columns: string[], clauses: string): Row[] {
    return this.db.prepare(`SELECT ${columns} FROM ${this.sql} ${clauses}`).raw().all() as Row[];
  }
}
