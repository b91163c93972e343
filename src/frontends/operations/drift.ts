import { place } from "../../core/item.ts";
import { EVERYONE, operation } from "../operation.ts";
import { failsIfUnreadable, problemLines } from "./shared.ts";

export const DRIFT = [
  operation({
    name: "drift",
    about: "Show where the surfaces and the store disagree; changes nothing",
    access: "read",
    callers: EVERYONE,
    input: { check: { type: "boolean", about: "Exit with 2 if there is drift", callers: ["cli"] } },
    run: async (workspace) => (await import("../../pipelines/drift/drift.ts")).findDrift(workspace),
    text: ({ findings }) =>
      findings
        .flatMap(({ kind, task, title, message, locations }) => [
          `${kind} ${task} ${title}`,
          `  ${message}`,
          ...locations.map((at) => `  ${place(at)}  ${at.words}`),
        ])
        .join("\n") || "No drift.",
    warnings: problemLines,
    exitCode: (report, { check }) =>
      check && report.findings.some(({ level }) => level === "drift") ? 2 : failsIfUnreadable(report),
  }),
] as const;
