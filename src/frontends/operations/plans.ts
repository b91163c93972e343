import { EVERYONE, operation, SCRIPTS } from "../operation.ts";
import { WORKER_NAMES, WORKERS } from "./sessions.ts";
import { PAGE, STATE, TASK_ID } from "./shared.ts";
import { TASK_FIELDS } from "./task-fields.ts";
import { TASK_FILTERS } from "./task-reads.ts";

const texts = () => import("../text/plans.ts");

export const PLANS = [
  operation({
    name: "plan create",
    about: "Add a task with a tree of steps",
    access: "write",
    callers: WORKERS,
    input: {
      title: { type: "string", about: "The plan's goal", required: true, positional: true },
      titles: { type: "strings", about: "Its steps, where they are a flat list", positional: true, callers: SCRIPTS },
      steps: {
        type: "object",
        about: 'By address: {"1":"Title","1.1":"…","2":{"title":"…","body":"…","dod":["…"],"after":["1"]}}',
      },
      inOrder: { type: "boolean", about: "Each step waits for the one before" },
      body: TASK_FIELDS.body,
      workstream: TASK_FIELDS.workstream,
    },
    run: async (workspace, input) => (await import("../../pipelines/plans/create.ts")).createPlan(workspace, input),
    text: async (receipt, terminal) => (await texts()).createdPlanText(receipt, terminal),
  }),
  operation({
    name: "plan show",
    about: "Show a plan's steps, with their addresses and results",
    access: "read",
    callers: EVERYONE,
    input: { id: { type: "string", about: "The plan (default: the only open one)", positional: true }, ...PAGE },
    textDefaults: { limit: 200 },
    run: async (workspace, input) => (await import("../../pipelines/plans/show.ts")).showPlan(workspace, input),
    text: async (plan, terminal) => (await texts()).planText(plan, terminal),
  }),
  operation({
    name: "next",
    about: "Take the next ready task, with what earlier ones handed on; no other agent gets it",
    access: "write",
    callers: WORKERS,
    input: {
      plan: { type: "string", about: "Only from this plan", positional: true },
      workstream: TASK_FILTERS.workstream,
      ...WORKER_NAMES,
    },
    run: async (workspace, input) => (await import("../../pipelines/plans/next.ts")).takeNext(workspace, input),
    text: async (taken, terminal) => (await texts()).takenText(taken, terminal),
  }),
  operation({
    name: "abandon",
    about: "Give a task up as failed, with a reason that later tasks read",
    access: "write",
    callers: EVERYONE,
    input: {
      id: TASK_ID,
      reason: { type: "string", about: "What was tried, and why it failed", required: true },
      retry: { type: "boolean", about: "Put it back to pending instead" },
      state: STATE,
    },
    run: async (workspace, input) => (await import("../../pipelines/plans/abandon.ts")).abandonTask(workspace, input),
    text: async (receipt, terminal) => (await texts()).abandonedText(receipt, terminal),
  }),
] as const;
