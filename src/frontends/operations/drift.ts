import { FINDING_KINDS } from "../../core/finding.ts";
import { EVERYONE, operation } from "../operation.ts";
import { SETTLING } from "./settling.ts";
import { failsIfUnreadable, PAGE, problemLines, VERBOSE } from "./shared.ts";

export const DRIFT = [
  operation({
    name: "drift",
    about: "Show where surfaces and the store disagree; changes nothing",
    access: "read",
    callers: EVERYONE,
    input: {
      kind: { type: "strings", about: "Only this kind of finding", choices: FINDING_KINDS },
      check: { type: "boolean", about: "Exit with 2 if there is drift", callers: ["cli"] },
      verbose: VERBOSE,
      ...PAGE,
    },
    run: async (workspace, input) => (await import("../../pipelines/drift/drift.ts")).findDrift(workspace, input),
    text: async (report, terminal, input) => (await import("../text/drift.ts")).driftText(report, terminal, input),
    report: async (report, format, { kind }) => (await import("../reports.ts")).driftDocument(report, format, kind),
    warnings: problemLines,
    exitCode: (report, { check }) => (check && report.drift > 0 ? 2 : failsIfUnreadable(report)),
  }),
  ...SETTLING,
] as const;
