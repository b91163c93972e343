import { plural } from "../../core/text.ts";
import { operation } from "../operation.ts";

const SHOWN_DIFFERENCES = 40;

export const AUTOMATION = [
  operation({
    name: "watch",
    about: "Import again whenever a source changes",
    access: "write",
    callers: ["cli"],
    input: { interval: { type: "number", about: "Seconds between looks at the sources (default 1)" } },
    run: async (workspace, { interval = 1 }) =>
      (await import("../cli/watch.ts")).watchUntilInterrupted(workspace, interval),
    text: ({ runs }) => `Stopped after ${plural(runs.length, "import")}.`,
  }),
  operation({
    name: "check",
    about: "Compare a folder's import plan and findings with its golden file",
    access: "read",
    callers: ["cli"],
    input: {
      fixture: { type: "string", about: "The folder", required: true, positional: true },
      update: { type: "boolean", about: "Write the golden file" },
      now: { type: "string", about: "The fixed time, which the golden file then keeps" },
    },
    run: async ({ cwd }, input) => (await import("../../pipelines/check.ts")).checkFixture(cwd, input),
    text({ golden, updated, differences }, terminal) {
      if (updated) return `Wrote ${golden}: ${plural(differences.length, "line")} changed.`;
      if (differences.length === 0) return `Matches ${golden}.`;
      const lines = differences
        .slice(0, SHOWN_DIFFERENCES)
        .map(
          ({ section, change, value }) =>
            `${change === "missing" ? terminal.paint("red", "-") : terminal.paint("green", "+")} ${section} ${JSON.stringify(value)}`,
        );
      return [
        ...lines,
        "",
        `${plural(differences.length, "difference")} from ${golden}. If they are meant, run again with --update.`,
      ].join("\n");
    },
    exitCode: ({ updated, differences }) => (!updated && differences.length > 0 ? 2 : 0),
  }),
] as const;
