import { removeTasks, resumeRemoval } from "../../pipelines/removal/remove.ts";
import { type Operation, operation } from "../operation.ts";
import { CONFIRM } from "../operations/shared.ts";
import { requireTerminal, setUp, signIn } from "./prompts.ts";
import { cleanupText, removalText } from "./text.ts";

const OPERATIONS = [
  operation({
    name: "setup",
    about: "Choose the codeword and link an authenticator app",
    access: "write",
    callers: ["cli"],
    input: {},
    run: setUp,
    text: () => "Set up. `spine-admin remove <id>` previews a removal.",
  }),
  operation({
    name: "remove",
    about: "Erase tasks' text for good, after a preview",
    access: "write",
    callers: ["cli"],
    input: {
      ids: { type: "strings", about: "The tasks' ids", required: true, positional: true },
      quotes: {
        type: "string",
        about: "Which shared words other tasks lose (default distinctive)",
        choices: ["distinctive", "all", "none"],
      },
      confirm: CONFIRM,
    },
    run: async (workspace, { ids, ...options }) => {
      const result = await removeTasks(workspace, ids, { ...options, authorise: () => signIn(workspace) });
      // What was just erased is not printed again.
      const untitled = (tasks: typeof result.tasks): typeof tasks => tasks.map((task) => ({ ...task, title: "" }));
      return result.applied ? { ...result, tasks: untitled(result.tasks), quoting: untitled(result.quoting) } : result;
    },
    text: removalText,
    exitCode: ({ applied, finished }) => (applied && !finished ? 1 : 0),
  }),
  operation({
    name: "resume",
    about: "Finish a removal that was cut short, and list where the text still is",
    access: "write",
    callers: ["cli"],
    input: {},
    run: (workspace) => resumeRemoval(workspace, { authorise: () => signIn(workspace) }),
    text: cleanupText,
    exitCode: ({ finished }) => (finished ? 0 : 1),
  }),
] as unknown as Operation[];

/** These are in no catalogue, so no other front end can offer them. */
export const ADMIN: Operation[] = OPERATIONS.map((declared) => ({
  ...declared,
  run: (...given) => {
    requireTerminal();
    return declared.run(...given);
  },
}));
