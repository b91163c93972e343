import { existsSync, statSync } from "node:fs";
import { codeOf } from "../errors.ts";
import { openSqlite, type Sqlite } from "../sqlite.ts";
import { sleep } from "../time.ts";
import { explainStoreError, newerStore, notAStore } from "./failures.ts";
import { APPLICATION_ID, MIGRATIONS } from "./schema.ts";
import { Store } from "./store.ts";

export interface OpenOptions {
  /** How long to wait for another writer. The default outlasts any import. */
  waitMs?: number | undefined;
  /** Called before an existing store is upgraded, to take a snapshot. */
  beforeUpgrade?: (db: Sqlite) => void;
  migrations?: readonly string[];
}

export const DEFAULT_WAIT_MS = 180_000;

/** Whether a store has been created at `path`. An empty file is one that another process has only begun. */
export function storeExists(path: string): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > 0;
}

/** What reads see while there is no store. */
export function emptyStore(): Store {
  const db = openSqlite(":memory:");
  migrate(db, ":memory:", MIGRATIONS);
  return new Store(db, ":memory:");
}

/** Opens the store at `path`, creating or upgrading it. Its folder must exist. */
export function openStore(path: string, options: OpenOptions = {}): Store {
  const { waitMs: timeout = DEFAULT_WAIT_MS, migrations = MIGRATIONS } = options;
  let db: Sqlite | undefined;
  try {
    // Closing a writable connection would fold a leftover WAL into a file that may not be ours.
    if (existsSync(`${path}-wal`) && storeExists(path)) {
      db = openSqlite(path, { readonly: true, timeout });
      versionOf(db, path, migrations);
      db.close();
    }
    db = openSqlite(path, { timeout });
    const version = versionOf(db, path, migrations);
    db.exec("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY");
    if (version < migrations.length) {
      if (version === 0) db.exec("PRAGMA page_size = 16384");
      else options.beforeUpgrade?.(db);
      migrate(db, path, migrations);
    }
    const opened = db;
    // A new store takes its first write, often a large import, straight into the file: WAL would write it all twice.
    if (version === 0) return new Store(db, path, () => useWal(opened, timeout));
    useWal(db, timeout);
    return new Store(db, path);
  } catch (error) {
    db?.close();
    throw explainStoreError(error, path);
  }
}

/** The number of migrations applied. Refuses a file that is not ours to write. */
function versionOf(db: Sqlite, path: string, migrations: readonly string[]): number {
  const sql = `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
    FROM pragma_application_id, pragma_user_version`;
  const [application, version, objects] = db.prepare(sql).raw().get() as [number, number, number];
  if (application !== APPLICATION_ID && (application !== 0 || version !== 0 || objects > 0)) throw notAStore(path);
  if (version > migrations.length) throw newerStore(path);
  return version;
}

function migrate(db: Sqlite, path: string, migrations: readonly string[]): void {
  db.transaction(() => {
    // Read again under the lock: another process may have got here first.
    for (const sql of migrations.slice(versionOf(db, path, migrations))) db.exec(sql);
    db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
  }).immediate();
}

/** SQLite does not wait for the lock that this switch needs, so processes racing to create a store must retry. */
function useWal(db: Sqlite, waitMs: number): void {
  const deadline = Date.now() + waitMs;
  for (;;) {
    try {
      db.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_BUSY") || Date.now() > deadline) throw error;
      sleep(5 + Math.random() * 20);
    }
  }
}
