import { plural } from "../../core/text.ts";
import type { Outcome } from "../../core/workflow/flow.ts";
import { STAGE_NAMES } from "../../core/workflow/gates.ts";
import { STEPS, stepIndex } from "../../core/workflow/steps.ts";
import type { Feedback } from "../../pipelines/workflow/feedback.ts";
import type { FinishReport } from "../../pipelines/workflow/finish.ts";
import type { StepReceipt } from "../../pipelines/workflow/steps.ts";
import type { ReviewReport } from "../../pipelines/workflow/verdict.ts";
import { receiptText } from "./tasks.ts";
import { indented, moreLine, paragraphs, SEE_JSON, type Style, type Terminal } from "./terminal.ts";

const SHOWN_FILES = 30;
const OUTCOME_STYLES: Readonly<Record<Outcome, Style>> = { passed: "green", failed: "red", unanswered: "yellow" };

export function stepText(receipt: StepReceipt, terminal: Terminal): string {
  const { step = "", purpose, branch, next } = receipt;
  const rows = [
    ["step", `${terminal.paint("bold", step)} (${stepIndex(step) + 1} of ${STEPS.length}). ${purpose}`],
    ...(branch ? [["branch", branch]] : []),
    ...next.map((command, index) => [index === 0 ? "next" : "then", command]),
  ];
  return [receiptText(receipt, terminal), ...indented(terminal.table(rows))].join("\n");
}

export function reviewText({ id, gateStatus, stages, next }: ReviewReport, terminal: Terminal): string {
  const painted = (outcome: Outcome): string => terminal.paint(OUTCOME_STYLES[outcome], outcome);
  return paragraphs(
    ...stages.map(({ stage, outcome, opinions }) => [
      `${terminal.paint("bold", STAGE_NAMES[stage])}: ${painted(outcome)}`,
      ...indented(
        opinions.flatMap(({ reviewer, outcome: own, findings }) => [
          `${reviewer}: ${painted(own)}`,
          ...indented(findings ? findings.split("\n") : []),
        ]),
      ),
    ]),
    [`The gate of ${id} ${gateStatus === "pending" ? "is still closed" : `has ${gateStatus}`}. Next: ${next}`],
  );
}

export function finishText(report: FinishReport, terminal: Terminal): string {
  const { how, applied, files, actions, commit, request } = report;
  const steps = indented(actions.map(({ does }, index) => `${applied ? "✓" : `${index + 1}.`} ${does}`));
  const more = moreLine(files.length, SHOWN_FILES, SEE_JSON);
  if (!applied) {
    return paragraphs(
      [receiptText(report, terminal)],
      files.length > 0 && [`${plural(files.length, "file")}:`, ...indented([...files.slice(0, SHOWN_FILES), ...more])],
      ["This would:", ...steps],
      ["Nothing was changed. Run it again with --apply."],
    );
  }
  const outcome = how === "discard" ? `to recover the work: git branch recovered ${commit}` : `evidence: ${commit}`;
  return paragraphs(steps, [receiptText(report, terminal), ...indented([outcome, ...(request ? [request] : [])])]);
}

export function feedbackText({ parent, dryRun, items }: Feedback, terminal: Terminal): string {
  const rows = items.map(({ action, task, title, reason }) => [
    action,
    task ?? "",
    reason ? terminal.paint("dim", `${title} (${reason})`) : title,
  ]);
  const created = plural(items.filter(({ action }) => action === "create").length, "new sub-task");
  return paragraphs(terminal.table(rows), [`${created} under ${parent}${dryRun ? "; this was a dry run" : ""}.`]);
}
