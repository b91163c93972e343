import { SpineError } from "../../core/errors.ts";
import { complete, reopen, update } from "../../core/rules.ts";
import type { Store } from "../../core/store/store.ts";
import { unfinishedBlockers } from "../../core/store/task-queries.ts";
import type { Status, Task } from "../../core/task.ts";
import { dependsOnTree } from "../../core/workflow/gates.ts";
import { codeDigest, treeOf } from "../workflow/tree.ts";
import { requireEvidence } from "../workspace/evidence.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type FieldInput, patchOf } from "./fields.ts";
import { type OutcomeInput, outcomePatch } from "./outcome.ts";
import { type Receipt, receiptOf } from "./receipt.ts";

export interface UpdateInput extends FieldInput, OutcomeInput {
  id: string;
  status?: Status | undefined;
  reason?: string | undefined;
  state?: Task["state"];
}

export function assertStartable(store: Store, { id, status }: Task): void {
  const blockers = status === "in_progress" ? [] : unfinishedBlockers(store, id);
  if (blockers.length === 0) return;
  throw new SpineError(
    "blocked",
    `${id} cannot start before ${blockers.join(", ")}.`,
    "Finish those first, or run `spine ready` to see what can start.",
  );
}

export function updateTask(workspace: Workspace, input: UpdateInput): Receipt & { changed: boolean } {
  return workspace.writeTask(input.id, (task, { store, author, record }) => {
    if (input.status === "in_progress") assertStartable(store, task);
    const patch = {
      sessionId: input.status === "in_progress" ? author.sessionId : undefined,
      state: input.state,
      ...patchOf(input, workspace.now(), task),
      ...outcomePatch(workspace, task, input),
      status: input.status,
      reason: input.reason?.trim() || undefined,
    };
    const draft = update(task, patch, author);
    record(draft);
    return { ...receiptOf(store, task.id), changed: draft !== undefined };
  });
}

export interface CompleteInput extends OutcomeInput {
  id: string;
  evidence: string;
  result?: string | undefined;
  state?: Task["state"];
}

export function completeTask(workspace: Workspace, input: CompleteInput): Receipt {
  // A tree is read before the write lock is taken, since that can take a while.
  const known = workspace.readTask(input.id);
  const tree = dependsOnTree(known) ? codeDigest(workspace, treeOf(workspace, known)) : undefined;
  return workspace.writeTask(input.id, (task, { store, author, record }) => {
    const extra = { result: input.result, state: input.state, ...outcomePatch(workspace, task, input) };
    record(complete(task, requireEvidence(workspace, input.evidence), author, extra, { tree }));
    return receiptOf(store, task.id);
  });
}

export function reopenTask(workspace: Workspace, input: { id: string; reason: string }): Receipt {
  return workspace.writeTask(input.id, (task, { store, author, record }) => {
    record(reopen(task, input.reason, author));
    return receiptOf(store, task.id);
  });
}
