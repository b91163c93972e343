// The rows of the task-by-surface grid of disagreements.

import { groupBy } from "../../core/collections.ts";
import type { Finding, FindingKind, FindingLocation } from "../../core/finding.ts";
import type { Claim } from "../../core/item.ts";
import { isClosing } from "../../core/item.ts";
import { isOpen, type Status } from "../../core/task.ts";
import type { ImportReport, ReportItem } from "../import/report.ts";

export interface GridRow {
  task: string;
  title: string;
  status: Status;
  /** What each place says, and whether that differs from the task's status. */
  said: (FindingLocation & { differs: boolean })[];
}

export const GRID_KINDS: readonly FindingKind[] = ["stale-open", "stale-done", "disagreement", "conflict"];

function differs(claim: Claim, status: Status): boolean {
  return claim === "conflict" || isClosing(claim) === isOpen(status);
}

export function driftGrid(findings: Finding[]): GridRow[] {
  return findings
    .filter(({ kind }) => GRID_KINDS.includes(kind))
    .map(({ kind, task, title, status, locations, agreeing = [] }) => ({
      task,
      title,
      status,
      said: [
        ...locations.map((at) => ({ ...at, differs: kind !== "disagreement" || differs(at.claim, status) })),
        ...agreeing.map((at) => ({ ...at, differs: false })),
      ],
    }));
}

function isAtOdds({ action, past, claim, status }: ReportItem): boolean {
  return action === "conflict" || (!past && status !== null && differs(claim, status));
}

/** The tasks of which some item says other than the store will, after the import. */
export function importGrid({ items }: ImportReport): GridRow[] {
  const contested = new Set(items.filter(isAtOdds).map(({ task }) => task));
  const byTask = groupBy(
    items.filter(({ task }) => contested.has(task)),
    ({ task }) => task as string,
  );
  return [...byTask].map(([task, own]) => {
    const { title, status } = (own.find(({ action }) => action === "create") ?? own[0]) as ReportItem & GridRow;
    const said = own
      .filter((item) => isAtOdds(item) || !differs(item.claim, status))
      .map((item) => ({ ...item, words: item.title, differs: isAtOdds(item) }));
    return { task, title, status, said };
  });
}
