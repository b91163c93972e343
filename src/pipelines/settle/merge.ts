import { compact } from "../../core/collections.ts";
import { SpineError } from "../../core/errors.ts";
import type { Draft, State } from "../../core/events.ts";
import { describeCycle, pathBetween } from "../../core/graph.ts";
import { APART_MARK, MAYBE_SAME_MARK } from "../../core/merge/plan.ts";
import { assertEditable, type Moment, reopen, statusPatch } from "../../core/rules.ts";
import { appendRun } from "../../core/store/runs.ts";
import type { Store } from "../../core/store/store.ts";
import { childrenOf, linkedTasks, linksTo } from "../../core/store/task-queries.ts";
import { type Binding, isOpen, type Patch, type Task } from "../../core/task.ts";
import { assertGateKept, completionRefusal } from "../../core/workflow/gates.ts";
import { waitsFor } from "../tasks/link.ts";
import { type Receipt, receiptOf } from "../tasks/receipt.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { catchUp, type RunReceipt, taskIdIn, withSurvey } from "./catch-up.ts";

/** Fields that the kept task takes from the other where it has none. */
const INHERITED = ["body", "due", "owner", "riskTier", "definitionOfDone", "notes", "result"] as const;

/** A link between the two is dropped. A path through a third task would become a cycle. */
function refuseCycles(store: Store, keep: string, other: string): void {
  const relations = [
    (id: string) => waitsFor(store, id),
    // A task's blockers hold up its children too.
    (id: string) => [...linkedTasks(store, id, "blocked_by"), store.findTask(id)?.parent ?? []].flat(),
    (id: string) => linkedTasks(store, id, "duplicates"),
    (id: string) => linkedTasks(store, id, "supersedes"),
  ];
  const pathFrom = (from: string, to: string, next: (id: string) => string[]): string[] | undefined =>
    pathBetween(from, to, (id) => next(id).filter((step) => id !== from || step !== to));
  for (const next of relations) {
    const path = pathFrom(keep, other, next) ?? pathFrom(other, keep, next);
    if (!path) continue;
    const hint = "Remove one of those links first, with `spine link --remove`.";
    throw new SpineError("cycle", `Merging them would close a cycle: ${describeCycle(path)}.`, hint);
  }
}

/** Proof wins, and a claim wins over a task that nobody has decided on. Otherwise the kept task's status stands. */
function mergedStatus(keep: Task, other: Task, moment: Moment): Patch<Task> {
  const takesProof = other.status === "done" && keep.status !== "done";
  const takesClaim = other.status === "reported_done" && isOpen(keep.status) && !keep.decidedAt;
  if (!takesProof && !takesClaim) return {};
  const refusal = completionRefusal(keep);
  if (refusal) throw refusal;
  const { evidence, evidenceKind, completedAt, completedBy, decidedAt = null } = other;
  const finished = compact({ evidence, evidenceKind, completedAt, completedBy });
  return { ...statusPatch(keep, other.status, moment), ...finished, decidedAt };
}

function mergedFields(keep: Task, other: Task): Patch<Task> {
  const set: Patch<Task> = {};
  for (const field of INHERITED) if (!keep[field] && other[field]) Object.assign(set, { [field]: other[field] });
  if (keep.lastMentioned && (!other.lastMentioned || other.lastMentioned > keep.lastMentioned))
    set.lastMentioned = other.lastMentioned ?? null;
  if (keep.tier === "ephemeral" && other.tier === "durable") Object.assign(set, { tier: "durable", expiresAt: null });
  if ((!keep.parent || keep.parent === other.id) && other.parent && other.parent !== keep.id) set.parent = other.parent;
  else if (keep.parent === other.id) Object.assign(set, { parent: null, ordinal: null });
  return set;
}

/** The bindings to write on the kept task: the other's, and its own where they name the other as parent. */
function mergedBindings(keep: State<Task>, other: State<Task>): Binding[] {
  const moved = (other.bindings ?? []).map(({ leads, ...binding }): Binding => {
    // Only a leading item's text is left to its task to hold.
    const body = leads ? other.row?.body : undefined;
    return body ? { ...binding, seen: { ...binding.seen, body } } : binding;
  });
  const orphaned = (keep.bindings ?? []).flatMap((binding) => {
    const { parent, ...fields } = binding.seen?.fields ?? {};
    return parent === other.row?.id ? { ...binding, seen: { ...binding.seen, fields } } : [];
  });
  return [...moved, ...orphaned];
}

/** Points the other task's children, and links to it from third tasks, at the kept one. */
function* redirections(store: Store, keep: string, other: string): Generator<Draft> {
  for (const { id } of childrenOf(store, other)) {
    const set = { parent: keep };
    if (id !== keep) yield { type: "linked", taskId: id, from: "parent", to: keep, change: { set } };
  }
  for (const { fromTask, linkType } of linksTo(store, other)) {
    if (fromTask === keep) continue;
    const change = { drop: { links: [{ linkType, toTask: other }] }, put: { links: [{ linkType, toTask: keep }] } };
    yield { type: "linked", taskId: fromTask, from: linkType, to: keep, change };
  }
}

/** The events that make `otherId` part of `keepId`. Its items are then bound to the kept task, so imports agree. */
export function mergeDrafts(store: Store, keepId: string, otherId: string, moment: Moment): Draft[] {
  if (keepId === otherId) throw new SpineError("same-task", `Both ids are ${keepId}.`, "Name two different tasks.");
  const [kept, merged] = [store.taskState(keepId), store.taskState(otherId)];
  const [keep, other] = [kept.row as Task, merged.row as Task];
  for (const task of [keep, other]) {
    assertEditable(task);
    if (task.kind === "job")
      throw new SpineError(
        "standing-job",
        `${task.id} is a cron job, which is a task of its own.`,
        "Use `spine link`.",
      );
  }
  refuseCycles(store, keepId, otherId);
  const fields = mergedFields(keep, other);
  assertGateKept({ ...keep, ...fields } as Task, other);
  const aboutPair = (key: string) => [APART_MARK, MAYBE_SAME_MARK].map((kind) => ({ kind, key }));
  const absorbed: Draft = {
    type: "merged",
    taskId: keepId,
    note: `${otherId} was merged into it`,
    evidence: other.evidence,
    change: {
      set: { ...fields, ...mergedStatus({ ...keep, ...fields } as Task, other, moment) },
      drop: { links: kept.links?.filter(({ toTask }) => toTask === otherId) ?? [], marks: aboutPair(otherId) },
      put: {
        bindings: mergedBindings(kept, merged),
        links: merged.links?.filter(({ toTask }) => toTask !== keepId) ?? [],
      },
    },
  };
  const reason = `Merged into ${keepId}`;
  const emptied: Draft = {
    type: "merged",
    taskId: otherId,
    note: reason,
    change: {
      set: { ...statusPatch(other, "cancelled", moment), mergedInto: keepId, reason, parent: null, ordinal: null },
      drop: {
        bindings: merged.bindings?.map(({ surface, key }) => ({ surface, key })) ?? [],
        links: merged.links ?? [],
        marks: aboutPair(keepId),
      },
    },
  };
  // Nothing leaves `done` except by reopening.
  const reopened = other.status === "done" ? [reopen(other, reason, moment)] : [];
  return [...reopened, emptied, absorbed, ...redirections(store, keepId, otherId)];
}

export function mergeTasks(
  workspace: Workspace,
  input: { keep: string; other: string },
): Promise<Receipt & RunReceipt & { merged: string }> {
  return withSurvey(
    workspace,
    (survey) => [taskIdIn(survey, input.keep), taskIdIn(survey, input.other)] as const,
    ([keep, other], survey, { store, author }) => {
      const imported = survey.isPending(keep) || survey.isPending(other) ? catchUp(survey) : null;
      const run = appendRun(store, author, "merge", { keep, other }, mergeDrafts(store, keep, other, author));
      return { ...receiptOf(store, keep), merged: other, run, imported };
    },
  );
}
