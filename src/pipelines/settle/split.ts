import { SpineError } from "../../core/errors.ts";
import type { Draft, State } from "../../core/events.ts";
import { randomId } from "../../core/ids.ts";
import { creationOf, lastMention, sourcedStatus } from "../../core/merge/create-task.ts";
import type { Entry } from "../../core/merge/entry.ts";
import { APART_MARK } from "../../core/merge/plan.ts";
import { sourceStatus } from "../../core/merge/source-status.ts";
import { assertEditable, type Moment, reopen } from "../../core/rules.ts";
import { appendRun } from "../../core/store/runs.ts";
import type { Binding, Patch, Task } from "../../core/task.ts";
import type { Survey } from "../drift/survey.ts";
import { type Receipt, receiptOf } from "../tasks/receipt.ts";
import { harvestEvidence } from "../workspace/evidence.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { catchUp, type RunReceipt, taskIdIn, withSurvey } from "./catch-up.ts";
import { addressList, entryAt } from "./place.ts";

interface Split {
  id: string;
  leaving: Entry;
  staying: Entry[];
}

function splitOf(survey: Survey, typedId: string, source: string): Split {
  const id = taskIdIn(survey, typedId);
  const { row, bindings = [] } = survey.state(id);
  assertEditable(row);
  const entries = survey.entriesByTask.get(id) ?? [];
  const leaving = entryAt(survey.workspace, entries, source);
  if (!leaving) {
    const hint = entries.length > 0 ? `Its sources are: ${addressList(entries)}.` : "It is written in no source now.";
    throw new SpineError("not-found", `${id} has no source at ${source}.`, hint);
  }
  if (bindings.length === 1 && bindings[0]?.leads)
    throw new SpineError("only-source", `That is the only source of ${id}.`, "Use `spine create` to add a task.");
  return { id, leaving, staying: entries.filter((entry) => entry !== leaving) };
}

/** The status of what stays. A decision made in the store holds; what the sources gave is worked out again. */
function statusAfter(task: Task, bindings: Binding[], staying: Entry[], gone: Entry, moment: Moment): Draft[] {
  if (task.decidedAt || task.status === "reaped") return [];
  const isProven = staying.some(({ evidence }) => evidence);
  if (task.status === "done" && (isProven ? gone.evidence?.value !== task.evidence : !gone.evidence)) return [];
  const status = isProven ? "done" : sourceStatus(bindings.map(({ claim, seen }) => ({ claim, seen })));
  if (status === task.status && !isProven) return [];
  const set = {
    ...sourcedStatus(task, status, [...staying, { ...gone, evidence: undefined }], moment),
    decidedAt: null,
  };
  const reopened = task.status === "done" && !isProven ? [reopen(task, "Its proof was split off", moment)] : [];
  return [...reopened, { type: "status_changed", taskId: task.id, change: { set } }];
}

function remainderDrafts(state: State<Task>, { leaving, staying }: Split, newId: string, moment: Moment): Draft[] {
  const task = state.row as Task;
  const { surface, key } = leaving.item;
  const gone = state.bindings?.find((binding) => binding.surface === surface && binding.key === key);
  const bindings = state.bindings?.filter((binding) => binding !== gone) ?? [];
  const set: Patch<Task> = {};
  if (task.origin !== "store" && staying.length > 0) set.lastMentioned = lastMention(staying, "") ?? null;
  const heir = gone?.leads ? bindings[0] : undefined;
  if (heir && task.title === gone?.title) Object.assign(set, { title: heir.title, body: heir.seen?.body ?? null });
  const links = gone?.seen?.links?.filter(
    ({ toTask }) => !staying.some((entry) => entry.links?.some((link) => link.toTask === toTask)),
  );
  const change = {
    set,
    drop: { bindings: [{ surface, key }], links: links ?? [] },
    put: { bindings: heir ? [{ ...heir, leads: true }] : [], marks: [{ kind: APART_MARK, key: newId }] },
  };
  const split: Draft = { type: "split", taskId: task.id, note: `One source became ${newId}`, change };
  return [split, ...statusAfter(task, bindings, staying, leaving, moment)];
}

/** Gives one source of a task a task of its own. The item is then bound to that one, so imports agree. */
export function splitTask(
  workspace: Workspace,
  input: { id: string; source: string },
): Promise<Receipt & RunReceipt & { from: Receipt }> {
  return withSurvey(
    workspace,
    (survey) => splitOf(survey, input.id, input.source),
    (split, survey, { store, author }) => {
      const imported = survey.isPending(split.id) ? catchUp(survey) : null;
      const entries = [split.leaving, ...split.staying];
      const items = entries.map(({ item }) => item);
      for (const [index, evidence] of harvestEvidence(workspace, items).entries())
        (entries[index] as Entry).evidence = evidence;
      const id = randomId("T", (taken) => store.wasIssued(taken) || survey.isPending(taken));
      const lead = { ...split.leaving, task: id };
      const drafts = [
        ...remainderDrafts(store.taskState(split.id), split, id, author),
        { ...creationOf(lead, [lead], author), note: `Split from ${split.id}` },
      ];
      const run = appendRun(store, author, "split", { from: split.id, task: id }, drafts);
      return { ...receiptOf(store, id), from: receiptOf(store, split.id), run, imported };
    },
  );
}
