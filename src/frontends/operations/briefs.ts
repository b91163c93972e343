import { EVERYONE, operation, PEOPLE } from "../operation.ts";
import { TASK_ID } from "./shared.ts";

export const BRIEFS = [
  operation({
    name: "dod",
    about: "Show or set definition of done",
    access: "write",
    callers: EVERYONE,
    input: {
      id: TASK_ID,
      criteria: { type: "strings", about: "New criteria", positional: true },
      add: { type: "boolean", about: "Add to the criteria instead of replacing them", callers: PEOPLE },
    },
    run: async (workspace, input) =>
      (await import("../../pipelines/tasks/criteria.ts")).definitionOfDone(workspace, input),
    text: ({ id, definitionOfDone }) =>
      definitionOfDone.map((criterion, index) => `${index + 1}. ${criterion}`).join("\n") ||
      `${id} has no definition of done. Set one with \`spine dod ${id} "<criterion>" "<another>"\`.`,
  }),
  operation({
    name: "goal-brief",
    about: "Brief an agent on a task",
    access: "read",
    callers: EVERYONE,
    input: { id: TASK_ID },
    run: async (workspace, input) => (await import("../../pipelines/tasks/brief.ts")).goalBrief(workspace, input),
    text: ({ brief }) => brief,
  }),
] as const;
