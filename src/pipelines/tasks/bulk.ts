import { SpineError } from "../../core/errors.ts";
import type { Draft } from "../../core/events.ts";
import { freshnessOf, horizonAt, needsVerification } from "../../core/freshness.ts";
import { type Moment, nonBlank, reopen, update } from "../../core/rules.ts";
import type { Store } from "../../core/store/store.ts";
import { editableTasks } from "../../core/store/task-queries.ts";
import { CLOSED_STATUSES, OPEN_STATUSES, type Status, type Task, type Tier } from "../../core/task.ts";
import { type BulkPlan, type GateResult, gated } from "../bulk-gate.ts";
import { checkEvidence } from "../drift/evidence-check.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { patchOf } from "./fields.ts";
import { filterOf, type ListInput } from "./list.ts";
import { recheck } from "./verify.ts";

/** Tasks by id, or else by the filters of `list`. */
export interface Selection extends Omit<ListInput, "limit" | "offset"> {
  ids?: string[] | undefined;
  confirm?: string | undefined;
}

/** `usual` are the statuses that filters choose from unless they say otherwise. */
function selected(workspace: Workspace, store: Store, input: Selection, usual: readonly Status[]): Task[] {
  const { ids = [], status, all, workstream, tier, surface, text } = input;
  // An empty variable in a script must not widen the choice to every task.
  if (workstream !== undefined) nonBlank(workstream, "workstream");
  if (text !== undefined) nonBlank(text, "text");
  if (ids.length === 0)
    return editableTasks(store, filterOf(workspace, status?.length || all ? input : { ...input, status: [...usual] }));
  if (status?.length || all || workstream || tier || surface || text)
    throw new SpineError("bad-input", "Tasks were chosen both by id and by a filter.", "Give one or the other.");
  return [...new Map(ids.map((id) => store.task(id)).map((task) => [task.id, task])).values()];
}

/** A task that a rule refuses is left, with that refusal as the reason. */
function planEach(tasks: Task[], decide: (task: Task) => Draft | undefined, say: (draft: Draft) => string): BulkPlan {
  const plan: Required<BulkPlan> = { tasks: [], drafts: [], left: [] };
  for (const task of tasks) {
    try {
      const draft = decide(task);
      if (!draft) continue;
      plan.drafts.push(draft);
      plan.tasks.push({ id: task.id, title: task.title, status: task.status, change: say(draft) });
    } catch (error) {
      if (!(error instanceof SpineError)) throw error;
      plan.left.push({ task: task.id, why: error.message });
    }
  }
  return plan;
}

export interface BulkUpdate extends Selection {
  toStatus?: Exclude<Status, "done"> | undefined;
  toWorkstream?: string | undefined;
  toTier?: Tier | undefined;
  reason?: string | undefined;
}

export function bulkUpdate(workspace: Workspace, input: BulkUpdate): Promise<GateResult> {
  const { toStatus: status, toWorkstream: workstream, toTier: tier } = input;
  const wanted = Object.entries({ status, workstream, tier }).filter(([, value]) => value !== undefined);
  if (wanted.length === 0)
    throw new SpineError("missing-input", "No change was given.", "Add --to-status, --to-workstream or --to-tier.");
  const change = wanted.map(([field, value]) => `${field} to ${value?.trim() || "none"}`).join(", ");
  const reason = input.reason?.trim() || undefined;
  const decide = (task: Task, moment: Moment): Draft | undefined => {
    const fields = patchOf({ workstream, tier }, new Date(moment.ts), task);
    const draft = update(
      task,
      { ...fields, status, reason: status && status !== task.status ? reason : undefined },
      moment,
    );
    return draft && { ...draft, note: reason };
  };
  return gated(workspace, "bulk", input.confirm, (store, author) =>
    planEach(
      selected(workspace, store, input, OPEN_STATUSES),
      (task) => decide(task, author),
      () => change,
    ),
  );
}

export function bulkReopen(workspace: Workspace, input: Selection & { reason: string }): Promise<GateResult> {
  const reason = nonBlank(input.reason, "reason");
  return gated(workspace, "bulk", input.confirm, (store, author) =>
    planEach(
      selected(workspace, store, input, CLOSED_STATUSES),
      (task) => reopen(task, reason, author),
      () => "back to pending",
    ),
  );
}

/** Unless ids or statuses are given, it takes the tasks that need verification. */
export function bulkVerify(workspace: Workspace, input: Selection): Promise<GateResult> {
  const horizon = horizonAt(workspace.now());
  const takesAll = input.ids?.length || input.status?.length || input.all;
  return gated(workspace, "bulk", input.confirm, (store, { ts }) => {
    const tasks = selected(workspace, store, input, [...OPEN_STATUSES, "done"]).filter(
      (task) => takesAll || needsVerification(task, freshnessOf(task, horizon)),
    );
    const checks = checkEvidence(workspace, store, tasks);
    return planEach(
      tasks,
      (task) => recheck(task, checks.get(task.id), ts),
      ({ type, evidence }) =>
        evidence ? `verified, moved to ${evidence}` : type === "verified" ? type : "failed: the evidence is gone",
    );
  });
}
