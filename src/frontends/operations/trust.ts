import { VERIFICATION_OUTCOMES } from "../../core/freshness.ts";
import { EVERYONE, operation, SCRIPTS } from "../operation.ts";
import { verifyText } from "../text/tasks.ts";
import { BULK } from "./bulk.ts";
import { EXPORT } from "./export.ts";
import { failsIfUnreadable, problemLines, TASK_ID } from "./shared.ts";

export const TRUST = [
  operation({
    name: "verify",
    about: "Re-check a task's evidence, or record your own outcome",
    access: "write",
    callers: EVERYONE,
    input: {
      id: TASK_ID,
      outcome: { type: "string", about: "What you found", choices: VERIFICATION_OUTCOMES },
      note: { type: "string", about: "How you checked" },
    },
    run: async (workspace, input) => (await import("../../pipelines/tasks/verify.ts")).verifyTask(workspace, input),
    text: verifyText,
    exitCode: ({ found }) => (found === "missing" ? 1 : 0),
  }),
  operation({
    name: "reconcile",
    about: "The daily sweep: import, check evidence, report drift, snapshot",
    access: "write",
    callers: SCRIPTS,
    input: { dryRun: { type: "boolean", about: "Show what it would do, and write nothing" } },
    async run(workspace, { dryRun }) {
      const { previewReconcile, runReconcile } = await import("../../pipelines/reconcile/reconcile.ts");
      return dryRun ? previewReconcile(workspace) : runReconcile(workspace);
    },
    text: async (report, terminal) => (await import("../text/reconcile.ts")).reconcileText(report, terminal),
    warnings: (report) =>
      problemLines(report).concat(report.logDamage ? `error: the store is damaged. ${report.logDamage}` : []),
    exitCode: (report) => (report.logDamage ? 1 : failsIfUnreadable(report)),
  }),
  operation({
    name: "schedule",
    about: "Show or --install the entry that runs reconcile every day",
    access: "write",
    callers: ["cli"],
    input: {
      as: {
        type: "string",
        about: "The scheduler (default: job where there is a cron/jobs folder, else the system's)",
        choices: ["job", "cron", "windows"],
      },
      time: { type: "string", about: "HH:MM on this machine's clock (default 05:00)" },
      install: { type: "boolean", about: "Add the entry, or replace this workspace's" },
      remove: { type: "boolean", about: "Take this workspace's entry out, whichever scheduler has it" },
    },
    run: async (workspace, input) =>
      (await import("../../pipelines/schedule/schedule.ts")).schedule(workspace, input, process.argv[1] as string),
    text({ action, changed, entry, place, time }) {
      if (action === "printed") return entry as string;
      if (action === "removed")
        return changed ? `Removed the daily reconcile: ${place}.` : `No daily reconcile to remove: ${place}.`;
      return `${changed ? "Scheduled" : "Already scheduled"} for ${time} every day, in ${place}.`;
    },
    verbatim: ({ action }) => action === "printed",
    warnings: ({ action, place }) =>
      action === "printed" ? [`Not installed. Add --install to put this in ${place}.`] : [],
  }),
  ...BULK,
  ...EXPORT,
] as const;
