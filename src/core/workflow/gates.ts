import { sameData } from "../collections.ts";
import { SpineError } from "../errors.ts";
import { checkOutcome } from "../evidence.ts";
import { isOpen, type Task } from "../task.ts";
import { STAGES, type Stage } from "./flow.ts";
import { closingCommand } from "./steps.ts";

export const STAGE_NAMES: Readonly<Record<Stage, string>> = { spec: "spec review", quality: "quality review" };

export function isHighRisk({ riskTier }: Pick<Task, "riskTier">): boolean {
  return /^(high|critical)$/i.test(riskTier ?? "");
}

function reviewHint({ id, step }: Task): string {
  const back =
    step === "documentation" || step === "completion" ? `\`spine flow back ${id} --to code-review\`, then ` : "";
  return `Run ${back}\`spine flow review ${id}\`. With no reviewer configured, record the verdicts with \`spine flow verdict\`.`;
}

/** Why one stage of the review does not stand for the tree whose digest is `tree`. */
export function stageRefusal(task: Task, stage: Stage, tree: string): SpineError | undefined {
  const verdict = task.flow?.[stage];
  const review = `The ${STAGE_NAMES[stage]} of ${task.id}`;
  const refuse = (code: string, message: string): SpineError => new SpineError(code, message, reviewHint(task));
  if (!verdict) return refuse("needs-review", `${review} has not been done.`);
  if (verdict.outcome === "failed") return refuse("review-failed", `${review} failed.`);
  if (verdict.outcome === "unanswered") return refuse("review-failed", `${review} reached no verdict.`);
  if (verdict.tree !== tree) return refuse("review-void", `${review} is void: the code has changed since.`);
  if (!sameData(verdict.criteria, task.definitionOfDone ?? []))
    return refuse("review-void", `${review} is void: the criteria have changed since.`);
  if (verdict.by === "agent" && isHighRisk(task))
    return refuse("needs-review", `${review} is an agent's own word, which a high-risk task does not accept.`);
  return undefined;
}

export function reviewRefusal(task: Task, tree: string): SpineError | undefined {
  return STAGES.map((stage) => stageRefusal(task, stage, tree)).find(Boolean);
}

/** Why an agent's own word cannot pass this task's review. */
export function selfReviewRefusal(task: Task, hasReviewers: boolean): SpineError | undefined {
  if (!hasReviewers && !isHighRisk(task)) return undefined;
  return new SpineError(
    "needs-reviewer",
    `${isHighRisk(task) ? `${task.id} is high-risk` : "This workspace has reviewers"}, so an agent's word cannot pass the review.`,
    hasReviewers
      ? `Run \`spine flow review ${task.id}\` in a terminal.`
      : `Ask a person to review it and run \`spine flow verdict ${task.id}\` themselves.`,
  );
}

export function criteriaRefusal({ id, definitionOfDone }: Task): SpineError | undefined {
  if (definitionOfDone?.length) return undefined;
  return new SpineError(
    "needs-criteria",
    `${id} has no success criteria.`,
    `Set them with \`spine dod ${id} "<criterion>" "<another>"\`.`,
  );
}

/** The reason that a summary gives for having run no check. */
export function waiverIn(summary: string): string | undefined {
  return /\bno-verification-applicable:[ \t]*([^\s<].*)/i.exec(summary)?.[1];
}

export function verificationRefusal(summary: string): SpineError | undefined {
  const outcome = checkOutcome(summary);
  if (outcome === "passed" || (outcome === undefined && waiverIn(summary))) return undefined;
  return new SpineError(
    "needs-verification",
    outcome === "failed" ? "The summary shows a failing check." : "The summary holds no literal result of a check.",
    'Quote one, such as "12/12 passed" or "exit 0", or write "no-verification-applicable: <reason>".',
  );
}

/** Whether completing the task depends on what is in its tree now. */
export function dependsOnTree(task: Task): boolean {
  return task.step === "completion" || (!task.step && isHighRisk(task) && task.flow?.spec !== undefined);
}

/** What the one who completes a task has established. An import has neither. */
export interface Clearance {
  /** The digest of the task's tree as it is now. */
  tree?: string | undefined;
  /** The task's branch has been dealt with. */
  finished?: boolean;
}

/** Why evidence alone cannot complete this task. Commands and imports both ask. */
export function completionRefusal(task: Task, { tree, finished }: Clearance = {}): SpineError | undefined {
  const { id, step } = task;
  const next = `Run \`${closingCommand(task)}\`.`;
  if (step && step !== "completion")
    return new SpineError("in-workflow", `${id} is in the workflow, at ${step}, and closes only at its end.`, next);
  if (step && task.flow?.branch && !finished)
    return new SpineError("in-workflow", `${id} has a branch, and closes when that is finished.`, next);
  if (!step && isHighRisk(task) && task.gateStatus !== "passed")
    return new SpineError("gate-not-passed", `${id} is high-risk and its gate has not passed.`, reviewHint(task));
  if (!dependsOnTree(task)) return undefined;
  if (tree !== undefined) return reviewRefusal(task, tree);
  return new SpineError("gate-not-checked", `${id} closes only once its review is checked against its files.`, next);
}

/** A task may be merged away only where `keep`, as the merge would leave it, has the same gate still ahead. */
export function assertGateKept(keep: Task, other: Task): void {
  if (other.status === "done" || (!other.step && !isHighRisk(other))) return;
  if (!other.step && isHighRisk(keep) && isOpen(keep.status) && keep.gateStatus !== "passed") return;
  throw new SpineError(
    other.step ? "in-workflow" : "gate-not-passed",
    `${other.id} is ${other.step ? "in the workflow" : "high-risk"}, and merging it into ${keep.id} would skip its gate.`,
    `Keep ${other.id} instead, or cancel it.`,
  );
}

/** Whether giving a task's field this value would open its gate without a review. */
export function skipsGate(task: Task, field: keyof Task, value: unknown): boolean {
  if (task.status === "done") return false;
  if (field === "gateStatus") return value === "passed";
  return field === "riskTier" && isHighRisk(task) && !isHighRisk({ riskTier: String(value) });
}

export function assertRiskKept(task: Task, riskTier: string | null | undefined): void {
  if (riskTier === undefined || !skipsGate(task, "riskTier", riskTier)) return;
  throw new SpineError(
    "gate-not-passed",
    `${task.id} stays high-risk until it is done, since a lower tier would skip its gate.`,
    reviewHint(task),
  );
}
