import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { openSqlite } from "../../src/core/sqlite.ts";

export const BOARD = ".command-centre/data.db";
const STAMP = "2026-09-01T09:00:00.000Z";

const FIRST_SCHEMA = `
  CREATE TABLE tasks (
    id TEXT PRIMARY KEY, title TEXT NOT NULL, status TEXT NOT NULL DEFAULT 'backlog', level TEXT DEFAULT 'task',
    parentId TEXT, columnOrder INTEGER DEFAULT 0, createdAt TEXT DEFAULT '${STAMP}', updatedAt TEXT DEFAULT '${STAMP}',
    startedAt TEXT, completedAt TEXT, costUsd REAL, activityLabel TEXT, errorMessage TEXT
  );
  CREATE TABLE task_outputs (taskId TEXT, filePath TEXT, relativePath TEXT);
  CREATE TABLE cron_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, jobSlug TEXT, taskId TEXT, startedAt TEXT, completedAt TEXT,
    result TEXT DEFAULT 'running', exitCode INTEGER, durationSec REAL, costUsd REAL, trigger TEXT DEFAULT 'scheduled',
    createdAt TEXT DEFAULT '2026-09-01 09:00:00'
  );`;

const LATER_COLUMNS = {
  tasks: [
    "description TEXT",
    "clientId TEXT",
    "projectSlug TEXT",
    "needsInput INTEGER DEFAULT 0",
    "phaseNumber INTEGER",
    "gsdStep TEXT",
    "cronJobSlug TEXT",
    "claudeSessionId TEXT",
    "dependsOnTaskIds TEXT",
    "dueDate TEXT",
  ],
  cron_runs: ["clientId TEXT", "scheduledFor TEXT", "resultSource TEXT", "completionReason TEXT"],
};

/** Adds rows, each an object of column names and values, in one transaction. */
export function insertRows(db, table, rows) {
  const statements = new Map();
  db.transaction(() => {
    for (const row of rows) {
      const names = Object.keys(row);
      const sql = `INSERT INTO ${table} (${names}) VALUES (${names.map(() => "?")})`;
      if (!statements.has(sql)) statements.set(sql, db.prepare(sql));
      statements.get(sql).run(Object.values(row));
    }
  })();
}

/** Runs `use` on a database in a workspace, as its own program would, and returns the result. */
export function withBoard(root, use, path = BOARD) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  const db = openSqlite(join(root, path));
  try {
    return use(db);
  } finally {
    db.close();
  }
}

/**
 * Creates a Command Centre database in WAL mode and returns its absolute path. A task needs only `id` and `title`.
 * `oldSchema` leaves out the columns that later versions add at start-up.
 */
export function makeBoard(root, { tasks = [], outputs = [], runs = [], oldSchema = false, path = BOARD } = {}) {
  const create = (db) => {
    db.pragma("journal_mode = WAL");
    db.pragma("synchronous = OFF");
    db.exec(FIRST_SCHEMA);
    for (const [table, columns] of Object.entries(oldSchema ? {} : LATER_COLUMNS)) {
      for (const column of columns) db.exec(`ALTER TABLE ${table} ADD COLUMN ${column}`);
    }
    insertRows(db, "tasks", tasks);
    insertRows(db, "task_outputs", outputs);
    insertRows(db, "cron_runs", runs);
  };
  withBoard(root, create, path);
  return join(root, path);
}

/** One row of the board's `tasks` table as it is now. */
export function boardRow(root, id) {
  return withBoard(root, (db) => db.prepare("SELECT * FROM tasks WHERE id = ?").get(id));
}
