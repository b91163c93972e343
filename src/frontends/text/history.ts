import { plural, shorten } from "../../core/text.ts";
import { localMinute } from "../../core/time.ts";
import type { History, PastTask } from "../../pipelines/history/history.ts";
import { statusText } from "./tasks.ts";
import { indented, PAGING_HINT, paragraphs, type Terminal } from "./terminal.ts";

const SHOWN_ARTIFACTS = 5;

function durationText(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (minutes < 1) return "under a minute";
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ${minutes % 60} min` : `${Math.round(minutes / 1440)} days`;
}

function entryLines(entry: PastTask, terminal: Terminal): string[] {
  const { id, artifacts, children, moreChildren } = entry;
  const facts = [
    entry.completedAt && localMinute(entry.completedAt),
    entry.durationMs && `took ${durationText(entry.durationMs)}`,
    entry.cost !== undefined && `$${entry.cost.toFixed(2)}`,
    entry.workspace !== "." && `in ${entry.workspace}`,
    entry.workstream,
  ].filter(Boolean);
  const { planSummary: plan, result, reason, evidence } = entry;
  const rows = [
    ...Object.entries({ plan, result, reason, evidence }).filter(([, text]) => text),
    ...entry.criteria.map(({ criterion, met }) => [met === null ? "criterion" : met ? "met" : "not met", criterion]),
    ...artifacts.slice(0, SHOWN_ARTIFACTS).map(({ kind, value }) => [kind, value]),
  ].map(([label = "", text = ""]) => [terminal.paint("dim", label), shorten(text)]);
  if (artifacts.length > SHOWN_ARTIFACTS)
    rows.push(["", `and ${artifacts.length - SHOWN_ARTIFACTS} more: spine get ${id}`]);
  return [
    `${terminal.paint("bold", id)}  ${statusText(entry.status, terminal)}  ${shorten(entry.title)}`,
    ...indented([
      ...(facts.length > 0 ? [terminal.paint("dim", facts.join(", "))] : []),
      ...terminal.table(rows),
      ...children.flatMap((child) => entryLines(child, terminal).map((line, at) => (at ? "  " : "└ ") + line)),
      ...(moreChildren ? [`└ and ${plural(moreChildren, "more sub-task")}: spine history --parent ${id}`] : []),
    ]),
  ];
}

export function historyText({ tasks, total }: History, terminal: Terminal): string {
  if (total === 0) return "No closed task matches.";
  const count = plural(total, "entry", "entries");
  return paragraphs(tasks.flatMap((entry) => [...entryLines(entry, terminal), ""]).slice(0, -1), [
    tasks.length < total ? `${tasks.length} of ${count}. ${PAGING_HINT}` : `${count}.`,
  ]);
}
