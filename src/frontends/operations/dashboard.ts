import { STATUSES } from "../../core/task.ts";
import { operation } from "../operation.ts";
import { PAGE } from "./shared.ts";
import { TASK_FILTERS } from "./task-reads.ts";

const overviews = () => import("../../pipelines/dashboard/overview.ts");

/** Reads that only the page makes, so they have no form for a terminal. */
const FOR_THE_PAGE = { access: "read", callers: ["web"], input: {}, text: () => "" } as const;

export const DASHBOARD = [
  operation({
    name: "serve",
    about: "Start the dashboard on this machine and print its URL",
    access: "write",
    callers: ["cli"],
    input: { port: { type: "integer", about: "Default: 7746, or any free port if that is taken" } },
    ownsOutput: true,
    run: async (workspace, { port }): Promise<void> =>
      (await import("../web/server/serve.ts")).serveUntilInterrupted(workspace, port),
    text: () => "",
  }),
  operation({
    ...FOR_THE_PAGE,
    name: "revision",
    about: "Name the store's present state, to notice a change",
    run: async (workspace) => (await overviews()).revisionOf(workspace),
  }),
  operation({
    ...FOR_THE_PAGE,
    name: "overview",
    about: "Count tasks by status, and list the latest sweeps, runs and snapshot",
    run: async (workspace) => (await overviews()).overviewOf(workspace),
  }),
  operation({
    ...FOR_THE_PAGE,
    name: "suggestions",
    about: "List the workstreams and workspaces in use",
    run: async (workspace) => (await overviews()).filterSuggestions(workspace),
  }),
  operation({
    ...FOR_THE_PAGE,
    name: "inspection",
    about: "Read the sources once, for their migration state, drift and cron health",
    input: { limit: { type: "integer", about: "At most this many findings of each kind" } },
    run: async (workspace, { limit }) =>
      (await import("../../pipelines/dashboard/inspection.ts")).inspect(workspace, limit),
  }),
  operation({
    ...FOR_THE_PAGE,
    name: "browse",
    about: "Search open and closed tasks, with sub-tasks nested",
    input: {
      text: TASK_FILTERS.text,
      workstream: TASK_FILTERS.workstream,
      tier: TASK_FILTERS.tier,
      workspace: { type: "string", about: "Only this folder" },
      status: { type: "strings", about: "Only this status", choices: STATUSES },
      since: { type: "string", about: "First day, YYYY-MM-DD" },
      until: { type: "string", about: "Last day, YYYY-MM-DD" },
      parent: { type: "string", about: "Only the sub-tasks of this task" },
      ...PAGE,
    },
    run: async (workspace, input) =>
      (await import("../../pipelines/dashboard/browse.ts")).browseTasks(workspace, input),
  }),
] as const;
