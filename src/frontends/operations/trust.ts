import { OUTCOMES } from "../../core/freshness.ts";
import { EVERYONE, operation, SCRIPTS } from "../operation.ts";
import { verifyText } from "../text/tasks.ts";
import { failsIfUnreadable, problemLines, TASK_ID } from "./shared.ts";

export const TRUST = [
  operation({
    name: "verify",
    about: "Re-check a task's evidence, or record your own outcome",
    access: "write",
    callers: EVERYONE,
    input: {
      id: TASK_ID,
      outcome: { type: "string", about: "What you found", choices: OUTCOMES },
      note: { type: "string", about: "How you checked" },
    },
    run: async (workspace, input) => (await import("../../pipelines/tasks/verify.ts")).verifyTask(workspace, input),
    text: verifyText,
    exitCode: ({ found }) => (found === "missing" ? 1 : 0),
  }),
  operation({
    name: "reconcile",
    about: "The daily sweep: import, reap, check evidence, write the drift report and sync diff, snapshot",
    access: "write",
    callers: SCRIPTS,
    input: { dryRun: { type: "boolean", about: "Show what it would do, and write nothing" } },
    async run(workspace, { dryRun }) {
      const { previewReconcile, runReconcile } = await import("../../pipelines/reconcile/reconcile.ts");
      return dryRun ? previewReconcile(workspace) : runReconcile(workspace);
    },
    text: async (report, terminal) => (await import("../text/reconcile.ts")).reconcileText(report, terminal),
    warnings: problemLines,
    exitCode: failsIfUnreadable,
  }),
] as const;
