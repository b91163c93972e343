import { FINDING_KINDS, RESOLUTIONS } from "../../core/finding.ts";
import { operation, PEOPLE } from "../operation.ts";
import { CONFIRM, TASK_ID } from "./shared.ts";

const texts = () => import("../text/settle.ts");
const SOURCE = {
  type: "string",
  about: "The item: file:line, or a database row's id",
  required: true,
  positional: true,
} as const;

export const SETTLING = [
  operation({
    name: "triage",
    about: "Settle findings one key at a time",
    access: "write",
    callers: ["cli"],
    input: { kind: { type: "strings", about: "Only this kind of finding", choices: FINDING_KINDS } },
    run: async (workspace, { kind }) => (await import("../cli/triage.ts")).runTriage(workspace, kind),
    text: async (result) => (await texts()).triageText(result),
  }),
  operation({
    name: "resolve",
    about: "Settle a finding, or every finding of a kind",
    access: "write",
    callers: PEOPLE,
    input: {
      id: { type: "string", about: "The finding's id or its task's; leave it out for all of --kind", positional: true },
      action: { type: "string", about: "How to settle it", required: true, choices: RESOLUTIONS },
      kind: { type: "string", about: "The kind of finding", choices: FINDING_KINDS },
      evidence: { type: "string", about: "For done: the proof, in place of any that was found" },
      reason: { type: "string", about: "Why, for the log" },
      confirm: CONFIRM,
    },
    async run(workspace, { id, ...input }) {
      if (id === undefined) return (await import("../../pipelines/settle/resolve-all.ts")).resolveAll(workspace, input);
      return (await import("../../pipelines/settle/resolve.ts")).resolveFinding(workspace, id, input);
    },
    text: async (result, terminal) => (await texts()).resolveText(result, terminal),
  }),
  operation({
    name: "merge",
    about: "Make two tasks one; later imports keep them so",
    access: "write",
    callers: PEOPLE,
    input: {
      keep: { ...TASK_ID, about: "The task that stays" },
      other: { ...TASK_ID, about: "The task that becomes part of it" },
    },
    run: async (workspace, input) => (await import("../../pipelines/settle/merge.ts")).mergeTasks(workspace, input),
    text: async (result, terminal) =>
      (await texts()).correctionText(`Merged ${result.merged} into ${result.id}.`, result, [result], terminal),
  }),
  operation({
    name: "split",
    about: "Give one of a task's sources a task of its own; later imports keep them apart",
    access: "write",
    callers: PEOPLE,
    input: { id: TASK_ID, source: SOURCE },
    run: async (workspace, input) => (await import("../../pipelines/settle/split.ts")).splitTask(workspace, input),
    text: async (result, terminal) =>
      (await texts()).correctionText(
        `Split ${result.id} from ${result.from.id}.`,
        result,
        [result.from, result],
        terminal,
      ),
  }),
  operation({
    name: "adopt",
    about: "Make a task of an item that import skips",
    access: "write",
    callers: PEOPLE,
    input: { source: SOURCE },
    run: async (workspace, input) => (await import("../../pipelines/settle/adopt.ts")).adoptItem(workspace, input),
    text: async (result, terminal) => (await texts()).correctionText("Adopted.", result, [result], terminal),
  }),
] as const;
