import type { Claim, SourceItem } from "../../core/item.ts";
import { shorten } from "../../core/text.ts";
import type { SurfaceSettings } from "../adapter.ts";
import { clientOf, listOf, numberOf, type RowWarnings } from "../foreign-database/cells.ts";
import type { Cell, Table } from "../foreign-database/table.ts";
import { dayOf, instantOf } from "../instants.ts";
import { bodyOf, titleOf } from "../item-text.ts";
import { storedStatuses, unknownStatus } from "../stored-status.ts";
import { isCronRun, isTerminalSession } from "./schema.ts";

// `review` only means "not running now", even when `completedAt` is set.
const STATUSES: Record<string, Claim> = {
  backlog: "open",
  queued: "open",
  running: "active",
  review: "active",
  done: "done",
};

// In the order of `visit`'s parameters.
const COLUMNS = [
  ...["id", "title", "description", "status", "level", "parentId", "clientId", "projectSlug", "createdAt"],
  ...["completedAt", "needsInput", "errorMessage", "phaseNumber", "gsdStep", "dependsOnTaskIds", "dueDate", "costUsd"],
];

export interface PhaseRow {
  item: SourceItem;
  phase: string;
  project: Cell;
}

export interface BoardRows {
  items: SourceItem[];
  phaseRows: PhaseRow[];
  /** Rows whose description ends in `[depends_on: 0,2]`, with those positions. */
  positional: Map<SourceItem, number[]>;
}

/** Every row but the cron runs. What needs other rows to be understood is set aside for `relations.ts`. */
export function readRows(tasks: Table, file: string, settings: SurfaceSettings, warnings: RowWarnings): BoardRows {
  const rows: BoardRows = { items: [], phaseRows: [], positional: new Map() };
  const claimOf = storedStatuses(STATUSES, settings.statusWords);

  // biome-ignore format: a line for each parameter would bury the function
  const visit = (
    id: Cell, wholeTitle: Cell, description: Cell, status: Cell, level: Cell, parentId: Cell, clientId: Cell,
    project: Cell, createdAt: Cell, completedAt: Cell, needsInput: Cell, error: Cell, phase: Cell, step: Cell,
    dependsOn: Cell, due: Cell, cost: Cell,
  ): void => {
    const title = titleOf(wholeTitle ?? "") || shorten(description ?? "") || "Untitled board task";
    if (!id) {
      warnings.add(`"${title}"`, "it has no id and was not read. Give it one.");
      return;
    }
    let claim = claimOf(status ?? "");
    if (!claim) warnings.add(id, unknownStatus(status));
    else if (status === "review" && claim === "active" && (needsInput === "1" || error)) claim = "blocked";
    const client = clientOf(clientId);
    const item: SourceItem = {
      surface: "command-centre",
      file,
      line: null,
      kind: level === "project" || (level === "gsd" && !phase) ? "project" : "task",
      ref: id,
      key: id,
      title,
      body: bodyOf(title, wholeTitle || title, description ?? ""),
      claim: claim ?? "open",
      client,
      workstream: project || client,
      createdAt: warnings.parsed(id, "createdAt", createdAt, instantOf),
      completedAt: claim === "done" ? warnings.parsed(id, "completedAt", completedAt, instantOf) : undefined,
      parent: parentId && parentId !== id ? parentId : undefined,
    };
    rows.items.push(item);
    if (isTerminalSession(description)) {
      item.skip = "terminal-session";
      return;
    }
    if (due || cost) {
      item.details = { due: warnings.parsed(id, "dueDate", due, dayOf), cost: warnings.parsed(id, "costUsd", cost, numberOf) };
    }
    if (dependsOn) addDependencies(item, warnings.parsed(id, "dependsOnTaskIds", dependsOn, listOf) ?? []);
    const positions = parentId && description ? dependencyPositions(description) : undefined;
    if (positions) rows.positional.set(item, positions);
    if (phase) {
      rows.phaseRows.push({ item, phase, project });
      if (step) item.standing = "mention";
    }
  };

  tasks.scan(COLUMNS, visit, `NOT (${isCronRun(tasks)})`);
  return rows;
}

export function addDependencies(item: SourceItem, ids: string[]): void {
  const keys = new Set((item.links ?? []).map(({ key }) => key).concat(ids));
  keys.delete(item.key);
  if (keys.size > 0) item.links = Array.from(keys, (key) => ({ type: "blocked_by", key }));
}

function dependencyPositions(description: string): number[] | undefined {
  const text = description.trimEnd();
  if (!text.endsWith("]")) return undefined;
  const list = /^\[depends_on:([\d,\s]+)\]$/.exec(text.slice(text.lastIndexOf("[")))?.[1];
  return list?.match(/\d+/g)?.map(Number);
}
