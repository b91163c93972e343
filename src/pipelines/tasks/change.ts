import { complete, reopen, update } from "../../core/rules.ts";
import type { Status } from "../../core/task.ts";
import { requireEvidence } from "../workspace/evidence.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type FieldInput, patchOf } from "./fields.ts";
import { type Receipt, receiptOf } from "./receipt.ts";

export interface UpdateInput extends FieldInput {
  id: string;
  status?: Status | undefined;
  reason?: string | undefined;
}

export function updateTask(workspace: Workspace, input: UpdateInput): Receipt & { changed: boolean } {
  return workspace.writeTask(input.id, (task, { store, author, record }) => {
    const patch = {
      ...patchOf(input, workspace.now(), task),
      status: input.status,
      reason: input.reason?.trim() || undefined,
    };
    const draft = update(task, patch, author);
    record(draft);
    return { ...receiptOf(store, task.id), changed: draft !== undefined };
  });
}

export interface CompleteInput {
  id: string;
  evidence: string;
  result?: string | undefined;
}

export function completeTask(workspace: Workspace, input: CompleteInput): Receipt {
  return workspace.writeTask(input.id, (task, { store, author, record }) => {
    record(complete(task, requireEvidence(workspace, input.evidence), author, { result: input.result }));
    return receiptOf(store, task.id);
  });
}

export function reopenTask(workspace: Workspace, input: { id: string; reason: string }): Receipt {
  return workspace.writeTask(input.id, (task, { store, author, record }) => {
    record(reopen(task, input.reason, author));
    return receiptOf(store, task.id);
  });
}
