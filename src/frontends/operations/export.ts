import { SpineError } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import { operation, SCRIPTS } from "../operation.ts";
import { CONFIRM } from "./shared.ts";

export const EXPORT = [
  operation({
    name: "export",
    about: "Write the whole store as JSONL, or its tasks as CSV",
    access: "read",
    callers: SCRIPTS,
    input: {
      format: { type: "string", about: "The form; a .csv file picks csv", choices: ["jsonl", "csv"] },
      out: { type: "string", about: "The file (default: stdout)" },
    },
    async run(workspace, { format, out }, caller) {
      if (out !== undefined)
        return (await import("../../pipelines/export/export.ts")).exportToFile(workspace, out, format);
      if (caller === "cli") return (await import("../cli/export.ts")).printExport(workspace, format);
      throw new SpineError("missing-input", 'export needs "out".', "Name the file to write.");
    },
    wasStreamed: ({ file }) => file === null,
    text: ({ format, file, records }) => `Wrote ${plural(records, format === "csv" ? "task" : "record")} to ${file}`,
  }),
  operation({
    name: "load",
    about: "Make the store what a JSONL export holds; over an existing store, after a preview",
    access: "write",
    callers: SCRIPTS,
    input: { file: { type: "string", about: "The export", required: true, positional: true }, confirm: CONFIRM },
    run: async (workspace, { file, confirm }) =>
      (await import("../../pipelines/export/load.ts")).loadExport(workspace, file, confirm),
    text: async (result, terminal) =>
      "events" in result
        ? `Checked and loaded ${plural(result.events, "event")} from ${result.from}.`
        : (await import("../text/safekeeping.ts")).restoreText(result, terminal),
  }),
] as const;
