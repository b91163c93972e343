import { SpineError } from "../errors.ts";
import type { Draft } from "../events.ts";
import { assertEditable, assertNotJob, decidedStatus, type Moment } from "../rules.ts";
import { isOpen, type Patch, type Task } from "../task.ts";
import { type Flow, unreviewed } from "./flow.ts";
import { criteriaRefusal, reviewRefusal, verificationRefusal, waiverIn } from "./gates.ts";
import { closingCommand, type Gate, STEPS, type Step, type StepName, stepIndex, stepOf } from "./steps.ts";

function assertOpen(task: Task): void {
  assertEditable(task);
  if (isOpen(task.status)) return;
  throw new SpineError(
    "closed",
    `${task.id} is ${task.status}.`,
    `Run \`spine reopen ${task.id} --reason "…"\` first.`,
  );
}

/** The step of an open task in the workflow. */
export function requireStep(task: Task): Step {
  assertOpen(task);
  const step = stepOf(task);
  if (step) return step;
  throw new SpineError("not-in-workflow", `${task.id} is not in the workflow.`, `Run \`spine flow start ${task.id}\`.`);
}

function inProgress(task: Task, moment: Moment): Patch<Task> {
  return task.status === "in_progress" ? {} : decidedStatus(task, "in_progress", moment);
}

export function started(task: Task, flow: Flow, moment: Moment, sessionId: string | undefined): Draft {
  assertOpen(task);
  assertNotJob(task);
  if (task.step) {
    throw new SpineError(
      "in-workflow",
      `${task.id} is already in the workflow, at ${task.step}.`,
      `Run \`${closingCommand(task)}\`.`,
    );
  }
  const lasting = { tier: "durable", expiresAt: null } as const;
  const set = { ...inProgress(task, moment), ...lasting, sessionId, step: STEPS[0].name, flow, gateStatus: null };
  return { type: "flow_started", taskId: task.id, change: { set } };
}

/** The step that follows, if every gate of the present one is open. */
export function nextStep(task: Task, summary: string, tree: () => string): Step {
  const step = requireStep(task);
  const next = STEPS[stepIndex(step.name) + 1];
  if (!next) throw new SpineError("last-step", `${task.id} is at the last step.`, `Run \`${closingCommand(task)}\`.`);
  const checks: Record<Gate, () => SpineError | undefined> = {
    criteria: () => criteriaRefusal(task),
    review: () => reviewRefusal(task, tree()),
    verification: () => verificationRefusal(summary),
  };
  for (const gate of step.gates) {
    const refusal = checks[gate]();
    if (refusal) throw refusal;
  }
  return next;
}

export function advanced(task: Task, next: Step, summary: string, flow: Flow, moment: Moment): Draft[] {
  const step = requireStep(task);
  const waiver = step.gates.includes("verification") ? waiverIn(summary) : undefined;
  const planSummary = step.name === "investigation" ? summary : undefined;
  const set = { ...inProgress(task, moment), step: next.name, flow, planSummary };
  return [
    ...(waiver ? [{ type: "verification_waived", taskId: task.id, note: waiver }] : []),
    { type: "step_advanced", taskId: task.id, from: step.name, to: next.name, note: summary, change: { set } },
  ];
}

export function alreadyMerged(task: Task): SpineError {
  return new SpineError("wrong-step", `${task.id} is already merged.`, `Run \`spine flow finish ${task.id} merge\`.`);
}

export function returned(task: Task, to: StepName, reason: string | undefined): Draft {
  const step = requireStep(task);
  if (stepIndex(to) >= stepIndex(step.name)) {
    throw new SpineError(
      "wrong-step",
      `${task.id} is at ${step.name}, so ${to} is no step back.`,
      `To go on, run \`${closingCommand(task)}\`.`,
    );
  }
  if (task.flow?.finishing?.merged) throw alreadyMerged(task);
  // Findings stay for whoever fixes them, but a pass has to be earned again.
  const dropsPass = task.gateStatus === "passed" && stepIndex(to) < stepIndex("code-review");
  const { finishing, ...unfinished } = task.flow ?? {};
  const set = {
    step: to,
    flow: dropsPass ? unreviewed(task.flow) : unfinished,
    gateStatus: dropsPass ? null : undefined,
  };
  return { type: "step_returned", taskId: task.id, from: step.name, to, note: reason, change: { set } };
}
