import { existsSync, realpathSync } from "node:fs";
import { codeOf, messageOf, SpineError } from "../../core/errors.ts";
import { openSqlite, type Sqlite } from "../../core/sqlite.ts";
import type { Found } from "../adapter.ts";
import type { SourceFiles } from "../source-files.ts";
import { Table } from "./table.ts";

const LOCK_WAIT_MS = 1000;

/** Runs `use` in one transaction on another program's database. Every failure becomes a `SpineError`. */
export function withDatabase<Result>(path: string, mode: "read" | "write", use: (db: Sqlite) => Result): Result {
  let db: Sqlite | undefined;
  try {
    // A read-only connection cannot remove the side files that it creates, and a writable one would fold
    // another program's side files into the database. So each is used where the other would leave a trace.
    const readonly = mode === "read" && ["-wal", "-journal"].some((ending) => existsSync(realpathSync(path) + ending));
    db = openSqlite(path, { readonly, fileMustExist: true, timeout: LOCK_WAIT_MS });
    if (mode === "read") db.exec("PRAGMA query_only = ON");
    // Each page is read once, so a larger cache would only hold memory.
    db.exec("PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = OFF; PRAGMA cache_size = -2000");
    const transaction = db.transaction(use);
    return mode === "read" ? transaction.deferred(db) : transaction.immediate(db);
  } catch (error) {
    throw error instanceof SpineError ? error : explain(error);
  } finally {
    db?.close();
  }
}

/** What `read` returns, or undefined with an error added to `problems`: a half-read database gives nothing. */
export function readDatabase<Result>(
  files: SourceFiles,
  file: string,
  problems: Found["problems"],
  read: (db: Sqlite) => Result,
): Result | undefined {
  try {
    // Opening a pipe would wait for ever.
    if (!files.stat(file)?.isFile()) {
      throw new SpineError("source-unreadable", "This is not a regular file.", "Move it away or rename it.");
    }
    return withDatabase(files.absolute(file), "read", read);
  } catch (error) {
    const { message, hint } = error as SpineError;
    problems.push({ severity: "error", file, line: null, message: `${message} ${hint}` });
    return undefined;
  }
}

/** The table, if it has all of `columns`. `owner` says what kind of database was expected. */
export function requireTable(db: Sqlite, name: string, columns: string[], owner: string): Table {
  const table = Table.find(db, name);
  const missing = columns.find((column) => !table?.has(column));
  if (table && !missing) return table;
  const lack = table ? `its ${name} table has no ${missing} column` : `it has no ordinary table named ${name}`;
  throw new SpineError(
    "source-foreign",
    `This is not ${owner}: ${lack}.`,
    "Move it away, or name the right file in .spine/config.json.",
  );
}

function explain(error: unknown): SpineError {
  const code = codeOf(error);
  if (/^SQLITE_(BUSY|LOCKED)/.test(code)) {
    return new SpineError("source-locked", "Another program has locked this database.", "Try again in a moment.");
  }
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    return new SpineError(
      "source-corrupt",
      `This database is damaged or is not SQLite (${messageOf(error)}).`,
      "Restore it from a backup, or move it away.",
    );
  }
  return new SpineError(
    "source-unreadable",
    `This database cannot be used (${messageOf(error)}).`,
    "Check the permissions of the file and of its folder, where SQLite keeps two side files.",
  );
}
