import { isOpen, type Task } from "../task.ts";
import { oneLine, shorten } from "../text.ts";
import { STAGES } from "./flow.ts";
import { isHighRisk, STAGE_NAMES } from "./gates.ts";
import { closingCommand, reviewCommand, stepOf } from "./steps.ts";

const LISTED_FILES = 30;
const FINDINGS_LENGTH = 600;

export interface BriefFacts {
  task: Task;
  parent: Task | undefined;
  /** Where the task is written down, as file:line. */
  sources: string[];
  blockers: string[];
  hasReviewers: boolean;
}

type Lines = (string | false | undefined)[];

function section(heading: string, lines: Lines): string | undefined {
  const kept = lines.filter(Boolean);
  return kept.length > 0 ? [`${heading}:`, ...kept].join("\n") : undefined;
}

function reviewLines({ flow }: Task): string[] {
  return STAGES.flatMap((stage) => {
    const verdict = flow?.[stage];
    if (!verdict) return [];
    const findings = verdict.opinions
      .filter((opinion) => opinion.findings)
      .map(({ reviewer, findings }) => `  ${reviewer}: ${shorten(findings, FINDINGS_LENGTH)}`);
    return [`- The ${STAGE_NAMES[stage]}: ${verdict.outcome}`, ...findings];
  });
}

function parentLines(parent: Task): Lines {
  const files = (parent.artifacts ?? []).filter(({ kind }) => kind === "file").map(({ value }) => value);
  const more = files.length > LISTED_FILES ? `, and ${files.length - LISTED_FILES} more` : "";
  return [
    `- ${parent.title} (${parent.status})`,
    parent.planSummary && `- Plan: ${oneLine(parent.planSummary)}`,
    ...reviewLines(parent),
    parent.result && `- Result: ${oneLine(parent.result)}`,
    parent.state && `- State: ${JSON.stringify(parent.state)}`,
    files.length > 0 && `- Files: ${files.slice(0, LISTED_FILES).join(", ")}${more}`,
  ];
}

function closingLines({ task, hasReviewers }: BriefFacts): Lines {
  const { id, step } = task;
  if (!isOpen(task.status) && task.status !== "reported_done")
    return [`It is ${task.status}. To take it up again: spine reopen ${id} --reason "<why>"`];
  const needsReview = task.gateStatus !== "passed" && (step === "code-review" || (!step && isHighRisk(task)));
  const reviewer = isHighRisk(task) && !hasReviewers ? "It is high-risk: ask a person to review it and run" : "First";
  return [
    step && `The step is ${step}. ${stepOf(task)?.purpose}`,
    needsReview && `${reviewer}: ${reviewCommand(task, hasReviewers)}`,
    `${step && step !== "completion" ? "To end this step" : "When every criterion is met"}: ${closingCommand(task)}`,
    step && step !== "completion" && "Each step names the next. The goal is reached when the task is done.",
  ];
}

/** A task as a goal for an agent. It is built when asked, so that no task's text is ever stored with another. */
export function briefOf(facts: BriefFacts): string {
  const { task, parent, sources, blockers } = facts;
  const criteria = task.definitionOfDone?.map((criterion) => `- ${criterion}`);
  return [
    `Complete task ${task.id}: ${task.title}`,
    task.body?.trim(),
    section("Context", [
      task.workstream && `- Workstream: ${task.workstream}`,
      task.workspace && `- Work only in: ${task.workspace}`,
      task.flow?.branch && `- Branch: ${task.flow.branch.name}`,
      task.due && `- Due: ${task.due}`,
      task.riskTier && `- Risk: ${task.riskTier}`,
      blockers.length > 0 && `- Waits for: ${blockers.join(", ")}`,
      sources.length > 0 && `- Written in: ${sources.join(", ")}`,
      task.planSummary && `- Plan: ${oneLine(task.planSummary)}`,
      task.notes && `- Notes: ${oneLine(task.notes)}`,
      ...reviewLines(task),
    ]),
    parent && !parent.erasedAt && section(`Parent task ${parent.id}`, parentLines(parent)),
    section("Definition of done", criteria ?? [`None yet. Set it first: spine dod ${task.id} "<criterion>"`]),
    section("Close the loop", closingLines(facts)),
  ]
    .filter(Boolean)
    .join("\n\n");
}
