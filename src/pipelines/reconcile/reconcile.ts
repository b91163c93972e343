import { type DriftReport, FINDING_KINDS, type Finding } from "../../core/finding.ts";
import { freshnessOf, horizonAt, needsVerification } from "../../core/freshness.ts";
import type { Problem } from "../../core/item.ts";
import { isError } from "../../core/item.ts";
import { latestRuns, newRunId } from "../../core/store/runs.ts";
import type { Store } from "../../core/store/store.ts";
import { logAlarm } from "../audit.ts";
import { deliverWaiting } from "../capture/waiting.ts";
import { driftReport } from "../drift/drift.ts";
import { type Survey, surveyOf } from "../drift/survey.ts";
import { applyPlan, readForImport } from "../import/import.ts";
import type { SourceReading } from "../import/read-sources.ts";
import { type Summary, summaryOf } from "../import/report.ts";
import { applyReap, planReap } from "../sessions/reap.ts";
import { addSnapshot, pruneSnapshots, withShelf } from "../snapshot/snapshot.ts";
import { editsToMake, planEdits, type SyncPlan } from "../sync/plan.ts";
import { writeTasksPage } from "../sync/tasks-page.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type ReportFiles, writeReports } from "./report-files.ts";
import { planSweep, type Sweep } from "./sweep.ts";

// The run imports, so nothing is left unimported.
const KINDS = FINDING_KINDS.filter((kind) => kind !== "unimported");

export interface ReconcileReport extends Sweep, Pick<DriftReport, "drift" | "advice" | "counts"> {
  /** Null in a dry run, as are `reports` and `snapshot`. */
  run: string | null;
  /** Its run is null where there was nothing to write. */
  import: { run: string | null; summary: Summary };
  reapedSessions: string[];
  needVerification: number;
  /** The reconcile before this one. */
  since: { run: string; at: string } | null;
  newFindings: Finding[];
  /** The ids of drift findings that the last run had and this one has not. */
  goneFindings: string[];
  /** How many edits `sync --apply` would write. */
  syncEdits: number;
  reports: ReportFiles | null;
  snapshot: string | null;
  /** What is wrong with the log, and what to do. A dry run does not look. */
  logDamage: string | null;
  problems: Problem[];
}

function countNeedingVerification({ workspace, tasks }: Survey): number {
  const horizon = horizonAt(workspace.now());
  let count = 0;
  for (const task of tasks().values()) if (needsVerification(task, freshnessOf(task, horizon))) count++;
  return count;
}

function compareWithLast(store: Store, { findings, problems }: DriftReport) {
  const [last] = latestRuns(store, 1, "reconcile");
  const before = new Set(last?.receipt.findings as string[] | undefined);
  const drifting = findings.filter(({ level }) => level === "drift");
  const ids = new Set(drifting.map(({ id }) => id));
  // An unreadable source is not an empty one, so its findings have not gone.
  if (problems.some(isError)) for (const id of before) ids.add(id);
  return {
    ids: [...ids],
    since: last ? { run: last.id, at: last.at } : null,
    newFindings: drifting.filter(({ id }) => !before.has(id)),
    goneFindings: [...before].filter((id) => !ids.has(id)),
  };
}

/** All that a run would write and say. Call it inside a transaction of `store`. */
function planReconcile(workspace: Workspace, store: Store, readings: SourceReading[]) {
  const imported = surveyOf(workspace, store, readings);
  const { plan } = imported;
  const sessions = planReap(store, workspace.now());
  workspace.progress("Checking evidence and drift");
  const { swept, drafts } = planSweep(imported, sessions);
  const after =
    drafts.length > 0
      ? surveyOf(workspace, store, readings, { ...plan, drafts: plan.drafts.concat(drafts) })
      : imported;
  const drift = driftReport(after, { kind: KINDS });
  const { ids, ...changes } = compareWithLast(store, drift);
  const report: ReconcileReport = {
    run: null,
    import: { run: null, summary: summaryOf(plan.entries) },
    ...swept,
    reapedSessions: sessions.reap.map(({ id }) => id),
    needVerification: countNeedingVerification(after),
    drift: drift.drift,
    advice: drift.advice,
    counts: drift.counts,
    ...changes,
    syncEdits: 0,
    reports: null,
    snapshot: null,
    logDamage: null,
    problems: plan.problems,
  };
  return { report, plan, sessions, drafts, drift, ids, edits: editsToMake(after) };
}

function receiptOf({ drift, advice, needVerification, expired, moved, missing }: ReconcileReport, findings: string[]) {
  const swept = { expired: expired.length, moved: moved.length, missing: missing.length };
  return { drift, advice, needVerification, ...swept, findings };
}

function editCount({ files, boards }: SyncPlan): number {
  return [...files, ...boards].reduce((count, { wanted }) => count + wanted.length, 0);
}

export async function previewReconcile(workspace: Workspace): Promise<ReconcileReport> {
  const readings = await readForImport(workspace);
  const { report, edits } = workspace.read((store) => planReconcile(workspace, store, readings));
  return { ...report, syncEdits: editCount(await planEdits(workspace, readings, edits)) };
}

async function reconcileAlone(workspace: Workspace): Promise<ReconcileReport> {
  await deliverWaiting(workspace);
  const readings = await readForImport(workspace);
  const { report, drift, edits } = workspace.write((transaction) => {
    const { store } = transaction;
    const planned = planReconcile(workspace, store, readings);
    const { report, plan, sessions, drafts, ids } = planned;
    // The import is a run of its own, so that either can be undone alone. An empty one is not recorded.
    if (plan.drafts.length > 0) report.import.run = applyPlan(workspace, store, readings, plan);
    applyReap(transaction, sessions);
    const heading = { id: newRunId(store), kind: "reconcile", receipt: receiptOf(report, ids) };
    const rest = report.import.run ? { ...plan, drafts, moves: [] } : { ...plan, drafts };
    report.run = applyPlan(workspace, store, report.import.run ? [] : readings, rest, heading);
    return planned;
  });
  await deliverWaiting(workspace);
  const sync = await planEdits(workspace, readings, edits);
  workspace.progress("Writing reports");
  const reports = writeReports(workspace, drift, sync.files);
  writeTasksPage(workspace);
  const snapshot = (await addSnapshot(workspace, "reconcile")).file;
  pruneSnapshots(workspace);
  return { ...report, syncEdits: editCount(sync), reports, snapshot, logDamage: logAlarm(workspace) };
}

/** The shelf's lock makes a second run wait, and keeps a restore or a removal from falling between plan and reports. */
export function runReconcile(workspace: Workspace): Promise<ReconcileReport> {
  workspace.writer();
  return withShelf(workspace, () => reconcileAlone(workspace));
}
