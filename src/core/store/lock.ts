import { codeOf } from "../errors.ts";
import { openSqlite } from "../sqlite.ts";

/** Takes the lock on the file `path` and returns its release, or undefined if it is held. A dead process holds none. */
export function tryLock(path: string, waitMs = 0): (() => void) | undefined {
  const db = openSqlite(path, { timeout: waitMs });
  try {
    db.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return () => db.close();
  } catch (error) {
    db.close();
    if (codeOf(error).startsWith("SQLITE_BUSY")) return undefined;
    throw error;
  }
}
