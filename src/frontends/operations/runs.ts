import { latestRuns } from "../../core/store/runs.ts";
import { operation, PEOPLE, SCRIPTS } from "../operation.ts";
import { PAGE } from "./shared.ts";

const texts = () => import("../text/runs.ts");

export const RUNS = [
  operation({
    name: "runs",
    about: "List imports, syncs and other runs, newest first",
    access: "read",
    callers: PEOPLE,
    input: { limit: PAGE.limit },
    textDefaults: { limit: 20 },
    run: async (workspace, { limit = -1 }) => ({ runs: latestRuns(workspace.reader(), limit) }),
    text: async ({ runs }, terminal) => (await texts()).runsText(runs, terminal),
  }),
  operation({
    name: "undo",
    about: "Take back what a run wrote, except what has changed since",
    access: "write",
    callers: SCRIPTS,
    input: { run: { type: "string", about: "The run's id, from `spine runs`", required: true, positional: true } },
    run: async (workspace, { run }) => (await import("../../pipelines/undo.ts")).undoRun(workspace, run),
    text: async (result, terminal) => (await texts()).undoText(result, terminal),
  }),
] as const;
