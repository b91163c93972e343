import {
  type DriftReport,
  FINDING_LEVELS,
  FINDING_MEANINGS,
  type Finding,
  type FindingKind,
} from "../../core/finding.ts";
import { errorsFirst, type Problem, place } from "../../core/item.ts";
import { markdownText } from "../../core/markdown-text.ts";
import { shorten } from "../../core/text.ts";
import type { ImportReport, ReportItem } from "../import/report.ts";
import { type Bounded, bounded } from "./bounded.ts";
import { driftHeadline, fixLabel, kindSections, MOST_PLACES } from "./drift-digest.ts";
import {
  arrivals,
  countRows,
  decisions,
  importHeadline,
  NOTHING_FOUND,
  nextCommandLine,
  skippedByReason,
} from "./import-digest.ts";

const MOST_CHARACTERS = 400;

const text = (words: string): string => markdownText(shorten(words, MOST_CHARACTERS));

function document(...blocks: (string | false | undefined)[]): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function table([header = [], ...rows]: string[][], isNumber: (column: number) => boolean = () => false): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const rule = header.map((_, column) => (isNumber(column) ? "---:" : "---"));
  return [line(header), line(rule), ...rows.map((row) => line(row.map(text)))].join("\n");
}

function section<Row>(heading: string, { shown, note }: Bounded<Row>, body: (rows: Row[]) => string): string | false {
  return (shown.length > 0 || !!note) && document(heading, shown.length > 0 && body(shown), note).trimEnd();
}

function problemSection(problems: Problem[]): string | false {
  return section("## Problems", bounded(errorsFirst(problems), "problem"), (rows) =>
    table([
      ["severity", "surface", "place", "problem"],
      ...rows.map((problem) => [problem.severity, problem.surface, place(problem), problem.message]),
    ]),
  );
}

function itemTable(items: ReportItem[]): string {
  return table([
    ["action", "task", "status", "title", "place", "why"],
    ...items.map((item) => [
      item.action,
      item.task ?? "",
      item.status ?? "",
      item.title,
      place(item),
      item.reason ?? "",
    ]),
  ]);
}

export function importMarkdown(report: ImportReport): string {
  const title = "# Migration report";
  if (report.surfaces.length === 0)
    return document(title, problemSection(report.problems) || text(NOTHING_FOUND.join(" ")));
  const changed = report.items.filter(({ action }) => action !== "skip" && action !== "unchanged");
  const skipped = skippedByReason(report);
  return document(
    title,
    `${importHeadline(report)} ${arrivals(report) ?? "No new tasks."}`,
    table(countRows(report), (column) => column > 0),
    nextCommandLine(report),
    problemSection(report.problems),
    section("## To decide", bounded(decisions(report, 120), "decision"), (lines) =>
      lines.map((line) => `- ${text(line)}`).join("\n"),
    ),
    section("## Changes", bounded(changed, "item"), itemTable),
    skipped.length > 0 && "## Skipped\n\n`spine adopt <file:line>` makes one a task.",
    ...skipped.map(([reason, items]) =>
      section(`### ${text(reason)} (${items.length})`, bounded(items, "item", 25), (rows) =>
        table([["place", "text"], ...rows.map((item) => [place(item), item.title])]),
      ),
    ),
  );
}

function findingItem(finding: Finding): string {
  const { task, title, message, locations, agreeing = [], offered, byHand, fix } = finding;
  const { shown, note } = bounded([...locations, ...agreeing], "place", MOST_PLACES);
  const details = [
    ...shown.map((location) => `At ${text(place(location))} (${location.claim}): ${text(location.words)}`),
    note,
    offered && `Evidence: ${text(offered.value)}`,
    byHand && text(byHand),
    `${fixLabel(finding)} \`${fix}\``,
  ];
  return [`- **${text(`${task} ${title}`)}**: ${text(message)}`, ...details.filter(Boolean)].join("\n  - ");
}

export function driftMarkdown(report: DriftReport): string {
  const counts = Object.entries(report.counts) as [FindingKind, number][];
  const rows = counts.map(([kind, count]) => [kind, FINDING_LEVELS[kind], String(count), FINDING_MEANINGS[kind]]);
  return document(
    "# Drift report",
    `${driftHeadline(report)} Surfaces read: ${report.surfaces.join(", ") || "none"}.`,
    rows.length > 0 && table([["kind", "level", "findings", "meaning"], ...rows], (column) => column === 2),
    problemSection(report.problems),
    ...kindSections(report).map((findings) =>
      section(`## ${findings.kind} (${findings.count})`, findings, (shown) => shown.map(findingItem).join("\n")),
    ),
  );
}
