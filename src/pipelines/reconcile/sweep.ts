import type { Draft } from "../../core/events.ts";
import { verification } from "../../core/freshness.ts";
import { statusPatch } from "../../core/rules.ts";
import { marksOfKind } from "../../core/store/marks.ts";
import { isOpen, type Task } from "../../core/task.ts";
import { checkEvidence } from "../drift/evidence-check.ts";
import { standingTasks } from "../drift/raise.ts";
import type { BriefTask, Survey } from "../drift/survey.ts";
import type { ReapPlan } from "../sessions/reap.ts";

/** On a task whose missing evidence was flagged. Its value is the time, which tells that failure from a person's. */
const FLAG = { kind: "missing-evidence", key: "flagged" };

export type Swept = Pick<Task, "id" | "title" | "evidence">;

export interface Sweep {
  /** Ephemeral tasks that ran out of time. */
  expired: Swept[];
  /** Each with the new place of its evidence. */
  moved: Swept[];
  /** Evidence that was first missed by this sweep. */
  missing: Swept[];
  /** Evidence that an earlier sweep missed, and that is there again. */
  returned: Swept[];
}

interface SweepPlan {
  swept: Sweep;
  drafts: Draft[];
}

function add({ swept, drafts }: SweepPlan, list: keyof Sweep, task: Swept, draft: Draft): void {
  swept[list].push({ id: task.id, title: task.title, evidence: draft.evidence ?? task.evidence });
  drafts.push({ ...draft, taskId: task.id });
}

function reapExpired(survey: Survey, tasks: BriefTask[], sessions: ReapPlan, plan: SweepPlan): void {
  const moment = survey.workspace.author();
  const atWork = new Set(sessions.keep.flatMap(({ id, process }) => (process === "running" ? id : [])));
  for (const { id, tier, status, expiresAt } of tasks) {
    if (tier !== "ephemeral" || !isOpen(status) || !expiresAt || expiresAt > moment.ts) continue;
    const task = survey.state(id).row;
    if (task.sessionId && atWork.has(task.sessionId)) continue;
    // Expiry is nobody's decision and says nothing of the outcome, so sync never carries it to a source.
    const set = { ...statusPatch(task, "reaped", moment), completedBy: null, decidedAt: null };
    add(plan, "expired", task, { type: "reaped", note: "It expired.", change: { set } });
  }
}

function followEvidence({ workspace, store }: Survey, done: BriefTask[], plan: SweepPlan): void {
  const { ts } = workspace.author();
  const checks = checkEvidence(workspace, store, done);
  const flags = new Map(marksOfKind(store, FLAG.kind).map(({ taskId, value = "" }) => [taskId, value]));
  for (const task of done) {
    const check = checks.get(task.id);
    if (!check || check.found === "unknown") continue;
    const flaggedAt = flags.get(task.id);
    if (check.found === "missing") {
      // Reopening clears the verification, so a task that was completed anew can be flagged anew.
      if (flaggedAt !== undefined && task.verificationStatus !== undefined) continue;
      const draft = verification(task.id, "failed", ts, `The ${task.evidenceKind} is gone.`);
      add(plan, "missing", task, { ...draft, change: { ...draft.change, put: { marks: [{ ...FLAG, value: ts }] } } });
      continue;
    }
    if (check.found === "moved") {
      const change = { set: { evidence: check.to } };
      add(plan, "moved", task, { type: "evidence_moved", evidence: check.to, change });
    }
    if (flaggedAt === undefined) continue;
    const set = task.lastVerifiedAt === flaggedAt ? { verificationStatus: null, lastVerifiedAt: null } : undefined;
    add(plan, "returned", task, { type: "evidence_returned", change: { set, drop: { marks: [FLAG] } } });
  }
}

/** What the store needs once the survey's import is in it. */
export function planSweep(survey: Survey, sessions: ReapPlan): SweepPlan {
  const plan: SweepPlan = { swept: { expired: [], moved: [], missing: [], returned: [] }, drafts: [] };
  const tasks = [...standingTasks(survey)];
  reapExpired(survey, tasks, sessions, plan);
  followEvidence(
    survey,
    tasks.filter(({ status }) => status === "done"),
    plan,
  );
  return plan;
}
