import { SURFACES } from "../../core/item.ts";
import { STATUSES, TIERS } from "../../core/task.ts";
import { EVERYONE, operation } from "../operation.ts";
import { listText, taskText } from "../text/tasks.ts";
import { PAGE, TASK_ID } from "./shared.ts";

const lists = () => import("../../pipelines/tasks/list.ts");
const ONE_SCREEN = { limit: 100 };

export const TASK_FILTERS = {
  workstream: { type: "string", about: "Only this workstream or client" },
  tier: { type: "string", about: "Only this tier", choices: TIERS },
  surface: { type: "string", about: "Only tasks written on this surface", choices: SURFACES },
  text: { type: "string", about: "Only tasks with all these words" },
} as const;

export const TASK_READS = [
  operation({
    name: "get",
    about: "Show a task with its sources, links and history",
    access: "read",
    callers: EVERYONE,
    input: { id: TASK_ID },
    run: async (workspace, input) => (await import("../../pipelines/tasks/get.ts")).getTask(workspace, input),
    text: taskText,
  }),
  operation({
    name: "list",
    about: "List tasks: the open ones, unless told otherwise",
    access: "read",
    callers: EVERYONE,
    input: {
      status: { type: "strings", about: "Only this status", choices: STATUSES },
      all: { type: "boolean", about: "Closed tasks too" },
      ...TASK_FILTERS,
      ...PAGE,
    },
    textDefaults: ONE_SCREEN,
    run: async (workspace, input) => (await lists()).listMatching(workspace, input),
    text: (list, terminal) =>
      listText(list, terminal, "No tasks match. `spine import` brings yours in, and --all shows closed ones."),
  }),
  operation({
    name: "ready",
    about: "List the pending tasks that nothing blocks",
    access: "read",
    callers: EVERYONE,
    input: { workstream: TASK_FILTERS.workstream, ...PAGE },
    textDefaults: ONE_SCREEN,
    run: async (workspace, input) => (await lists()).listReady(workspace, input),
    text: (list, terminal) => listText(list, terminal, "Nothing is ready. `spine list` shows all open tasks."),
  }),
] as const;
