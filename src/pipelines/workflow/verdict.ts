import { SpineError } from "../../core/errors.ts";
import type { Task } from "../../core/task.ts";
import { type Opinion, type Outcome, STAGES, type Stage } from "../../core/workflow/flow.ts";
import { selfReviewRefusal } from "../../core/workflow/gates.ts";
import { closingCommand } from "../../core/workflow/steps.ts";
import { assertReviewable, readAnswer, reviewed } from "../../core/workflow/verdicts.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { onItsBranch } from "./branch.ts";
import { assertUnmoved } from "./steps.ts";
import { codeDigest, treeOf } from "./tree.ts";

export interface ReviewReport {
  id: string;
  gateStatus: string;
  stages: { stage: Stage; outcome: Outcome; opinions: Opinion[] }[];
  next: string;
}

function nextAfterReview(task: Task): string {
  const { id, step, gateStatus, flow } = task;
  if (gateStatus === "passed") return closingCommand(task);
  if (gateStatus === "failed" && step) return `spine flow back ${id} --to implementation`;
  const wantsQuality = flow?.spec?.outcome === "passed" && !flow.quality;
  const stage = wantsQuality ? "QUALITY" : "SPEC";
  return flow?.spec?.by === "reviewers"
    ? `spine flow review ${id}`
    : `spine flow verdict ${id} "${stage}_REVIEW: <PASSED|FAILED>"`;
}

export function reportOf(task: Task): ReviewReport {
  const stages = STAGES.flatMap((stage) => {
    const verdict = task.flow?.[stage];
    return verdict ? [{ stage, outcome: verdict.outcome, opinions: verdict.opinions }] : [];
  });
  return { id: task.id, gateStatus: task.gateStatus ?? "pending", stages, next: nextAfterReview(task) };
}

/** Records a review that was done elsewhere, from the lines of its answer. */
export function recordVerdict(
  workspace: Workspace,
  input: { id: string; lines: string[] },
  by: "person" | "agent",
): ReviewReport {
  const { outcomes, findings } = readAnswer(input.lines.join("\n"));
  const given = STAGES.flatMap((stage) => (outcomes[stage] ? [{ stage, outcome: outcomes[stage] }] : []));
  if (given.length === 0) {
    throw new SpineError(
      "bad-input",
      "That holds no verdict.",
      'Give "SPEC_REVIEW: PASSED", then "QUALITY_REVIEW: PASSED" (or FAILED), each as a line or argument of its own.',
    );
  }
  const task = workspace.readTask(input.id);
  assertReviewable(task);
  const passes = given.some(({ outcome }) => outcome === "passed");
  const refusal = by === "agent" && passes && selfReviewRefusal(task, workspace.hasReviewers);
  if (refusal) throw refusal;
  const files = treeOf(workspace, task);
  onItsBranch(workspace, task, files, false);
  const tree = codeDigest(workspace, files);
  return workspace.writeTask(task.id, (now, { store, author, record }) => {
    assertUnmoved(task, now);
    const seen = { by, at: author.ts, tree, criteria: task.definitionOfDone ?? [] };
    for (const [index, { stage, outcome }] of given.entries()) {
      if (index > 0 && outcomes.spec === "failed") break;
      const isLast = index === given.length - 1 || outcome === "failed";
      const opinions = [{ reviewer: author.actor, outcome, findings: isLast ? findings : "" }];
      record(reviewed(store.task(task.id), stage, { outcome, ...seen, opinions }));
    }
    return reportOf(store.task(task.id));
  });
}
