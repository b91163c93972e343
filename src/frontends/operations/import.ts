import { SURFACES } from "../../core/item.ts";
import { operation, SCRIPTS } from "../operation.ts";
import { failsIfUnreadable, problemLines, VERBOSE } from "./shared.ts";

export const IMPORT = [
  operation({
    name: "import",
    about: "Bring every surface's tasks into the store; changes no source",
    access: "write",
    callers: SCRIPTS,
    input: {
      dryRun: { type: "boolean", about: "Show the plan and write nothing" },
      surface: { type: "strings", about: "Read only this surface", choices: SURFACES },
      verbose: VERBOSE,
    },
    async run(workspace, { dryRun, surface }) {
      const { previewImport, runImport } = await import("../../pipelines/import/import.ts");
      return (dryRun ? previewImport : runImport)(workspace, { surfaces: surface });
    },
    text: async (report, terminal, { verbose = false }) =>
      (await import("../text/import.ts")).importText(report, terminal, verbose),
    report: async (report, format) => (await import("../reports.ts")).importDocument(report, format),
    warnings: problemLines,
    exitCode: failsIfUnreadable,
  }),
] as const;
