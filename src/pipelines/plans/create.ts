import { SpineError } from "../../core/errors.ts";
import { nonBlank } from "../../core/rules.ts";
import type { Patch, Task } from "../../core/task.ts";
import { recordNewTask } from "../tasks/create.ts";
import { patchOf } from "../tasks/fields.ts";
import { addLink } from "../tasks/link.ts";
import { type Receipt, receiptOf } from "../tasks/receipt.ts";
import type { Workspace } from "../workspace/workspace.ts";

const MAX_STEPS = 1000;
const STEP_KEYS = ["title", "body", "dod", "after"];

export interface PlanInput {
  title: string;
  /** Titles of top-level steps, in order. */
  titles?: string[] | undefined;
  /** By address: a title, or `{title, body, dod, after}`. */
  steps?: Record<string, unknown> | undefined;
  inOrder?: boolean | undefined;
  body?: string | undefined;
  workstream?: string | undefined;
}

interface Step {
  address: string;
  numbers: number[];
  fields: Patch<Task>;
  after: string[];
}

function refuse(cause: string): SpineError {
  const example = '{"1": "Design", "1.1": "Sketch", "2": {"title": "Build", "after": ["1"]}}';
  return new SpineError("bad-plan", cause, `Steps are keyed by address, as in ${example}.`);
}

function stepOf(address: string, given: unknown, now: Date): Step {
  const parts = address.split(".");
  if (!parts.every((part) => /^[1-9]\d{0,4}$/.test(part))) throw refuse(`"${address}" is not an address such as 1.2.`);
  const step: Record<string, unknown> = typeof given === "string" ? { title: given } : Object(given);
  const { title, body } = step;
  if (typeof title !== "string" || title.trim() === "") throw refuse(`Step ${address} has no title.`);
  const unknown = Object.keys(step).find((key) => !STEP_KEYS.includes(key));
  if (unknown) throw refuse(`Step ${address} has "${unknown}", which is none of ${STEP_KEYS.join(", ")}.`);
  if (body !== undefined && typeof body !== "string") throw refuse(`The body of step ${address} must be text.`);
  const texts = (key: string): string[] =>
    [step[key] ?? []].flat().map((entry) => {
      // As a JSON number, 1.10 would be 1.1, so only whole ones are taken.
      if (typeof entry === "string" || Number.isInteger(entry))
        return nonBlank(String(entry), `"${key}" of step ${address}`);
      throw refuse(`"${key}" of step ${address} must be a list of texts.`);
    });
  const numbers = parts.map(Number);
  const dod = texts("dod");
  const fields = {
    ...patchOf({ title, body }, now),
    ordinal: numbers.at(-1),
    definitionOfDone: dod.length > 0 ? dod : null,
  };
  return { address, numbers, fields, after: texts("after") };
}

function byAddress(a: Step, b: Step): number {
  const place = a.numbers.findIndex((number, index) => number !== b.numbers[index]);
  return place < 0 ? -1 : (a.numbers[place] ?? 0) - (b.numbers[place] ?? 0);
}

function stepsOf({ titles = [], steps }: PlanInput, now: Date): Step[] {
  if (steps && titles.length > 0) throw refuse("Give the steps as titles or as JSON, not both.");
  const entries = steps ? Object.entries(steps) : titles.map((title, index) => [`${index + 1}`, title] as const);
  if (entries.length === 0) throw refuse('A plan needs "steps".');
  if (entries.length > MAX_STEPS) throw refuse(`A plan is created with at most ${MAX_STEPS} steps.`);
  return entries.map(([address, step]) => stepOf(address, step, now)).sort(byAddress);
}

/** Creates a task and the whole tree of its steps, or nothing. */
export function createPlan(workspace: Workspace, input: PlanInput): Receipt & { steps: Record<string, string> } {
  const { title, body, workstream, inOrder } = input;
  const fields = patchOf({ title, body, workstream }, workspace.now());
  const steps = stepsOf(input, workspace.now());
  return workspace.write((transaction) => {
    const { store } = transaction;
    const plan = store.task(recordNewTask(transaction, fields));
    const tasks = new Map<string, Task>();
    const previous = new Map<string, string>();
    for (const step of steps) {
      const above = step.numbers.slice(0, -1).join(".");
      const parent = above === "" ? plan : tasks.get(above);
      if (!parent) throw refuse(`Step ${step.address} has no step ${above} above it.`);
      tasks.set(step.address, store.task(recordNewTask(transaction, step.fields, parent)));
      if (inOrder && previous.has(above)) step.after.push(previous.get(above) as string);
      previous.set(above, step.address);
    }
    // From the last step back, so that the check for cycles never walks a long chain.
    for (const { address, after } of steps.toReversed()) {
      for (const name of after) {
        const blocker = tasks.get(name) ?? (/^[\d.]+$/.test(name) ? undefined : store.task(name));
        if (!blocker) throw refuse(`Step ${address} comes after ${name}, which is not in the plan.`);
        try {
          addLink(transaction, tasks.get(address) as Task, "blocked_by", blocker);
        } catch (error) {
          const isCycle = error instanceof SpineError && error.code === "cycle";
          throw isCycle ? refuse(`Step ${address} cannot come after ${name}: each would wait for the other.`) : error;
        }
      }
    }
    return {
      ...receiptOf(store, plan.id),
      steps: Object.fromEntries([...tasks].map(([address, { id }]) => [address, id])),
    };
  });
}
