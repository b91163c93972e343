import { groupBy } from "../../core/collections.ts";
import { type DriftReport, FINDING_KINDS, FINDING_LEVELS, type Finding, type FindingKind } from "../../core/finding.ts";
import { isFound } from "../../core/item.ts";
import type { Page } from "../../core/store/task-queries.ts";
import { readForImport } from "../import/import.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { goneQuiet, possibleDuplicates, unimported, unprovenDone, vanished } from "./advice.ts";
import { conflicts, contradictions } from "./contradictions.ts";
import { dismissalTest } from "./dismissals.ts";
import { flowsOf } from "./flows.ts";
import { jobFindings } from "./jobs.ts";
import { likelyDone } from "./likely-done.ts";
import { missingEvidence } from "./missing-evidence.ts";
import { type Survey, surveyOf } from "./survey.ts";

/** The kinds that are drift rather than advice. Asking for these alone searches no history. */
export const DRIFT_KINDS = FINDING_KINDS.filter((kind) => FINDING_LEVELS[kind] === "drift");

const FINDERS: Readonly<Record<FindingKind, (survey: Survey) => Iterable<Finding>>> = {
  "stale-open": contradictions,
  "stale-done": contradictions,
  disagreement: contradictions,
  conflict: conflicts,
  "missing-evidence": missingEvidence,
  "job-failing": jobFindings,
  "job-missed": jobFindings,
  "job-invalid": jobFindings,
  "likely-done": likelyDone,
  "possible-duplicate": possibleDuplicates,
  "gone-quiet": goneQuiet,
  vanished,
  "unproven-done": unprovenDone,
  unimported,
};

/** Advice that is left out while the same task has a finding that says more. */
const OUTRANKED_BY: Readonly<Partial<Record<FindingKind, FindingKind>>> = {
  "gone-quiet": "likely-done",
  "unproven-done": "disagreement",
};

function examine(survey: Survey, kinds: readonly FindingKind[]): { findings: Finding[]; dismissed: number } {
  const finders = new Set(kinds.flatMap((kind) => [FINDERS[kind], FINDERS[OUTRANKED_BY[kind] ?? kind]]));
  const raised = groupBy(
    [...finders].flatMap((find) => [...find(survey)]),
    ({ kind }) => kind,
  );
  const isDismissed = dismissalTest(survey.store);
  const findings: Finding[] = [];
  let dismissed = 0;
  for (const kind of FINDING_KINDS.filter((known) => kinds.includes(known))) {
    const stronger = OUTRANKED_BY[kind] && raised.get(OUTRANKED_BY[kind]);
    const covered = new Set(stronger?.filter((finding) => !isDismissed(finding)).map(({ task }) => task));
    for (const finding of raised.get(kind) ?? []) {
      if (isDismissed(finding)) dismissed++;
      else if (!covered.has(finding.task)) findings.push(finding);
    }
  }
  return { findings, dismissed };
}

/** The findings of these kinds that nobody has dismissed, drift first. Only the work for these kinds is done. */
export function findingsOf(survey: Survey, kinds: readonly FindingKind[] = FINDING_KINDS): Finding[] {
  return examine(survey, kinds).findings;
}

export interface DriftOptions extends Page {
  kind?: readonly FindingKind[] | undefined;
}

export function driftReport(survey: Survey, { kind, limit = Infinity, offset = 0 }: DriftOptions = {}): DriftReport {
  const { findings, dismissed } = examine(survey, kind?.length ? kind : FINDING_KINDS);
  const counts: DriftReport["counts"] = {};
  for (const finding of findings) counts[finding.kind] = (counts[finding.kind] ?? 0) + 1;
  const drift = DRIFT_KINDS.reduce((sum, driftKind) => sum + (counts[driftKind] ?? 0), 0);
  return {
    findings: findings.slice(offset, offset + limit),
    counts,
    drift,
    advice: findings.length - drift,
    dismissed,
    nextOffset: offset + limit < findings.length ? offset + limit : null,
    imported: survey.workspace.hasStore,
    surfaces: survey.readings.filter(isFound).map(({ surface }) => surface),
    flows: flowsOf(survey, findings),
    problems: survey.plan.problems,
  };
}

export async function findDrift(workspace: Workspace, options: DriftOptions = {}): Promise<DriftReport> {
  const readings = await readForImport(workspace);
  return workspace.read((store) => driftReport(surveyOf(workspace, store, readings), options));
}
