import type { Sqlite } from "../../core/sqlite.ts";
import { requireTable } from "../foreign-database/open.ts";
import type { Cell, Table } from "../foreign-database/table.ts";

export function tasksTable(db: Sqlite): Table {
  return requireTable(db, "tasks", ["id", "title", "status"], "a Command Centre database");
}

/** SQL that is true for a row that records one run of a job. */
export function isCronRun(tasks: Table): string {
  return `coalesce(${tasks.column("cronJobSlug")}, '') <> ''`;
}

/** A hook adds a row for each terminal session. Its title gets replaced, so only the description tells. */
export function isTerminalSession(description: Cell): boolean {
  return description?.startsWith("Working directory: ") === true;
}
