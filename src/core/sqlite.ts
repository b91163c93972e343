import Database from "better-sqlite3";

export type Sqlite = Database.Database;

// Naming the addon saves better-sqlite3 a search of the disk on every start.
const ADDON = "better-sqlite3/build/Release/better_sqlite3.node";

export function openSqlite(path: string, options: Database.Options = {}): Sqlite {
  return new Database(path, { ...options, nativeBinding: require.resolve(ADDON) });
}
