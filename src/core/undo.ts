import { compact, pushTo, sameData } from "./collections.ts";
import { type Change, type Draft, PART_KEYS, PART_NAMES, type State, type StoredEvent } from "./events.ts";
import { partKey, replay } from "./fold.ts";
import type { Task } from "./task.ts";

/** A subject that a run wrote to, with all of its events. */
export interface Touched {
  taskId: string | null;
  sessionId: string | null;
  events: StoredEvent[];
}

export interface UndoPlan {
  drafts: Draft[];
  /** Tasks that stay as they are, and why. */
  left: { task: string; why: string }[];
}

/** The change that turns one state of a subject into another. */
export function changeBetween(from: State, to: State): Change {
  if (from.row && !to.row) return { reset: true };
  const [was, wanted]: Record<string, unknown>[] = [{ ...from.row }, { ...to.row }];
  const fields = Object.keys({ ...was, ...wanted }).filter((field) => !sameData(was?.[field], wanted?.[field]));
  const set = Object.fromEntries(fields.map((field) => [field, wanted?.[field] ?? null]));
  const put: Record<string, object[]> = {};
  const drop: Record<string, object[]> = {};
  for (const name of PART_NAMES) {
    const stored = new Map(from[name]?.map((part) => [partKey(name, part), part as Record<string, unknown> | object]));
    const restored = (to[name] ?? []).filter((part) => !sameData(stored.get(partKey(name, part)), part));
    for (const part of to[name] ?? []) stored.delete(partKey(name, part));
    const keys = [...stored.values()].map((part) =>
      Object.fromEntries(PART_KEYS[name].map((key) => [key, Reflect.get(part, key)])),
    );
    if (restored.length > 0) put[name] = restored;
    if (keys.length > 0) drop[name] = keys;
  }
  const change = {
    set: fields.length > 0 ? { ...set, updatedAt: to.row?.updatedAt } : undefined,
    put: compact(put),
    drop: compact(drop),
  };
  return (compact(change) ?? {}) as Change;
}

const isEmpty = (change: Change): boolean => Object.keys(change).length === 0;

interface Reversal {
  touched: Pick<Touched, "taskId" | "sessionId">;
  change: Change;
  /** Bindings that it would take back. */
  regained: string[];
}

export interface UndoWorld {
  /** [from, to] for every parent, link and merge in the store. */
  references: Iterable<[string, string]>;
  /** The task that holds a binding now. */
  holderOf(bindingKey: string): string | undefined;
}

/** Compensation for a run: each subject goes back to its state before it, unless it has changed since. */
export function planUndo(runId: string, subjects: Iterable<Touched>, world: UndoWorld): UndoPlan {
  const left: UndoPlan["left"] = [];
  const reversals = new Map<string, Reversal>();
  for (const { events, ...touched } of subjects) {
    const end = events.findLastIndex((event) => event.runId === runId) + 1;
    const before = replay<Task>(
      events.slice(
        0,
        events.findIndex((event) => event.runId === runId),
      ),
    );
    const after = replay<Task>(events.slice(0, end));
    const name = touched.taskId ?? touched.sessionId ?? "";
    const now = end === events.length ? after : replay<Task>(events);
    // The store's own marks are independent of one another, so later ones never stand in the way.
    if (name !== "" && now !== after && !isEmpty(changeBetween(now, after)))
      left.push({ task: name, why: "it changed since" });
    else if (now.row?.erasedAt) left.push({ task: name, why: "it was legally removed" });
    else {
      const change = changeBetween(after, before);
      const regained = change.put?.bindings?.map((binding) => partKey("bindings", binding)) ?? [];
      reversals.set(name, { touched, change, regained });
    }
  }
  keepWhatOthersNeed(reversals, world, left);
  const drafts = [...reversals.values()]
    .filter(({ change }) => !isEmpty(change))
    .map(({ touched, change }): Draft => ({ type: "undone", ...compact(touched), change }));
  return { drafts, left };
}

/** A task stays if one that stays refers to it, or holds an item that it would take back. */
function keepWhatOthersNeed(reversals: Map<string, Reversal>, world: UndoWorld, left: UndoPlan["left"]): void {
  const needs = new Map<string, [task: string, why: string][]>();
  for (const [from, to] of world.references)
    if (reversals.get(to)?.change.reset) pushTo(needs, from, [to, `${from} refers to it`]);
  for (const [task, { regained }] of reversals) {
    for (const holder of regained.map(world.holderOf)) {
      if (!holder || holder === task) continue;
      pushTo(needs, holder, [task, `${holder} holds one of its items`]);
      pushTo(needs, task, [holder, `it holds an item of ${task}`]);
    }
  }
  const staying = [...needs.keys()].filter((task) => !reversals.has(task));
  for (const task of staying) {
    for (const [needed, why] of needs.get(task) ?? []) {
      if (!reversals.delete(needed)) continue;
      left.push({ task: needed, why });
      staying.push(needed);
    }
  }
}
