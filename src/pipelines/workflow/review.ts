import PQueue from "p-queue";
import { SpineError } from "../../core/errors.ts";
import { type Opinion, STAGES, type Stage } from "../../core/workflow/flow.ts";
import { STAGE_NAMES, stageRefusal } from "../../core/workflow/gates.ts";
import { reviewCommand } from "../../core/workflow/steps.ts";
import { assertReviewable, disagree, MARKERS, outcomeOf, readAnswer, reviewed } from "../../core/workflow/verdicts.ts";
import { type Place, runUnattended } from "../workspace/programs.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { onItsBranch } from "./branch.ts";
import { diffOf, reviewRequest } from "./review-request.ts";
import type { Reviewer } from "./settings.ts";
import { assertUnmoved } from "./steps.ts";
import { codeDigest, treeOf } from "./tree.ts";
import { type ReviewReport, reportOf } from "./verdict.ts";

const TIMEOUT_SECONDS = 600;
const REVIEWERS_AT_ONCE = 4;

async function opinionOf({ name, command }: Reviewer, stage: Stage, place: Place, seconds: number): Promise<Opinion> {
  const { stdout, failure } = await runUnattended(command, place, seconds);
  const { outcomes, findings, endsWithVerdict } = readAnswer(stdout);
  const outcome = outcomes[stage];
  if (outcome === "failed" || (outcome && endsWithVerdict && !failure)) return { reviewer: name, outcome, findings };
  const why = failure ?? `The answer does not end with a ${MARKERS[stage]} line.\n${findings}`.trim();
  return { reviewer: name, outcome: "unanswered", findings: why };
}

/** Asks the configured reviewers about each stage in turn, and stops at the first that does not pass. */
export async function runReview(workspace: Workspace, input: { id: string }): Promise<ReviewReport> {
  const { reviewers = [], tieBreaker, reviewTimeoutSeconds = TIMEOUT_SECONDS } = workspace.config.workflow ?? {};
  let task = workspace.readTask(input.id);
  assertReviewable(task);
  if (reviewers.length === 0) {
    throw new SpineError(
      "no-reviewers",
      "No reviewer is configured.",
      `Add workflow.reviewers to .spine/config.json, or review the work yourself and run \`${reviewCommand(task, false)}\`.`,
    );
  }
  const files = treeOf(workspace, task);
  task = onItsBranch(workspace, task, files, true);
  const tree = codeDigest(workspace, files);
  const change = diffOf(workspace, task, files);
  const queue = new PQueue({ concurrency: REVIEWERS_AT_ONCE });
  // Where only the second stage went unanswered, the first need not be paid for again.
  const resumes = task.flow?.quality?.outcome === "unanswered" && !stageRefusal(task, "spec", tree);
  for (const stage of resumes ? STAGES.slice(1) : STAGES) {
    const env = { ...workspace.env, SPINE_REVIEW_STAGE: stage, SPINE_REVIEW_TASK: task.id };
    const place = { cwd: files.top, env, input: reviewRequest(task, stage, change) };
    const ask = (reviewer: Reviewer): Promise<Opinion> => opinionOf(reviewer, stage, place, reviewTimeoutSeconds);
    workspace.progress(`Waiting for the ${STAGE_NAMES[stage]}`);
    const first = await queue.addAll(reviewers.map((reviewer) => () => ask(reviewer)));
    const tieBreak = tieBreaker && disagree(first) ? await ask(tieBreaker) : undefined;
    if (codeDigest(workspace, files) !== tree) {
      throw new SpineError(
        "review-void",
        `The code changed during the ${STAGE_NAMES[stage]}, so its verdict was not recorded.`,
        "See `git status`, make sure that no reviewer may edit, and run this again.",
      );
    }
    const [outcome, opinions] = [outcomeOf(first, tieBreak), tieBreak ? [...first, tieBreak] : first];
    task = workspace.writeTask(task.id, (now, { store, author, record }) => {
      assertUnmoved(task, now);
      const criteria = now.definitionOfDone ?? [];
      record(reviewed(now, stage, { outcome, by: "reviewers", at: author.ts, tree, criteria, opinions }));
      return store.task(now.id);
    });
    if (outcome !== "passed") break;
  }
  return reportOf(task);
}
