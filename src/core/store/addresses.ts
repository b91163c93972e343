import { SpineError } from "../errors.ts";
import type { Draft } from "../events.ts";
import type { Patch, Task } from "../task.ts";
import type { Store } from "./store.ts";
import { TASKS } from "./tables.ts";
import { OPEN } from "./task-queries.ts";

const ADDRESS = /^(?:([\w-]+)[/:])?(\d[\d.]*)$/;
const NAMED_PLANS = 4;

/** On a task that left a parent. The key is that parent, and the value the number that it had there. */
const LEFT_MARK = "left-parent";

function nextOrdinal(store: Store, parent: string): number {
  const sql = `SELECT 1 + max(coalesce(max(ordinal), 0), count(*),
    (SELECT coalesce(max(CAST(value AS INTEGER)), 0) FROM marks WHERE kind = '${LEFT_MARK}' AND key = :parent))
    FROM tasks WHERE parent = :parent`;
  return store.prepare(sql).pluck().get({ parent }) as number;
}

/** Gives each draft that sets a parent a number that no task has had under it, so that an address keeps its meaning. */
export function childNumberer(store: Store): (draft: Draft, before: Partial<Task> | undefined) => void {
  // New rows are written in batches, so the store is asked only once for each parent.
  const next = new Map<string, number>();
  return ({ type, change }, before) => {
    const set = change?.set as Patch<Task> | undefined;
    if (!change || set?.parent === undefined) return;
    if (type !== "undone" && before?.parent && before.ordinal && before.parent !== set.parent) {
      const left = { kind: LEFT_MARK, key: before.parent, value: String(before.ordinal) };
      change.put = { ...change.put, marks: [...(change.put?.marks ?? []), left] };
    }
    if (!set.parent) return;
    const free = next.get(set.parent) ?? nextOrdinal(store, set.parent);
    if (type !== "undone") set.ordinal ??= free;
    next.set(set.parent, Math.max(free, (set.ordinal ?? 0) + 1));
  };
}

/** The open plan, where there is only one. A plan made in the store goes before any that was imported. */
export function soleOpenPlan(store: Store): Task {
  const ids = (sql: string): string[] => store.prepare(`${sql} LIMIT ${NAMED_PLANS}`).pluck().all() as string[];
  const own = ids(`SELECT id FROM tasks WHERE origin = 'store' AND parent IS NULL AND completed_at IS NULL
    AND EXISTS (SELECT 1 FROM tasks AS step WHERE step.parent = tasks.id) ORDER BY seq DESC`);
  const plans =
    own.length > 0
      ? own
      : ids(`SELECT id FROM (SELECT DISTINCT parent AS id FROM tasks WHERE parent IS NOT NULL)
    CROSS JOIN tasks USING (id) WHERE parent IS NULL AND status IN ${OPEN}`);
  const [first, second] = plans;
  if (!first) throw new SpineError("no-plan", "No plan is open.", "Make one with `spine plan create`, or give an id.");
  if (!second) return store.task(first);
  throw new SpineError(
    "which-plan",
    `Several plans are open, such as ${plans.join(", ")}.`,
    `Name the plan, as in ${first} for all of it or ${first}/1 for a step.`,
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
