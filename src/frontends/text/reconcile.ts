import { plural, shorten } from "../../core/text.ts";
import { localMinute } from "../../core/time.ts";
import type { ReconcileReport } from "../../pipelines/reconcile/reconcile.ts";
import type { Swept } from "../../pipelines/reconcile/sweep.ts";
import { firstRows } from "./gate.ts";
import { indented, paragraphs, type Terminal } from "./terminal.ts";

function importLine({ import: { summary, run } }: ReconcileReport): string {
  const counts = {
    new: summary.create,
    attached: summary.attach,
    updated: summary.update,
    conflicting: summary.conflict,
  };
  const said = Object.entries(counts).flatMap(([what, count]) => (count > 0 ? plural(count, what, what) : []));
  return said.length === 0 ? "nothing new" : said.join(", ") + (run ? ` (run ${run})` : "");
}

function driftLine({ drift, since, newFindings, goneFindings }: ReconcileReport): string {
  const total = drift === 0 ? "none" : plural(drift, "finding");
  if (!since) return total;
  const change =
    newFindings.length + goneFindings.length === 0
      ? "no change"
      : `${newFindings.length} new and ${goneFindings.length} gone`;
  return `${total}; ${change} since ${localMinute(since.at)}`;
}

export function reconcileText(report: ReconcileReport, terminal: Terminal): string {
  const { run, expired, reapedSessions, advice, needVerification, syncEdits, reports, snapshot } = report;
  const section = (title: string, lines: string[]) => lines.length > 0 && [terminal.paint("bold", title), ...lines];
  const evidence = (title: string, tasks: Swept[]) =>
    section(
      title,
      firstRows(tasks, (task) => [task.id, shorten(task.title, 60), task.evidence ?? ""], terminal),
    );
  const facts = [
    ["Import", importLine(report)],
    ["Reap", `${plural(expired.length, "expired task")}, ${plural(reapedSessions.length, "dead session")}`],
    ["Drift", driftLine(report)],
    ["Advice", advice === 0 ? "none" : plural(advice, "finding")],
    ["Verify", needVerification === 0 ? "none advised" : `${plural(needVerification, "task")}: spine bulk verify`],
    ["Sync", syncEdits === 0 ? "nothing to write" : `${plural(syncEdits, "edit")} not written: spine sync --apply`],
  ];
  return paragraphs(
    [run ? `Reconciled as run ${run}.` : "Dry run: nothing was written.", ...indented(terminal.table(facts))],
    section(
      "New drift",
      firstRows(
        report.newFindings,
        ({ kind, task, title, fix }) => [
          kind,
          task,
          shorten(title, 60),
          fix.endsWith(" dismiss") ? `spine drift --kind ${kind}` : fix,
        ],
        terminal,
      ),
    ),
    evidence("Evidence newly missing", report.missing),
    evidence("Evidence moved", report.moved),
    evidence("Evidence found again", report.returned),
    !!reports && [
      `Drift report: ${reports.drift}`,
      ...(reports.sync ? [`Sync diff: ${reports.sync}`] : []),
      `Snapshot: ${snapshot}`,
    ],
  );
}
