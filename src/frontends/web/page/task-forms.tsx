import type { VNode } from "preact";
import { TIERS, type Tier } from "../../../core/task.ts";
import type { TaskDetail } from "../../../pipelines/tasks/get.ts";
import { Words } from "../shared/parts.tsx";
import { go, taskAddress } from "./address.tsx";
import type { Writer } from "./api.ts";
import { EvidenceField, Field, type Filled, FormDialog } from "./form.tsx";

/** A new task, or with `task` a sub-task of it. */
export function CreateForm({ task: parent }: { task?: TaskDetail }): VNode {
  const create = async ({ title = "", dod = "", tier, ...fields }: Filled, write: Writer["write"]) => {
    const criteria = dod.split(/\r?\n/).filter((line) => line.trim());
    const input = { ...fields, title, dod: criteria, tier: tier as Tier, parent: parent?.id };
    const created = await write("create", input, ({ id }) => `Created ${id}.`);
    if (created && !parent) go(taskAddress(created.id));
    return created;
  };
  return (
    <FormDialog title={parent ? "New sub-task" : "New task"} task={parent} submit="Create" onSubmit={create}>
      <Field label="Title" name="title" />
      <Field label="Description" name="body" type="lines" />
      <Field label="Definition of done" name="dod" type="lines" hint="One criterion a line" />
      <div class="sides">
        <Field label="Workstream" name="workstream" hint={parent ? "The parent's" : ""} />
        <Field label="Workspace" name="workspace" hint={parent ? "The parent's folder" : "A folder to confine it to"} />
        <Field label="Due" name="due" type="date" />
        <label class="field">
          <span class="soft">Tier</span>
          <select name="tier">
            {TIERS.map((tier) => (
              <option key={tier}>{tier}</option>
            ))}
          </select>
        </label>
      </div>
    </FormDialog>
  );
}

export function CompleteForm({ task }: { task: TaskDetail }): VNode {
  const { id } = task;
  const isMet = new Set(task.criteriaResults?.flatMap(({ criterion, met }) => (met ? criterion : [])));
  const unmet = (task.definitionOfDone ?? []).filter((criterion) => !isMet.has(criterion));
  const complete = ({ evidence = "", result, ...ticked }: Filled, write: Writer["write"]) => {
    const met = Object.values(ticked) as string[];
    return write("done", { id, evidence, result, met: met.length > 0 ? met : undefined }, () => `${id} is done.`);
  };
  return (
    <FormDialog title="Complete with evidence" task={task} submit="Complete" onSubmit={complete}>
      <EvidenceField />
      {unmet.length > 0 && (
        <div class="field">
          <span class="soft">Criteria that it meets</span>
          {unmet.map((criterion) => (
            <label key={criterion}>
              <input type="checkbox" name={`met ${criterion}`} value={criterion} /> <Words>{criterion}</Words>
            </label>
          ))}
        </div>
      )}
      <Field label="Result" name="result" type="lines" hint="Optional" />
    </FormDialog>
  );
}

export function ReopenForm({ task }: { task: TaskDetail }): VNode {
  const reopen = ({ reason = "" }: Filled, write: Writer["write"]) =>
    write("reopen", { id: task.id, reason }, () => `Reopened ${task.id}.`);
  return (
    <FormDialog title="Reopen" task={task} submit="Reopen" onSubmit={reopen}>
      <Field label="Reason" name="reason" hint="Why it is not finished" />
    </FormDialog>
  );
}
