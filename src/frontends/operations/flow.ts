import { EVERYONE, operation, PEOPLE, SCRIPTS } from "../operation.ts";
import { hookCommand } from "./hook-command.ts";
import { OUTCOME_FIELDS } from "./outcome-fields.ts";
import { TASK_ID } from "./shared.ts";

const steps = () => import("../../pipelines/workflow/steps.ts");
const texts = () => import("../text/workflow.ts");
/** Only a typed command runs a program or changes a repository. */
const TYPED = ["cli"] as const;
const ISSUE = { type: "string", about: "The issue to close at the end: a number or a URL", callers: PEOPLE } as const;
const BASE = {
  type: "string",
  about: "The branch to merge into (default: the one checked out)",
  callers: PEOPLE,
} as const;

export const FLOW = [
  operation({
    name: "flow start",
    about: "Begin the gated workflow",
    access: "write",
    callers: EVERYONE,
    input: {
      id: TASK_ID,
      issue: ISSUE,
      base: BASE,
    },
    run: async (workspace, input) => (await steps()).startFlow(workspace, input),
    text: async (receipt, terminal) => (await texts()).stepText(receipt, terminal),
  }),
  operation({
    name: "flow advance",
    about: "Go to the next step",
    access: "write",
    callers: EVERYONE,
    input: {
      id: TASK_ID,
      summary: { type: "string", about: "What this step found or did", required: true },
      base: BASE,
      carryChanges: { type: "boolean", about: "Take uncommitted changes onto the new branch", callers: TYPED },
    },
    run: async (workspace, input, caller) => (await steps()).advanceFlow(workspace, input, caller === "cli"),
    text: async (receipt, terminal) => (await texts()).stepText(receipt, terminal),
  }),
  operation({
    name: "flow back",
    about: "Return to an earlier step",
    access: "write",
    callers: EVERYONE,
    input: {
      id: TASK_ID,
      to: {
        type: "string",
        about: "Default investigation",
        choices: ["investigation", "implementation", "code-review", "documentation"],
      },
      reason: { type: "string", about: "Why, for the log", callers: PEOPLE },
    },
    run: async (workspace, input) => (await steps()).returnFlow(workspace, input),
    text: async (receipt, terminal) => (await texts()).stepText(receipt, terminal),
  }),
  operation({
    name: "flow review",
    about: "Run the configured reviewers, and record their verdicts",
    access: "write",
    callers: TYPED,
    input: { id: TASK_ID },
    run: async (workspace, input) => (await import("../../pipelines/workflow/review.ts")).runReview(workspace, input),
    text: async (report, terminal) => (await texts()).reviewText(report, terminal),
    exitCode: ({ gateStatus }) => (gateStatus === "passed" ? 0 : 1),
  }),
  operation({
    name: "flow verdict",
    about: "Record a review",
    access: "write",
    callers: EVERYONE,
    input: {
      id: TASK_ID,
      lines: {
        type: "strings",
        about: "Findings, SPEC_REVIEW: PASSED|FAILED, QUALITY_REVIEW: PASSED|FAILED",
        required: true,
        positional: true,
      },
    },
    run: async (workspace, input, caller) =>
      (await import("../../pipelines/workflow/verdict.ts")).recordVerdict(
        workspace,
        input,
        caller === "mcp" ? "agent" : "person",
      ),
    text: async (report, terminal) => (await texts()).reviewText(report, terminal),
  }),
  operation({
    name: "flow finish",
    about: "Commit the work, hand it over and close the task; previews unless --apply",
    access: "write",
    callers: TYPED,
    input: {
      id: TASK_ID,
      how: {
        type: "string",
        about: "Squash-merge it, open a pull or merge request, keep the branch, or discard it",
        choices: ["merge", "pr", "keep", "discard"],
        required: true,
        positional: true,
      },
      apply: { type: "boolean", about: "Carry out what the preview shows" },
      push: { type: "boolean", about: "With merge or keep: also push the result" },
      issue: { ...ISSUE, about: 'The issue to close, in place of the linked one; "" closes none' },
      message: { type: "string", about: "The commit message (default: the title and the plan)" },
      result: { type: "string", about: "The final outcome" },
      cost: OUTCOME_FIELDS.cost,
      ran: OUTCOME_FIELDS.ran,
    },
    run: async (workspace, input) => (await import("../../pipelines/workflow/finish.ts")).finishFlow(workspace, input),
    text: async (report, terminal) => (await texts()).finishText(report, terminal),
  }),
  operation({
    name: "flow feedback",
    about: "Turn a pull request's review, as gh prints it in JSON, into sub-tasks",
    access: "write",
    callers: SCRIPTS,
    input: {
      id: TASK_ID,
      file: { type: "string", about: "The JSON file (default: standard input)", positional: true },
      dryRun: { type: "boolean", about: "Show the sub-tasks and create none" },
    },
    run: async (workspace, input) =>
      (await import("../../pipelines/workflow/feedback.ts")).takeFeedback(workspace, input),
    text: async (feedback, terminal) => (await texts()).feedbackText(feedback, terminal),
  }),
  hookCommand("flow guard", "Claude Code's PreToolUse hook: deny what the present step forbids"),
] as const;
