import { LINK_TYPES } from "../../core/item.ts";
import { STATUSES } from "../../core/task.ts";
import { EVERYONE, operation, PEOPLE } from "../operation.ts";
import { receiptText } from "../text/tasks.ts";
import { OUTCOME_FIELDS } from "./outcome-fields.ts";
import { STATE, TASK_ID } from "./shared.ts";
import { TASK_FIELDS } from "./task-fields.ts";

const changes = () => import("../../pipelines/tasks/change.ts");

export const TASK_WRITES = [
  operation({
    name: "create",
    about: "Add a task",
    access: "write",
    callers: EVERYONE,
    input: {
      title: { type: "string", about: "What is to be done", required: true, positional: true },
      dod: { type: "strings", about: "A criterion of its definition of done" },
      parent: { type: "string", about: "Make it a sub-task of this task" },
      workspace: {
        type: "string",
        about: "The folder it is confined to; a sub-task's is within its parent's",
        callers: PEOPLE,
      },
      blockedBy: { type: "strings", about: "A task that must finish first" },
      ...TASK_FIELDS,
    },
    run: async (workspace, input) => (await import("../../pipelines/tasks/create.ts")).createTask(workspace, input),
    text: receiptText,
  }),
  operation({
    name: "update",
    about: "Change a task's fields or status; an empty text clears a field",
    access: "write",
    callers: EVERYONE,
    input: {
      id: TASK_ID,
      status: { type: "string", about: "Any but done, which needs evidence", choices: STATUSES },
      reason: { type: "string", about: "Why it is blocked, cancelled or failed" },
      title: { type: "string", about: "New title" },
      state: STATE,
      ...TASK_FIELDS,
      ...OUTCOME_FIELDS,
    },
    run: async (workspace, input) => (await changes()).updateTask(workspace, input),
    text: (receipt, terminal) => receiptText(receipt, terminal) + (receipt.changed ? "" : "\n  Nothing changed."),
  }),
  operation({
    name: "done",
    about: "Complete a task, with evidence",
    access: "write",
    callers: EVERYONE,
    input: {
      id: TASK_ID,
      evidence: {
        type: "string",
        about: 'An existing file, a commit, a URL, or a passing check such as "12/12 passed"',
        required: true,
      },
      result: { type: "string", about: "The final outcome" },
      state: STATE,
      ...OUTCOME_FIELDS,
    },
    run: async (workspace, input) => (await changes()).completeTask(workspace, input),
    text: receiptText,
  }),
  operation({
    name: "reopen",
    about: "Put a closed task back to pending; its proof stays in the log",
    access: "write",
    callers: EVERYONE,
    input: { id: TASK_ID, reason: { type: "string", about: "Why it is not finished", required: true } },
    run: async (workspace, input) => (await changes()).reopenTask(workspace, input),
    text: receiptText,
  }),
  operation({
    name: "link",
    about: "Link two tasks; read it as <from> <type> <to>",
    access: "write",
    callers: EVERYONE,
    input: {
      from: TASK_ID,
      to: { ...TASK_ID, about: "The other task's id" },
      type: { type: "string", about: "Default related; with parent_child, from is the parent", choices: LINK_TYPES },
      remove: { type: "boolean", about: "Remove the link" },
    },
    run: async (workspace, input) => (await import("../../pipelines/tasks/link.ts")).linkTasks(workspace, input),
    text: ({ from, to, type, linked }) => `${linked ? "Linked" : "Unlinked"}: ${from} ${type} ${to}`,
  }),
] as const;
