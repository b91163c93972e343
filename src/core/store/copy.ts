import { setTimeout as pause } from "node:timers/promises";
import { openSqlite, type Sqlite } from "../sqlite.ts";
import { type ChainHead, chainHead } from "./append.ts";
import { damagedStore, notAStore } from "./failures.ts";
import { DEFAULT_WAIT_MS } from "./open.ts";
import { APPLICATION_ID } from "./schema.ts";
import { Store } from "./store.ts";

const ALL_PAGES = 0x7fffffff;

/**
 * SQLite's online backup of `source` onto the file `target`, as one transaction of the target.
 * `onceLocked` runs when no one else can write to the target, and calls the copy off by throwing.
 */
export async function copyDatabase(source: Sqlite, target: string, onceLocked?: () => void): Promise<void> {
  const progress = (): number => {
    onceLocked?.();
    return ALL_PAGES;
  };
  const deadline = Date.now() + DEFAULT_WAIT_MS;
  // better-sqlite3 reports a backup that could not get its lock as one of no pages.
  while ((await source.backup(target, { progress })).totalPages === 0) {
    if (Date.now() > deadline) throw Object.assign(new Error("database is locked"), { code: "SQLITE_BUSY" });
    await pause(10);
  }
}

/** What SQLite finds wrong with the file's pages, if anything. */
export function pageDamage(db: Sqlite): string | undefined {
  // Rows that break a rule are for the audit to name, and for a rebuild to mend.
  db.pragma("ignore_check_constraints = ON");
  try {
    const verdict = String(db.pragma("quick_check(1)", { simple: true }));
    return verdict === "ok" ? undefined : verdict.split("\n").at(-1);
  } finally {
    db.pragma("ignore_check_constraints = OFF");
  }
}

/** Reopens a copy of a store, makes it one self-contained file, checks it, and returns the head of its log. */
export function sealCopy(path: string, shownAs: string): ChainHead {
  const db = openSqlite(path, { fileMustExist: true });
  try {
    if (db.pragma("application_id", { simple: true }) !== APPLICATION_ID) throw notAStore(shownAs);
    makeSelfContained(db);
    const damage = pageDamage(db);
    if (damage) throw damagedStore(shownAs, damage);
    return chainHead(new Store(db, path));
  } finally {
    db.close();
  }
}

/** Whether the file is a working SQLite database, whoever's it is. */
export function isWorkingDatabase(path: string): boolean {
  const db = openSqlite(path, { readonly: true });
  try {
    return pageDamage(db) === undefined;
  } catch {
    return false;
  } finally {
    db.close();
  }
}

/** The first page of a store like `model` but with no tables: SQLite can open it, and Spine can write nothing to it. */
export function blankFirstPage(model: Sqlite): Buffer {
  const blank = openSqlite(":memory:");
  for (const setting of ["page_size", "application_id", "user_version"])
    blank.pragma(`${setting} = ${model.pragma(setting, { simple: true })}`);
  // A 2 in bytes 18 and 19 means WAL mode, which a database in memory cannot be put in.
  const page = blank.serialize().fill(2, 18, 20);
  blank.close();
  return page;
}

/** Copies `source` into the empty file `target`, for callers that cannot await. */
export function copyDatabaseAtOnce(source: Sqlite, target: string): void {
  source.prepare("VACUUM INTO ?").run(target);
}

/** Folds the WAL into the database and stops using one. */
export function makeSelfContained(db: Sqlite): void {
  db.pragma("journal_mode = DELETE");
}

/** Changes whenever another connection commits. */
export function dataVersion(db: Sqlite): unknown {
  return db.pragma("data_version", { simple: true });
}

/** Makes a copy onto `db` durable. The backup's own connection does not wait for the disk; a checkpoint does. */
export function flushCopy(db: Sqlite): void {
  db.pragma("wal_checkpoint(PASSIVE)");
}
