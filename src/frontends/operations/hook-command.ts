import type { HookCommand } from "../hooks/run.ts";
import { operation } from "../operation.ts";

/** For help, completions and the reference. The command line runs these before it loads the catalogue. */
export const hookCommand = <const Name extends HookCommand>(name: Name, about: string) =>
  operation({
    name,
    about,
    access: name === "hook" ? "write" : "read",
    callers: ["cli"],
    input: {},
    ownsOutput: true,
    run: async ({ root, storePath }): Promise<void> =>
      (await import("../hooks/run.ts")).runHook(name, { root, db: storePath }),
    text: () => "",
  });
