import type { Statement } from "better-sqlite3";
import { SpineError } from "../errors.ts";
import type { State, StoredEvent } from "../events.ts";
import { idsMeant } from "../ids.ts";
import type { Sqlite } from "../sqlite.ts";
import type { Task } from "../task.ts";
import { taskAtAddress } from "./addresses.ts";
import { explainStoreError, newerStore } from "./failures.ts";
import { MIGRATIONS } from "./schema.ts";
import { type Subject, subjectOf } from "./subjects.ts";
import { columnOf, type Fields, selectRows, type Table } from "./table.ts";
import { EVENTS, PART_TABLES, TASKS } from "./tables.ts";

const MAX_CACHED_STATEMENTS = 500;

/** An open store. Queries and writes are functions of it, in the files beside this one. */
export class Store {
  readonly db: Sqlite;
  /** ":memory:" for the empty stand-in that reads use while there is no store. */
  readonly path: string;
  private readonly statements = new Map<string, Statement>();

  private afterFirstWrite: (() => void) | undefined;

  constructor(db: Sqlite, path: string, afterFirstWrite?: () => void) {
    this.afterFirstWrite = afterFirstWrite;
    this.db = db;
    this.path = path;
  }

  /** A cached statement. Its `raw` and `pluck` modes stick, so one SQL text must always be used in one mode. */
  readonly prepare = (sql: string): Statement => {
    let statement = this.statements.get(sql);
    if (!statement || statement.busy) {
      if (this.statements.size >= MAX_CACHED_STATEMENTS) this.statements.clear();
      statement = this.db.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  };

  /** Runs `work` in one immediate, durable transaction. Inside another, it joins that one. */
  write<Result>(work: () => Result): Result {
    if (this.db.inTransaction) return work();
    const result = this.transaction("BEGIN IMMEDIATE", () => {
      if (this.prepare("PRAGMA user_version").pluck().get() !== MIGRATIONS.length) throw newerStore(this.path);
      this.prepare("INSERT OR IGNORE INTO write_permit VALUES (1)").run();
      const outcome = work();
      this.prepare("DELETE FROM write_permit").run();
      return outcome;
    });
    this.afterFirstWrite?.();
    this.afterFirstWrite = undefined;
    return result;
  }

  /**
   * For many inserts within a write. SQLite copies every row of a table with an insert trigger,
   * so the guards are lifted meanwhile. Nobody outside the transaction ever sees them gone.
   */
  inBulk(work: () => void): void {
    const guards = this.prepare("SELECT name, sql FROM sqlite_schema WHERE name GLOB '*_insert_guard'").all() as {
      name: string;
      sql: string;
    }[];
    for (const { name } of guards) this.db.exec(`DROP TRIGGER "${name.replaceAll('"', '""')}"`);
    work();
    for (const { sql } of guards) this.db.exec(sql);
  }

  /** Runs `work` within a write, so that its failure takes back only its own changes. */
  savepoint(work: () => void): void {
    this.db.transaction(work)();
  }

  /** For a draft, which a crash leaves to be thrown away: writes no longer wait for the disk. */
  skipSyncs(): void {
    this.db.pragma("synchronous = OFF");
  }

  /** Runs `work` against one consistent moment of the store. */
  read<Result>(work: () => Result): Result {
    return this.db.inTransaction ? work() : this.transaction("BEGIN", work);
  }

  /** Rows of a projection table. `tail` is the SQL after the table's name. */
  select<Row>(
    table: Table,
    tail: string,
    parameters: readonly unknown[] = [],
    fields?: readonly string[],
  ): Generator<Row> {
    return selectRows<Row>(this.prepare, table, fields ?? Object.keys(table.fields), tail, parameters);
  }

  state<Row = State["row"]>(subject: Subject): State<NonNullable<Row>> {
    const state: Fields = {};
    const [row] = subject.rowTable ? this.select(subject.rowTable, "WHERE id = ?", [subject.id]) : [];
    if (row) state.row = row;
    for (const name of subject.parts) {
      const table = PART_TABLES[name];
      const parts = [...this.select(table, `WHERE ${table.subjectColumn} = ?`, [subject.id])];
      if (parts.length > 0) state[name] = parts;
    }
    return state;
  }

  taskState(taskId: string): State<Task> {
    return this.state<Task>(subjectOf({ taskId }));
  }

  findTask(id: string): Task | undefined {
    const [task] = this.select<Task>(TASKS, "WHERE id = ?", [id]);
    return task;
  }

  /** The task that a person means by `id`: letter case and the `T-` do not matter, and a step's address will do. */
  task(id: string): Task {
    const [typed, prefixed] = idsMeant("T", id);
    const task = this.findTask(id) ?? this.findTask(typed) ?? this.findTask(prefixed) ?? taskAtAddress(this, typed);
    if (task) return task;
    if (this.wasIssued(typed)) {
      throw new SpineError("not-found", `${typed} was taken back by an undo.`, "Run `spine runs` to see which.");
    }
    throw new SpineError(
      "not-found",
      `There is no task ${id}.`,
      "Find its id with `spine list --all --text <words>`. Ids that drift shows need `spine import` first.",
    );
  }

  wasIssued(taskId: string): boolean {
    return this.prepare("SELECT 1 FROM task_events WHERE task_id = ?").get(taskId) !== undefined;
  }

  /** Rows of the log. `tail` is the SQL after the table's name. */
  events(tail: string, parameters: readonly unknown[] | Fields = []): IterableIterator<StoredEvent> {
    const columns = Object.keys(EVENTS.fields).map((field) => `${columnOf(field)} AS ${field}`);
    return this.prepare(`SELECT ${columns.join()} FROM task_events ${tail}`).iterate(
      parameters,
    ) as IterableIterator<StoredEvent>;
  }

  /** A subject's own events, in order. */
  eventsOf(subject: Subject): StoredEvent[] {
    if (subject.rowTable === TASKS) return [...this.events("WHERE task_id = ? ORDER BY event_id", [subject.id])];
    return [...this.events("WHERE task_id IS NULL AND session_id IS ? ORDER BY event_id", [subject.id || null])];
  }

  close(): void {
    this.db.close();
  }

  private transaction<Result>(begin: string, work: () => Result): Result {
    try {
      this.prepare(begin).run();
      const result = work();
      this.prepare("COMMIT").run();
      return result;
    } catch (error) {
      if (this.db.inTransaction) this.db.exec("ROLLBACK");
      throw explainStoreError(error, this.path);
    }
  }
}
