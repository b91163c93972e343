import { SpineError } from "../../core/errors.ts";
import type { Draft } from "../../core/events.ts";
import type { Evidence } from "../../core/evidence.ts";
import type { Finding, Resolution } from "../../core/finding.ts";
import { APART_MARK } from "../../core/merge/plan.ts";
import { assertEditable, complete, decidedStatus, type Moment, reopen } from "../../core/rules.ts";
import type { Store } from "../../core/store/store.ts";
import { isOpen, type Mark, STATUSES, type Status, type Task } from "../../core/task.ts";
import { completionRefusal } from "../../core/workflow/gates.ts";
import { dismissalOf } from "../drift/dismissals.ts";
import { planFor } from "../import/import.ts";
import type { SourceReading } from "../import/read-sources.ts";
import { WRITABLE_SURFACES } from "../sync/wanted.ts";
import { requireEvidence } from "../workspace/evidence.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { mergeDrafts } from "./merge.ts";

export interface Choice {
  action: Resolution;
  evidence?: string | undefined;
  reason?: string | undefined;
}

export const settlesConflict = (action: Resolution): boolean => action === "keep_store" || action === "take_source";

/** Whether a source that sync writes is likely to be behind the store afterwards. */
export function needsSync({ kind, locations }: Finding, action: Resolution): boolean {
  if (action === "dismiss" || action === "apart" || action === "take_source" || kind === "vanished") return false;
  if (action === "open" && locations.every(({ claim }) => claim !== "done")) return false;
  return locations.some(({ surface }) => WRITABLE_SURFACES.includes(surface));
}

/** The evidence that comes with a choice, through the gate. */
export function givenEvidence(workspace: Workspace, { action, evidence }: Choice): Evidence | undefined {
  if (evidence === undefined) return undefined;
  if (action === "done") return requireEvidence(workspace, evidence);
  throw new SpineError("bad-input", `The action ${action} takes no evidence.`, "Use the action done, or leave it out.");
}

/** Refuses a choice that cannot settle this finding. It needs no store. */
export function assertSettles({ id, kind, actions, offered, fix }: Finding, { action, evidence }: Choice): void {
  if (!actions.includes(action)) {
    const hint = actions.length > 0 ? `Use one of: ${actions.join(", ")}.` : `Run \`${fix}\`.`;
    throw new SpineError("bad-action", `${action} does not settle ${id}, which is ${kind}.`, hint);
  }
  if (action === "done" && evidence === undefined && !offered) {
    const hint = "Give it with --evidence, or use the action reported_done.";
    throw new SpineError("needs-evidence", `No evidence was found for ${id}.`, hint);
  }
}

function remember(type: string, taskId: string, mark: Mark, note: string | undefined): Draft {
  return { type, taskId, note, from: mark.key, change: { put: { marks: [mark] } } };
}

/** A status decided in the store, even if it is the one that the task has: sync carries decisions only. */
function decide(task: Task, status: Status, note: string, moment: Moment): Draft[] {
  assertEditable(task);
  const refusal = status === "reported_done" && !task.status.endsWith("done") && completionRefusal(task);
  if (refusal) throw refusal;
  const reopened =
    task.status === "done" || (isOpen(status) && !isOpen(task.status)) ? [reopen(task, note, moment)] : [];
  if (reopened.length > 0 && status === "pending") return reopened;
  const set = { ...decidedStatus(task, status, moment), ...(status === "cancelled" && { reason: note }) };
  if (status === task.status) delete set.reason;
  return [
    ...reopened,
    { type: status === task.status ? "confirmed" : "status_changed", taskId: task.id, note, change: { set } },
  ];
}

function prove(task: Task, evidence: Evidence, moment: Moment): Draft {
  if (task.status !== "done") return complete(task, evidence, moment);
  const set = { evidence: evidence.value, evidenceKind: evidence.kind };
  return { type: "evidence_replaced", taskId: task.id, evidence: evidence.value, change: { set } };
}

function draftsFor(
  store: Store,
  finding: Finding,
  choice: Choice,
  given: Evidence | undefined,
  moment: Moment,
): Draft[] {
  const { action, reason } = choice;
  const task = store.task(finding.task);
  const note = reason?.trim() || `Settled as ${finding.kind}`;
  const dismissal = (facts: Parameters<typeof dismissalOf>[0]): Draft =>
    remember("dismissed", task.id, dismissalOf(facts), reason);
  switch (action) {
    case "done":
      return [prove(task, given ?? (finding.offered as Evidence), moment)];
    case "reported_done": {
      // Whoever chooses this knows that there is no proof, and need not be told.
      const known = dismissal({ kind: "unproven-done", title: task.title, status: action });
      return [...decide(task, action, note, moment), known];
    }
    case "cancel":
      return decide(task, "cancelled", note, moment);
    case "open": {
      const drafts = decide(task, isOpen(task.status) ? task.status : "pending", note, moment);
      return finding.kind === "vanished" || finding.kind === "likely-done" ? [...drafts, dismissal(finding)] : drafts;
    }
    case "merge":
      return mergeDrafts(store, finding.other?.task as string, task.id, moment);
    case "apart":
      return [remember("kept_apart", task.id, { kind: APART_MARK, key: finding.other?.task as string }, reason)];
    default:
      return [dismissal(finding)];
  }
}

/** What taking a source's status needs beyond the import, which never reopens `done` and never passes a gate. */
function takenStatus(task: Task, { fields }: Finding, moment: Moment): Draft[] {
  const status = STATUSES.find((known) => fields?.some(({ field, source }) => field === "status" && source === known));
  const refusal = status?.endsWith("done") ? completionRefusal(task) : undefined;
  if (refusal) throw refusal;
  return status && task.status === "done" ? decide(task, status, "The source's status was taken", moment) : [];
}

/** The events that settle `findings`, whose tasks must be in the store. Only conflicts need `readings`. */
export function settlingDrafts(
  workspace: Workspace,
  store: Store,
  readings: SourceReading[],
  findings: Finding[],
  choice: Choice,
): Draft[] {
  const moment = workspace.author();
  if (!settlesConflict(choice.action)) {
    const given = givenEvidence(workspace, choice);
    return findings.flatMap((finding) => draftsFor(store, finding, choice, given, moment));
  }
  const side = choice.action === "keep_store" ? "store" : "source";
  const ids = new Set<string | undefined>(findings.map(({ task }) => task));
  const { drafts } = planFor(workspace, store, readings, { settled: (id) => (ids.has(id) ? side : undefined) });
  const taken = side === "source" ? findings.flatMap((one) => takenStatus(store.task(one.task), one, moment)) : [];
  return [...drafts.filter(({ taskId }) => ids.has(taskId)), ...taken];
}
