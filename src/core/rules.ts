import { sameData } from "./collections.ts";
import { SpineError } from "./errors.ts";
import type { Draft } from "./events.ts";
import type { Evidence } from "./evidence.ts";
import { isOpen, type Patch, type Status, type Task } from "./task.ts";
import { oneLine } from "./text.ts";
import { daysLater, localDay } from "./time.ts";
import { unreviewed } from "./workflow/flow.ts";
import { assertRiskKept, type Clearance, completionRefusal } from "./workflow/gates.ts";
import { STEPS } from "./workflow/steps.ts";

/** Who acts, and when. */
export interface Moment {
  actor: string;
  ts: string;
}

export const EPHEMERAL_DAYS = 7;
const QUIET_DAYS = 14;

/** An open task that was last mentioned before this day has gone quiet. */
export function quietBefore(now: Date): string {
  return localDay(daysLater(now, -QUIET_DAYS));
}

/** `before` is the day that `quietBefore` gives. */
export function hasGoneQuiet(
  { status, lastMentioned }: Pick<Task, "status" | "lastMentioned">,
  before: string,
): boolean {
  return !!lastMentioned && lastMentioned < before && isOpen(status);
}

export function nonBlank(text: string, name: string): string {
  if (text.trim() === "") throw new SpineError("blank", `The ${name} is blank.`, `Give a ${name} in a few words.`);
  return text.trim();
}

/** The fields that go with a status. Evidence belongs to `done` alone. */
export function statusPatch(
  task: Partial<Task>,
  status: Status,
  { actor, ts }: Moment,
  evidence?: Evidence,
): Patch<Task> {
  const patch: Patch<Task> = { status };
  if (status === "in_progress" && !task.startedAt) patch.startedAt = ts;
  if (status !== "in_progress" && task.sessionId) patch.sessionId = null;
  if (!isOpen(status)) {
    patch.completedAt = ts;
    patch.completedBy = actor;
  } else if (task.completedAt) {
    patch.completedAt = null;
    patch.completedBy = null;
  }
  if (evidence) {
    patch.evidence = evidence.value;
    patch.evidenceKind = evidence.kind;
  }
  // What was verified was the task as it stood before.
  if (task.verificationStatus && task.status !== undefined && !(isOpen(task.status) && isOpen(status))) {
    patch.verificationStatus = null;
    patch.lastVerifiedAt = null;
  }
  if (task.reason) patch.reason = null;
  return patch;
}

/** A status set in the store, which imports respect and sync carries back. */
export function decidedStatus(task: Task, status: Status, moment: Moment, evidence?: Evidence): Patch<Task> {
  return { ...statusPatch(task, status, moment, evidence), decidedAt: moment.ts, ...touched(task, moment) };
}

/** Work on a task counts as a mention, so it is no longer quiet. */
function touched(task: Task, { ts }: Moment): Patch<Task> {
  return task.lastMentioned ? { lastMentioned: localDay(new Date(ts)) } : {};
}

export function assertEditable(task: Task): void {
  if (task.erasedAt) throw new SpineError("erased", `${task.id} was legally removed.`, "Create a new task instead.");
  if (task.mergedInto) {
    throw new SpineError("merged", `${task.id} was merged into ${task.mergedInto}.`, `Use ${task.mergedInto} instead.`);
  }
}

export function assertNotJob(task: Task): void {
  if (task.kind !== "job") return;
  throw new SpineError(
    "standing-job",
    `${task.id} is a cron job, which is never done.`,
    "Pause it in its job file, or cancel the task.",
  );
}

/** `extra` is recorded with the completion, and is in force when the gates are checked. */
export function complete(
  task: Task,
  evidence: Evidence,
  moment: Moment,
  extra: Patch<Task> = {},
  clearance: Clearance = {},
): Draft {
  assertEditable(task);
  assertNotJob(task);
  if (task.status === "done") {
    throw new SpineError(
      "already-done",
      `${task.id} is already done.`,
      `To change its evidence, first run \`spine reopen ${task.id} --reason "…"\`.`,
    );
  }
  const refusal = completionRefusal({ ...task, ...extra } as Task, clearance);
  if (refusal) throw refusal;
  const set = { ...decidedStatus(task, "done", moment, evidence), ...extra };
  if (task.step) set.archivedAt = moment.ts;
  // The spec review, which the gate has just checked, found every criterion met.
  if (clearance.tree) set.criteriaResults ??= task.definitionOfDone?.map((criterion) => ({ criterion, met: true }));
  return { type: "completed", taskId: task.id, evidence: evidence.value, change: { set } };
}

export function reopen(task: Task, reason: string, moment: Moment): Draft {
  assertEditable(task);
  const note = nonBlank(reason, "reason");
  if (isOpen(task.status)) {
    throw new SpineError(
      "not-closed",
      `${task.id} is ${task.status}, so there is nothing to reopen.`,
      "Use `spine update` to change an open task.",
    );
  }
  const cleared = {
    evidence: null,
    evidenceKind: null,
    result: null,
    criteriaResults: null,
    archivedAt: null,
    gateStatus: null,
    // It stays in the workflow, or closing and reopening would be a way round the gates.
    step: task.step && STEPS[0].name,
    flow: task.step ? unreviewed(task.flow) : task.flow && null,
  };
  const expiresAt = task.expiresAt && daysLater(new Date(moment.ts), EPHEMERAL_DAYS).toISOString();
  const set = { ...decidedStatus(task, "pending", moment), ...cleared, expiresAt };
  return { type: "reopened", taskId: task.id, note, change: { set } };
}

function assertStatusChange(task: Task, status: Status): void {
  if (status === "done") {
    throw new SpineError(
      "needs-evidence",
      "A task is done only with evidence.",
      `Run \`spine done ${task.id} --evidence <proof>\`, or set the status reported_done.`,
    );
  }
  if (task.status === "done") {
    throw new SpineError(
      "is-done",
      `${task.id} is done, and only reopening changes that.`,
      `Run \`spine reopen ${task.id} --reason "…"\`.`,
    );
  }
  if (status !== "reported_done" || task.status === status) return;
  assertNotJob(task);
  const refusal = completionRefusal(task);
  if (refusal) throw refusal;
}

export function checkedCriteria(criteria: string[]): string[] {
  return [...new Set(criteria.map((criterion) => oneLine(nonBlank(criterion, "criterion"))))];
}

/** The event for a new definition of done. What was judged against the old one no longer counts. */
export function define(task: Task, criteria: string[], moment: Moment): Draft | undefined {
  if (sameData(criteria, task.definitionOfDone)) return undefined;
  if (task.status === "done") assertStatusChange(task, "pending");
  if (task.step && task.step !== STEPS[0].name) {
    throw new SpineError(
      "wrong-step",
      `The criteria of ${task.id} were settled when it left investigation.`,
      `To change them, run \`spine flow back ${task.id}\`.`,
    );
  }
  const judged = { criteriaResults: null, gateStatus: null, flow: task.flow && unreviewed(task.flow) };
  return update(task, { definitionOfDone: criteria, ...judged }, moment);
}

/** The event for an edit, or undefined if it changes nothing. */
export function update(task: Task, { status, ...fields }: Patch<Task>, moment: Moment): Draft | undefined {
  assertEditable(task);
  assertRiskKept(task, fields.riskTier);
  if (status) assertStatusChange({ ...task, riskTier: fields.riskTier ?? task.riskTier }, status);
  const movesStatus = status && status !== task.status;
  const changed = Object.entries(fields).filter(
    ([field, value]) =>
      value !== undefined && JSON.stringify(value) !== JSON.stringify(task[field as keyof Task] ?? null),
  );
  if (!movesStatus && changed.length === 0) return undefined;
  const set = {
    ...(movesStatus ? decidedStatus(task, status, moment) : touched(task, moment)),
    ...Object.fromEntries(changed),
  };
  return {
    type: movesStatus ? "status_changed" : "updated",
    taskId: task.id,
    note: fields.reason ?? undefined,
    change: { set },
  };
}
