import type { VNode } from "preact";
import type { TaskSummary } from "../../../core/store/task-queries.ts";
import { TIERS, type Tier } from "../../../core/task.ts";
import { go, taskAddress } from "./address.tsx";
import { useWriter } from "./api.ts";
import { EvidenceField, Field, FormDialog } from "./controls.tsx";

export interface TaskFormProps {
  task: TaskSummary;
  onClose(): void;
}

/** A new task, or with `task` a sub-task of it. */
export function CreateForm({ task: parent, onClose }: Partial<TaskFormProps> & Pick<TaskFormProps, "onClose">): VNode {
  const writer = useWriter();
  const create = async ({ title = "", dod = "", tier, ...fields }: Partial<Record<string, string>>) => {
    const criteria = dod.split(/\r?\n/).filter((line) => line.trim());
    const input = { ...fields, title, dod: criteria, tier: tier as Tier, parent: parent?.id };
    const created = await writer.write("create", input, ({ id }) => `Created ${id}.`);
    if (created && !parent) go(taskAddress(created.id));
    return created;
  };
  return (
    <FormDialog
      title={parent ? "New sub-task" : "New task"}
      about={parent && `Under ${parent.title}`}
      submit="Create"
      writer={writer}
      onSubmit={create}
      onClose={onClose}
    >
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

export function CompleteForm({ task: { id, title }, onClose }: TaskFormProps): VNode {
  const writer = useWriter();
  const complete = ({ evidence = "", result }: Partial<Record<string, string>>) =>
    writer.write("done", { id, evidence, result }, () => `${id} is done.`);
  return (
    <FormDialog
      title="Complete with evidence"
      about={title}
      submit="Complete"
      writer={writer}
      onSubmit={complete}
      onClose={onClose}
    >
      <EvidenceField />
      <Field label="Result" name="result" type="lines" hint="Optional" />
    </FormDialog>
  );
}

export function ReopenForm({ task: { id, title }, onClose }: TaskFormProps): VNode {
  const writer = useWriter();
  const reopen = ({ reason = "" }: Partial<Record<string, string>>) =>
    writer.write("reopen", { id, reason }, () => `Reopened ${id}.`);
  return (
    <FormDialog title="Reopen" about={title} submit="Reopen" writer={writer} onSubmit={reopen} onClose={onClose}>
      <Field label="Reason" name="reason" hint="Why it is not finished" />
    </FormDialog>
  );
}
