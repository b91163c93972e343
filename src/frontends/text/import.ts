import { groupBy } from "../../core/collections.ts";
import { place } from "../../core/item.ts";
import { ACTIONS } from "../../core/merge/entry.ts";
import { plural, shorten } from "../../core/text.ts";
import type { ImportReport, ReportItem, Summary } from "../../pipelines/import/report.ts";
import { indented, paragraphs, type Terminal } from "./terminal.ts";

const SHOWN_DECISIONS = 3;

export const NOTHING_FOUND = [
  "No task sources were found here.",
  "Spine looks for .planning, pending-tasks.md, context/memory, cron/jobs and .command-centre.",
  "Run it inside your workspace, name one with --root, or set paths in .spine/config.json.",
];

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

function nextStep({ run, summary }: ImportReport): string {
  if (run === null && summary.create + summary.attach + summary.update > 0) return "Next: spine import";
  const undo =
    summary.create + summary.attach + summary.update > 0 ? `   (to take this import back: spine undo ${run})` : "";
  return `Next: spine drift${undo}`;
}

export function importText(report: ImportReport, terminal: Terminal, verbose: boolean): string {
  if (report.surfaces.length === 0)
    return report.problems.length > 0 ? "Nothing could be read." : NOTHING_FOUND.join("\n");
  const heading = (text: string): string => terminal.paint("bold", text);
  const skipped = skippedByReason(report);
  const undecided = decisions(report, verbose ? 120 : Math.max(20, Math.floor(terminal.columns / 2) - 18));
  const shown = verbose ? undecided : undecided.slice(0, SHOWN_DECISIONS);
  const itemRow = (item: ReportItem): string[] => [
    item.action,
    item.task ?? "",
    item.status ?? "",
    place(item),
    `${shorten(item.title, 70)}${item.reason ? terminal.paint("dim", ` (${item.reason})`) : ""}`,
  ];
  return paragraphs(
    verbose && terminal.table(report.items.map(itemRow)),
    [heading(report.run === null ? "Dry run: nothing was written." : `Imported as run ${report.run}.`)],
    [
      ...indented(terminal.table(countRows(report), (column) => column > 0)),
      ...indented([arrivals(report) ?? "No new tasks."]),
    ],
    skipped.length > 0 && [
      heading(verbose ? "Skipped (`spine adopt <file:line>` makes one a task)" : "Skipped (--verbose lists them)"),
      ...indented(
        terminal.table(
          skipped.map(([reason, items]) => [String(items.length), reason]),
          (column) => column === 0,
        ),
      ),
    ],
    undecided.length > 0 && [
      heading("To decide after the import, with `spine triage`"),
      ...indented(shown.length < undecided.length ? [...shown, `and ${undecided.length - shown.length} more`] : shown),
    ],
    [nextStep(report)],
  );
}
