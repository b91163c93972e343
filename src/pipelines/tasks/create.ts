import { compact } from "../../core/collections.ts";
import { randomId } from "../../core/ids.ts";
import { assertEditable, checkedCriteria } from "../../core/rules.ts";
import type { Patch, Task } from "../../core/task.ts";
import type { Transaction, Workspace } from "../workspace/workspace.ts";
import { type FieldInput, patchOf } from "./fields.ts";
import { assertWithinParent, requireFolder } from "./folder.ts";
import { addLink } from "./link.ts";
import { type Receipt, receiptOf } from "./receipt.ts";

export interface CreateInput extends FieldInput {
  title: string;
  dod?: string[] | undefined;
  parent?: string | undefined;
  workspace?: string | undefined;
  blockedBy?: string[] | undefined;
}

/** Records a new pending task and returns its id. A sub-task takes after its parent. */
export function recordNewTask({ store, record }: Transaction, fields: Patch<Task>, parent?: Task): string {
  const id = randomId("T", (candidate) => store.wasIssued(candidate));
  if (parent) assertEditable(parent);
  const inherited = parent && {
    parent: parent.id,
    workstream: parent.workstream,
    client: parent.client,
    workspace: parent.workspace,
  };
  const set = compact({
    kind: "task",
    tier: "durable",
    status: "pending",
    origin: "store",
    ...inherited,
    ...compact(fields),
  });
  record({ type: "created", taskId: id, change: { set: set as Patch<Task> } });
  return id;
}

export function createTask(workspace: Workspace, input: CreateInput): Receipt {
  const fields = patchOf(input, workspace.now());
  if (input.dod?.length) fields.definitionOfDone = checkedCriteria(input.dod);
  if (input.workspace) fields.workspace = requireFolder(workspace, input.workspace);
  const create = (parent: Task | undefined, transaction: Transaction): Receipt => {
    const { store } = transaction;
    if (parent && fields.workspace) assertWithinParent(workspace, fields.workspace, parent);
    const id = recordNewTask(transaction, fields, parent);
    for (const blocker of input.blockedBy ?? [])
      addLink(transaction, store.task(id), "blocked_by", store.task(blocker));
    return receiptOf(store, id);
  };
  return input.parent === undefined
    ? workspace.write((transaction) => create(undefined, transaction))
    : workspace.writeTask(input.parent, create);
}
