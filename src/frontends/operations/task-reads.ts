import { SURFACES } from "../../core/item.ts";
import { STATUSES, TIERS } from "../../core/task.ts";
import { EVERYONE, operation, PEOPLE } from "../operation.ts";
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
    input: {
      id: TASK_ID,
      at: { type: "string", about: "As it stood at this time, or at the end of this day", callers: PEOPLE },
    },
    run: async (workspace, { id, at }) =>
      at === undefined
        ? (await import("../../pipelines/tasks/get.ts")).getTask(workspace, { id })
        : (await import("../../pipelines/tasks/get-at.ts")).getTaskAt(workspace, id, at),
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
  operation({
    name: "log",
    about: "List the events of the store or of one task, newest first",
    access: "read",
    callers: PEOPLE,
    input: {
      id: { type: "string", about: "Only this task", positional: true },
      run: { type: "string", about: "Only this run" },
      type: { type: "string", about: "Only this type of event, such as completed" },
      by: { type: "string", about: "Only this actor" },
      since: { type: "string", about: "From this day or time" },
      until: { type: "string", about: "Up to this day or time" },
      ...PAGE,
    },
    textDefaults: { limit: 50 },
    run: async (workspace, input) => (await import("../../pipelines/tasks/log.ts")).readLog(workspace, input),
    text: async (log, terminal) => (await import("../text/log.ts")).logText(log, terminal),
  }),
] as const;
