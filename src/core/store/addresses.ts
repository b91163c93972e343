import { SpineError } from "../errors.ts";
import type { Draft } from "../events.ts";
import type { Patch, Task } from "../task.ts";
import type { Store } from "./store.ts";
import { TASKS } from "./tables.ts";
import { nextOrdinal, OPEN } from "./task-queries.ts";

const ADDRESS = /^(?:([\w-]+)[/:])?(\d[\d.]*)$/;
const NAMED_PLANS = 4;

/** Gives each draft that sets a parent the next free number under it, so that its address never shifts. */
export function childNumberer(store: Store): (draft: Draft) => void {
  // New rows are written in batches, so the store is asked only once for each parent.
  const next = new Map<string, number>();
  return ({ type, change }) => {
    const set = change?.set as Patch<Task> | undefined;
    if (!set?.parent) return;
    const free = next.get(set.parent) ?? nextOrdinal(store, set.parent);
    if (type !== "undone") set.ordinal ??= free;
    next.set(set.parent, Math.max(free, (set.ordinal ?? 0) + 1));
  };
}

/** The open plan, where there is only one. A plan made in the store goes before any that was imported. */
export function soleOpenPlan(store: Store): Task {
  const where = `WHERE id IN (SELECT parent FROM tasks WHERE parent IS NOT NULL) AND parent IS NULL AND status IN ${OPEN}`;
  const plans = [...store.select<Task>(TASKS, `${where} ORDER BY origin <> 'store', seq DESC LIMIT ${NAMED_PLANS}`)];
  const [first, second] = plans;
  if (!first) throw new SpineError("no-plan", "No plan is open.", "Make one with `spine plan create`, or give an id.");
  if (!second || (first.origin === "store" && second.origin !== "store")) return first;
  throw new SpineError(
    "which-plan",
    `Several plans are open, such as ${plans.map(({ id }) => id).join(", ")}.`,
    `Name the plan, as in ${first.id} for all of it or ${first.id}/1 for a step.`,
  );
}

/** The step at `T-7K3M9Q/1.2`, or at `1.2` of the only open plan. Undefined if `typed` is no address. */
export function taskAtAddress(store: Store, typed: string): Task | undefined {
  const [, planId, address] = ADDRESS.exec(typed) ?? [];
  // Six digits are an id without its `T-`.
  if (address === undefined || /^\d{6}$/.test(typed)) return undefined;
  const plan = planId ? store.task(planId) : soleOpenPlan(store);
  let task = plan;
  for (const ordinal of address.split(".")) {
    const [child] = store.select<Task>(TASKS, "WHERE parent = ? AND ordinal = ?", [task.id, Number(ordinal)]);
    if (!child) {
      const hint = `Run \`spine plan show ${plan.id}\` to see its steps.`;
      throw new SpineError("not-found", `${plan.id} has no step ${address}.`, hint);
    }
    task = child;
  }
  return task;
}
