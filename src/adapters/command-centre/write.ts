import { SpineError } from "../../core/errors.ts";
import type { Sqlite } from "../../core/sqlite.ts";
import { withDatabase } from "../foreign-database/open.ts";
import type { Cell, Table } from "../foreign-database/table.ts";
import { isCronRun, isTerminalSession, tasksTable } from "./schema.ts";

const WRITTEN = ["status", "updatedAt", "startedAt", "completedAt"] as const;

/** The cells that a completion changes. A column that this board lacks is null. */
export type RowValues = Record<(typeof WRITTEN)[number], Cell>;

export interface RowChange {
  id: string;
  before: RowValues;
  after: RowValues;
}

export interface RowChanges {
  changes: RowChange[];
  /** The rows that were left as they are. */
  refused: { id: string; why: string }[];
}

// A queued row is about to launch an agent and a running one has a live process: both belong to the board.
const isAtRest = (status: Cell): boolean => status === "backlog" || status === "review";

/** What completing these rows would change. Reads only. `path` is absolute and `now` is ISO 8601. */
export function planCompletions(path: string, ids: string[], now: string): RowChanges {
  return withDatabase(path, "read", (db) => {
    const find = rowFinder(db, tasksTable(db));
    const plan: RowChanges = { changes: [], refused: [] };
    for (const id of new Set(ids)) {
      const before = find(id);
      if (typeof before === "string") plan.refused.push({ id, why: before });
      else if (!isAtRest(before.status)) plan.refused.push({ id, why: `it is ${before.status} on the board` });
      else {
        const after = { status: "done", updatedAt: now, startedAt: before.startedAt ?? now, completedAt: now };
        plan.changes.push({ id, before, after });
      }
    }
    return plan;
  });
}

/** Applies planned changes in one transaction, to each row that is still as it was read. */
export function completeRows(path: string, changes: RowChange[]): RowChanges {
  return replaceValues(path, changes, "before", "after");
}

/** Takes back what `completeRows` returned, for each row that is still as it was left. */
export function restoreRows(path: string, changes: RowChange[]): RowChanges {
  return replaceValues(path, changes, "after", "before");
}

type Side = "before" | "after";

function replaceValues(path: string, changes: RowChange[], from: Side, to: Side): RowChanges {
  return withDatabase(path, "write", (db) => {
    const tasks = tasksTable(db);
    refuseTriggers(db);
    const find = rowFinder(db, tasks);
    const columns = WRITTEN.filter((name) => tasks.has(name));
    const update = db.prepare(
      `UPDATE OR ABORT ${tasks.sql} SET ${columns.map((name) => `${tasks.column(name)} = ?`)} WHERE ${tasks.column("id")} = ?`,
    );
    const whyNot = (change: RowChange): string | undefined => {
      if (!isAtRest(change.before.status) || change.after.status !== "done") {
        return "only backlog or review may become done";
      }
      const current = find(change.id);
      if (typeof current === "string") return current;
      return columns.some((name) => current[name] !== change[from][name]) ? "it has changed on the board" : undefined;
    };
    const result: RowChanges = { changes: [], refused: [] };
    for (const change of changes) {
      const why = whyNot(change);
      if (why) result.refused.push({ id: change.id, why });
      else {
        update.run(...columns.map((name) => change[to][name]), change.id);
        result.changes.push(change);
      }
    }
    return result;
  });
}

/** Looks up a real task row by id, or says why there is none. */
function rowFinder(db: Sqlite, tasks: Table): (id: string) => RowValues | string {
  const cells = [...WRITTEN, "description"].map((name) => `${tasks.text(name)} AS ${name}`);
  const select = db.prepare<[string], RowValues & { description: Cell; isRun: number }>(
    `SELECT ${cells}, ${isCronRun(tasks)} AS isRun FROM ${tasks.sql} WHERE ${tasks.column("id")} = ? LIMIT 2`,
  );
  return (id) => {
    const [row, twin] = select.all(id);
    if (!row) return "it is no longer on the board";
    if (twin) return "two rows have this id";
    const { description, isRun, ...values } = row;
    return isRun || isTerminalSession(description) ? "it records a run or a terminal session, not a task" : values;
  };
}

function refuseTriggers(db: Sqlite): void {
  const trigger = db
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'tasks' COLLATE NOCASE")
    .pluck()
    .get();
  if (trigger === undefined) return;
  throw new SpineError(
    "board-has-trigger",
    `The board's tasks table has a trigger (${trigger}), which a write could set off.`,
    "Finish these tasks on the board itself.",
  );
}
