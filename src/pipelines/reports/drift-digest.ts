// What every form of the drift report says, before it is laid out.

import { groupBy } from "../../core/collections.ts";
import {
  type DriftReport,
  FINDING_KINDS,
  FINDING_LEVELS,
  type Finding,
  type FindingKind,
  isFixedBy,
} from "../../core/finding.ts";
import { isError } from "../../core/item.ts";
import { plural } from "../../core/text.ts";
import { type Bounded, bounded, MOST_ROWS } from "./bounded.ts";

const MOST_ADVICE = 25;
export const MOST_PLACES = 8;

export interface KindSection extends Bounded<Finding> {
  kind: FindingKind;
  count: number;
}

export function driftHeadline({ drift, advice, dismissed }: DriftReport): string {
  return [
    drift > 0 ? `Drift: ${plural(drift, "finding")}.` : "No drift.",
    advice > 0 && `Advice: ${plural(advice, "finding")}.`,
    dismissed > 0 && `${plural(dismissed, "finding")} dismissed.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Whether every source could be read, without which finding no drift proves nothing. */
export function isAllRead({ problems }: DriftReport): boolean {
  return !problems.some(isError);
}

/** Each kind that has findings, drift first. Advice is kept short, so that it never buries the drift. */
export function kindSections(
  { findings, counts, imported }: DriftReport,
  mostDrift = MOST_ROWS,
  mostAdvice = MOST_ADVICE,
): KindSection[] {
  const byKind = groupBy(findings, ({ kind }) => kind);
  // Before the first import every task is unimported, so a list of them would say nothing.
  const kinds = FINDING_KINDS.filter((kind) => counts[kind] && (imported || kind !== "unimported"));
  return kinds.map((kind) => {
    const count = counts[kind] ?? 0;
    const most = FINDING_LEVELS[kind] === "drift" ? mostDrift : mostAdvice;
    return { kind, count, ...bounded(byKind.get(kind) ?? [], "finding", most, count) };
  });
}

/** What introduces a finding's command. Where the repair is by hand, the command only dismisses it. */
export function fixLabel(finding: Finding): string {
  return finding.byHand && isFixedBy(finding, "resolve") ? "To leave it so:" : "Fix:";
}
