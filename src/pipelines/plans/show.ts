import { compact, groupBy } from "../../core/collections.ts";
import { soleOpenPlan } from "../../core/store/addresses.ts";
import { ancestorsOf, type StepRow, stepsBelow } from "../../core/store/plan-queries.ts";
import type { Store } from "../../core/store/store.ts";
import { linkedTasks, type Page } from "../../core/store/task-queries.ts";
import type { Status, Task } from "../../core/task.ts";
import type { Workspace } from "../workspace/workspace.ts";

export type PlanStep = Omit<StepRow, "parent" | "ordinal"> & {
  address: string;
  /** What it depends on: addresses within the plan, ids outside it. */
  after?: string[];
};

/** A plan's tree in reading order, with what came of each step. */
export interface PlanView extends Pick<Task, "id" | "title" | "status" | "result" | "reason"> {
  /** How many steps have each status, on all pages. */
  counts: Partial<Record<Status, number>>;
  total: number;
  steps: PlanStep[];
}

/** A task's address below the top of its plan, which is "" for the top itself. */
export function addressOf(task: Task, ancestors: Task[]): string {
  return [task, ...ancestors]
    .slice(0, -1)
    .map(({ ordinal }) => ordinal)
    .reverse()
    .join(".");
}

/** The steps below `top`, each followed by its own. Addresses count from the top of the whole plan. */
export function outlineOf(store: Store, top: Task): PlanStep[] {
  const children = groupBy(stepsBelow(store, top.id), ({ parent }) => parent);
  const steps: PlanStep[] = [];
  const waiting: PlanStep[] = [];
  const enter = (id: string, address: string): void => {
    for (const { parent, ordinal, ...step } of children.get(id)?.reverse() ?? []) {
      waiting.push({ address: address ? `${address}.${ordinal}` : `${ordinal}`, ...step });
    }
    children.delete(id);
  };
  enter(top.id, addressOf(top, ancestorsOf(store, top)));
  for (let step = waiting.pop(); step; step = waiting.pop()) {
    steps.push(step);
    enter(step.id, step.address);
  }
  return steps;
}

export function showPlan(workspace: Workspace, input: Page & { id?: string | undefined }): PlanView {
  const { limit = Infinity, offset = 0 } = input;
  return workspace.read((store) => {
    const top = input.id === undefined ? soleOpenPlan(store) : store.task(input.id);
    const outline = outlineOf(store, top);
    const addresses = new Map(outline.map(({ id, address }) => [id, address]));
    const counts: PlanView["counts"] = {};
    for (const { status } of outline) counts[status] = (counts[status] ?? 0) + 1;
    const steps = outline.slice(offset, offset + limit);
    for (const step of steps) {
      const after = linkedTasks(store, step.id, "blocked_by").map((id) => addresses.get(id) ?? id);
      if (after.length > 0) step.after = after.sort();
    }
    const { id, title, status, result, reason } = top;
    return { id, title, status, ...compact({ result, reason }), counts, total: outline.length, steps };
  });
}
