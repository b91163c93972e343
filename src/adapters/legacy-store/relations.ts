import { type HistoryEntry, LINK_TYPES } from "../../core/item.ts";
import type { RowWarnings } from "../foreign-database/cells.ts";
import { foldName, type Table } from "../foreign-database/table.ts";
import { instantOf } from "../instants.ts";
import { Row } from "./row.ts";
import type { LegacyTask } from "./tasks.ts";

// The log is append-only, so an event's place among its task's events never changes.
const cursorAt = (count: number): string => String(count).padStart(9, "0");

/** `savedAt` dates an entry for which the store gives no time at all. */
export function addHistory(
  events: Table | undefined,
  tasks: Map<string, LegacyTask>,
  savedAt: string,
  warnings: RowWarnings,
): void {
  const addEvent = (row: Row): void => {
    const [eventId, taskId = ""] = [row.take("event_id", "id"), row.take("task_id")];
    const item = tasks.get(taskId)?.item;
    if (!item) {
      warnings.add(`${eventId ?? "?"} of task_events`, missingTask(taskId));
      return;
    }
    item.history ??= [];
    const at =
      row.takeAs(instantOf, "ts", "timestamp", "created_at", "at") ?? item.history.at(-1)?.at ?? item.createdAt;
    item.history.push(entryOf(row, cursorAt(item.history.length + 1), at ?? savedAt));
  };
  if (events) Row.each(events, addEvent);

  // The gate may refuse the evidence as proof. Its words are kept either way.
  for (const { item, evidence, changedAt } of tasks.values()) {
    const note = `evidence: ${evidence}`;
    if (!evidence || item.history?.some((entry) => entry.note?.includes(note))) continue;
    item.history ??= [];
    item.history.push({
      cursor: `${cursorAt(item.history.length)}+`,
      at: changedAt ?? savedAt,
      type: "evidence",
      note,
    });
  }
}

function entryOf(row: Row, cursor: string, at: string): HistoryEntry {
  const [type = "event", actor] = [row.take("event_type", "type"), row.take("actor")];
  const [from, to, evidence] = [row.take("from_value"), row.take("to_value"), row.take("evidence")];
  const change = from || to ? `${from ?? "(none)"} -> ${to ?? "(none)"}` : "";
  const note = [change, row.take("note"), evidence && `evidence: ${evidence}`, ...row.rest()]
    .filter(Boolean)
    .join("\n");
  return { cursor, at, type, actor, note: note || undefined };
}

export function addLinks(links: Table, tasks: Map<string, LegacyTask>, warnings: RowWarnings): void {
  Row.each(links, (row) => {
    const from = row.take("from_task", "from_task_id", "from_id") ?? "";
    const to = row.take("to_task", "to_task_id", "to_id") ?? "";
    const name = `${from} -> ${to} of task_links`;
    const item = tasks.get(from)?.item;
    if (!item || !tasks.has(to)) return warnings.add(name, missingTask(item ? to : from));
    const written = row.take("link_type", "type") ?? "related";
    const type = LINK_TYPES.find((known) => foldName(known) === foldName(written.replace(/[ -]/g, "")));
    if (!type) warnings.add(name, `the link type "${written}" is unknown and was read as related.`);
    item.links ??= [];
    item.links.push({ type: type ?? "related", key: to });
  });
}

function missingTask(id: string): string {
  return `it names the task "${id}", which is not in this store, and was left out.`;
}
