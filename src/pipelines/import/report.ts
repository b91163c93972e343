import { type Claim, isFound, type Problem, type Reading, type Surface } from "../../core/item.ts";
import type { Action, Entry } from "../../core/merge/entry.ts";
import type { ImportPlan, Suggestion } from "../../core/merge/plan.ts";
import { isLive } from "../../core/staleness.ts";
import type { Status } from "../../core/task.ts";
import { localDay } from "../../core/time.ts";

export interface ReportItem {
  surface: Surface;
  file: string;
  line: number | null;
  kind: string;
  ref: string | null;
  title: string;
  claim: Claim;
  action: Action;
  reason: string | null;
  task: string | null;
  status: Status | null;
  /** Set where the item is a record of the past or a mere mention, so that its claim contradicts nothing. */
  past?: true;
}

export type Summary = Record<Action, number>;

/** What an import did, or with `run` null, what it would do. */
export interface ImportReport {
  run: string | null;
  summary: Summary;
  /** The surfaces that were found. */
  surfaces: { surface: Surface; files: number; summary: Summary }[];
  items: ReportItem[];
  suggestions: Suggestion[];
  problems: Problem[];
}

export function summaryOf(entries: Iterable<{ action: Action }>): Summary {
  const summary: Summary = { create: 0, attach: 0, update: 0, unchanged: 0, conflict: 0, skip: 0 };
  for (const { action } of entries) summary[action]++;
  return summary;
}

function reportItem({ item, skip, action, reason, task, status }: Entry, today: string): ReportItem {
  const { surface, file, line, kind, ref, claim } = item;
  const erased = skip === "erased";
  return {
    surface,
    file,
    line,
    kind,
    ref: erased ? null : ref,
    title: erased ? "[removed]" : item.title,
    claim,
    action,
    reason,
    task,
    status,
    ...(!isLive(item, today) && { past: true }),
  };
}

export function importReport(
  run: string | null,
  readings: Reading[],
  { entries, suggestions, problems }: ImportPlan,
  now: Date,
): ImportReport {
  const today = localDay(now);
  const items = entries.map((entry) => reportItem(entry, today));
  const surfaces = readings.filter(isFound).map(({ surface, files }) => ({
    surface,
    files: files.length,
    summary: summaryOf(items.filter((item) => item.surface === surface)),
  }));
  return { run, summary: summaryOf(items), surfaces, items, suggestions, problems };
}
