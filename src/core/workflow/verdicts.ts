import { SpineError } from "../errors.ts";
import type { Draft } from "../events.ts";
import { assertEditable } from "../rules.ts";
import type { Task } from "../task.ts";
import { type Flow, type Opinion, type Outcome, STAGES, type Stage, unreviewed, type Verdict } from "./flow.ts";
import { STAGE_NAMES, stageRefusal } from "./gates.ts";
import { closingCommand, stepIndex } from "./steps.ts";

export const MARKERS: Readonly<Record<Stage, string>> = { spec: "SPEC_REVIEW", quality: "QUALITY_REVIEW" };
const MAX_FINDINGS = 20_000;
// A pass is alone on its line, so that "PASSED if …" is none. A failure may give its reason.
const VERDICT_LINE = /^(SPEC|QUALITY)_REVIEW: ?(?:(PASSED)\.?$|FAILED\b)/i;

function verdictOn(line: string): { stage: Stage; passed: boolean } | undefined {
  const [, stage, passed] = VERDICT_LINE.exec(line.replace(/[*`#]/g, "").trim()) ?? [];
  return stage ? { stage: stage.toLowerCase() as Stage, passed: passed !== undefined } : undefined;
}

/** What a reviewer's answer says of each stage. One failure outweighs any pass. */
export function readAnswer(answer: string): {
  outcomes: Partial<Record<Stage, Outcome>>;
  findings: string;
  endsWithVerdict: boolean;
} {
  const lines = answer.split(/\r?\n/);
  const outcomes: Partial<Record<Stage, Outcome>> = {};
  for (const { stage, passed } of lines.flatMap((line) => verdictOn(line) ?? []))
    outcomes[stage] = passed && outcomes[stage] !== "failed" ? "passed" : "failed";
  const findings = lines
    .filter((line) => !verdictOn(line) || /FAILED\W+\w/i.test(line))
    .join("\n")
    .trim();
  return {
    outcomes,
    findings: findings.length > MAX_FINDINGS ? `…${findings.slice(-MAX_FINDINGS)}` : findings,
    endsWithVerdict: verdictOn(lines.findLast((line) => /[^\s`]/.test(line)) ?? "") !== undefined,
  };
}

const passesIn = (opinions: Opinion[]): number => opinions.filter(({ outcome }) => outcome === "passed").length;

export function disagree(opinions: Opinion[]): boolean {
  return passesIn(opinions) > 0 && passesIn(opinions) < opinions.length;
}

/** A stage passes when all reviewers pass it, or when the tie-breaker does and so makes a majority. */
export function outcomeOf(opinions: Opinion[], tieBreak?: Opinion): Outcome {
  const all = tieBreak ? [...opinions, tieBreak] : opinions;
  const passes = passesIn(all);
  if (passes > all.length / 2 && (passes === all.length || tieBreak?.outcome === "passed")) return "passed";
  return all.some(({ outcome }) => outcome === "failed") ? "failed" : "unanswered";
}

export function assertReviewable(task: Task): void {
  assertEditable(task);
  const { id, step } = task;
  if (task.status === "done")
    throw new SpineError("is-done", `${id} is done.`, `Run \`spine reopen ${id} --reason "…"\` first.`);
  if (!step || step === "code-review") return;
  const isPast = stepIndex(step) > stepIndex("code-review");
  throw new SpineError(
    "wrong-step",
    `${id} is at ${step}, and is reviewed at code-review.`,
    `Run \`${isPast ? `spine flow back ${id} --to code-review` : closingCommand(task)}\`.`,
  );
}

/** The event for one stage's verdict. Quality is judged only once the spec review stands. */
export function reviewed(task: Task, stage: Stage, verdict: Verdict): Draft {
  assertReviewable(task);
  const refusal = stage === "quality" && stageRefusal(task, "spec", verdict.tree);
  if (refusal) throw new SpineError(refusal.code, `${refusal.message} It comes before quality.`, refusal.hint);
  const flow: Flow = { ...(stage === "spec" ? unreviewed(task.flow) : task.flow), [stage]: verdict };
  const isPassed = STAGES.every((each) => flow[each]?.outcome === "passed");
  const gateStatus = isPassed ? "passed" : verdict.outcome === "failed" ? "failed" : "pending";
  const voices = verdict.opinions.map(({ reviewer, outcome }) => `${reviewer}: ${outcome}`).join(", ");
  return {
    type: "reviewed",
    taskId: task.id,
    note: `${STAGE_NAMES[stage]} ${verdict.outcome} (${voices})`,
    change: { set: { flow, gateStatus } },
  };
}
