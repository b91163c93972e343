import { CLOSED_STATUSES } from "../../core/task.ts";
import { EVERYONE, operation, PEOPLE } from "../operation.ts";
import { PAGE } from "./shared.ts";

export const HISTORY = [
  operation({
    name: "history",
    about: "Search closed tasks",
    access: "read",
    callers: EVERYONE,
    input: {
      text: { type: "string", about: "Words to find", positional: true },
      workspace: { type: "string", about: "Only this folder, workstream or client", callers: PEOPLE },
      status: { type: "strings", about: "Only this status", choices: CLOSED_STATUSES, callers: PEOPLE },
      since: { type: "string", about: "First day, YYYY-MM-DD" },
      until: { type: "string", about: "Last day, YYYY-MM-DD", callers: PEOPLE },
      parent: { type: "string", about: "Only the sub-tasks of this task", callers: PEOPLE },
      limit: { ...PAGE.limit, about: "At most this many top-level entries (default 20)" },
      offset: PAGE.offset,
    },
    run: async (workspace, input) =>
      (await import("../../pipelines/history/history.ts")).searchHistory(workspace, input),
    text: async (history, terminal) => (await import("../text/history.ts")).historyText(history, terminal),
  }),
] as const;
