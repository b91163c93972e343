// What every form of the import report says, before it is laid out.
import { groupBy } from "../../core/collections.ts";
import { place } from "../../core/item.ts";
import { ACTIONS } from "../../core/merge/entry.ts";
import { plural, shorten } from "../../core/text.ts";
import type { ImportReport, ReportItem, Summary } from "../import/report.ts";

export const NOTHING_FOUND = [
  "No task sources were found here.",
  "Spine looks for .planning, pending-tasks.md, context/memory, cron/jobs and .command-centre.",
  "Run it inside your workspace, name one with --root, or set paths in .spine/config.json.",
];

export function importHeadline({ run }: ImportReport): string {
  return run === null ? "Dry run: nothing was written." : `Imported as run ${run}.`;
}

export function countRows({ surfaces, summary }: ImportReport): string[][] {
  const row = (name: string, files: number, counts: Summary): string[] => [
    name,
    String(files),
    ...ACTIONS.map((action) => String(counts[action] || "-")),
  ];
  const rows = surfaces.map(({ surface, files, summary: counts }) => row(surface, files, counts));
  if (rows.length > 1)
    rows.push(
      row(
        "total",
        surfaces.reduce((sum, { files }) => sum + files, 0),
        summary,
      ),
    );
  return [["surface", "files", ...ACTIONS], ...rows];
}

/** The new tasks, by how they arrive. */
export function arrivals({ items }: ImportReport): string | undefined {
  const counts = { open: 0, "done with proof": 0, "reported done without proof": 0, cancelled: 0 };
  let created = 0;
  for (const { action, status } of items) {
    if (action !== "create") continue;
    created++;
    counts[
      status === "done"
        ? "done with proof"
        : status === "reported_done"
          ? "reported done without proof"
          : status === "cancelled"
            ? status
            : "open"
    ]++;
  }
  const parts = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? plural(count, name, name) : []));
  return created > 0 ? `${plural(created, "new task")}: ${parts.join(", ")}.` : undefined;
}

export function skippedByReason({ items }: ImportReport): [reason: string, items: ReportItem[]][] {
  return [
    ...groupBy(
      items.filter(({ action }) => action === "skip"),
      ({ reason }) => reason ?? "",
    ),
  ].sort((a, b) => b[1].length - a[1].length);
}

/** One line for each conflict and each likely duplicate. */
export function decisions({ items, suggestions }: ImportReport, titleLength: number): string[] {
  const suggested = new Set(suggestions.flatMap(({ tasks }) => tasks));
  const titles = new Map<string | null, string>();
  for (const { task, title } of items) if (task && suggested.has(task) && !titles.has(task)) titles.set(task, title);
  const named = (id: string): string => (titles.has(id) ? `${id} "${shorten(titles.get(id) ?? "", titleLength)}"` : id);
  return [
    ...items
      .filter(({ action }) => action === "conflict")
      .map((item) => `${item.task} at ${place(item)}: ${item.reason}`),
    ...suggestions.map(({ tasks: [a, b] }) => `${named(a)} may be ${named(b)}`),
  ];
}

export function nextCommandLine({ run, summary }: ImportReport): string {
  if (run === null && summary.create + summary.attach + summary.update > 0) return "Next: spine import";
  const undo =
    summary.create + summary.attach + summary.update > 0 ? `   (to take this import back: spine undo ${run})` : "";
  return `Next: spine drift${undo}`;
}
