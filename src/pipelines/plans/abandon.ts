import { SpineError } from "../../core/errors.ts";
import { nonBlank, update } from "../../core/rules.ts";
import { stepsBelow } from "../../core/store/plan-queries.ts";
import { isOpen, type Task } from "../../core/task.ts";
import { dropClaims } from "../sessions/claims.ts";
import { type Receipt, receiptOf } from "../tasks/receipt.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface AbandonInput {
  id: string;
  reason: string;
  /** Hand it back for another agent, rather than give it up. */
  retry?: boolean | undefined;
  state?: Task["state"];
}

/** Gives a task up as failed, which keeps what depends on it waiting. Its steps that nobody began are cancelled. */
export function abandonTask(workspace: Workspace, input: AbandonInput): Receipt & { cancelled: string[] } {
  const reason = nonBlank(input.reason, "reason");
  return workspace.writeTask(input.id, (task, transaction) => {
    const { store, author, record } = transaction;
    if (!isOpen(task.status)) {
      throw new SpineError("not-open", `${task.id} is ${task.status} already.`, "Only open work can be abandoned.");
    }
    const draft = update(task, { status: input.retry ? "pending" : "failed", reason, state: input.state }, author);
    // A new status clears the last reason, so one that is given again must be set again.
    record(draft && { ...draft, type: "abandoned", change: { set: { ...draft.change?.set, reason } } });
    if (task.sessionId) dropClaims(transaction, task.sessionId, task.id);
    const unbegun = input.retry ? [] : stepsBelow(store, task.id).filter(({ status }) => status === "pending");
    for (const { id } of unbegun) {
      record(update(store.task(id), { status: "cancelled", reason: `${task.id} was abandoned.` }, author));
    }
    return { ...receiptOf(store, task.id), cancelled: unbegun.map(({ id }) => id) };
  });
}
