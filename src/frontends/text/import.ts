import { place } from "../../core/item.ts";
import { shorten } from "../../core/text.ts";
import type { ImportReport, ReportItem } from "../../pipelines/import/report.ts";
import {
  arrivals,
  countRows,
  decisions,
  importHeadline,
  NOTHING_FOUND,
  nextCommandLine,
  skippedByReason,
} from "../../pipelines/reports/import-digest.ts";
import { indented, moreLine, paragraphs, type Terminal } from "./terminal.ts";

const SHOWN_DECISIONS = 3;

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
    [heading(importHeadline(report))],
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
      heading(`To decide${report.run === null ? " after the import" : ""}, with \`spine triage\``),
      ...indented([...shown, ...moreLine(undecided.length, shown.length)]),
    ],
    [nextCommandLine(report)],
  );
}
