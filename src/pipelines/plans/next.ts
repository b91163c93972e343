import { compact } from "../../core/collections.ts";
import { update } from "../../core/rules.ts";
import { ancestorsOf, childrenWithNews, stateEventOf, takeableTasks } from "../../core/store/plan-queries.ts";
import type { Store } from "../../core/store/store.ts";
import { linkedTasks, type TaskFilter } from "../../core/store/task-queries.ts";
import { isOpen, type Task } from "../../core/task.ts";
import { plural } from "../../core/text.ts";
import type { WorkerNames } from "../sessions/caller.ts";
import { actingSession } from "../sessions/lifecycle.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { readyFilter } from "./ready.ts";
import { addressOf, outlineOf } from "./show.ts";

const MAX_NEWS_A_LEVEL = 20;

export interface NextInput extends WorkerNames {
  plan?: string | undefined;
  workstream?: string | undefined;
}

/** What another task left for this one. `earlier` is a sibling of it, or of a task above it. */
export interface Handed extends Pick<Task, "id" | "title" | "status" | "result" | "reason"> {
  from: "parent" | "earlier" | "blocker" | "child";
}

export interface TakenTask
  extends Pick<Task, "id" | "title" | "status" | "body" | "definitionOfDone" | "notes" | "step"> {
  plan?: string;
  address?: string;
  /** Why it was handed back, if someone tried it before. */
  reason?: string;
  /** Its own state and all that was handed to it. Where a key is in several, the one written last counts. */
  state: Record<string, unknown>;
  handed: Handed[];
}

export type Taken = { task: TakenTask; session: string } | { task: null; why: string };

function firstReady(store: Store, filter: TaskFilter, plan: Task | undefined): Task | undefined {
  const ready = new Set(takeableTasks(store, filter, plan ? -1 : 1, plan?.id).map(({ id }) => id));
  const [oldest] = ready;
  const id = (plan && ready.size > 1 && outlineOf(store, plan).find((step) => ready.has(step.id))?.id) || oldest;
  return id === undefined ? undefined : store.findTask(id);
}

function whyNone(store: Store, plan: Task | undefined): string {
  if (!plan) return "No task is ready. `spine list` shows the open ones.";
  const steps = outlineOf(store, plan);
  const open = steps.filter(({ status }) => isOpen(status));
  if (open.length === 0) return `${plan.id} is ${plan.status} and has no open step.`;
  const stuck = steps.filter(({ status }) => status === "failed" || (isOpen(status) && status !== "pending"));
  const causes = stuck.slice(0, 5).map(({ address, status }) => ` ${address} is ${status}.`);
  return `${plan.id} has ${plural(open.length, "open step")}, and none is ready.${causes.join("")}`;
}

/** The tasks that this one follows, from the top of its plan down. */
function forerunners(store: Store, task: Task, ancestors: Task[]): Map<string, [Handed["from"], Task]> {
  const found = new Map<string, [Handed["from"], Task]>();
  const line = [task, ...ancestors].reverse();
  const add = (from: Handed["from"], other: Task): unknown =>
    line.some(({ id }) => id === other.id) || found.set(other.id, [from, other]);
  const addChildren = (from: Handed["from"], parent: string): void => {
    for (const child of childrenWithNews(store, parent, MAX_NEWS_A_LEVEL)) add(from, child);
  };
  for (const step of line) {
    for (const id of linkedTasks(store, step.id, "blocked_by")) {
      addChildren("blocker", id);
      add("blocker", store.task(id));
    }
    if (step !== task) found.set(step.id, ["parent", step]);
    addChildren(step === task ? "child" : "earlier", step.id);
  }
  return found;
}

function briefed(store: Store, task: Task): TakenTask {
  const ancestors = ancestorsOf(store, task);
  const before = [...forerunners(store, task, ancestors).values()];
  const states = [...before.map(([, other]) => other), task]
    .flatMap(({ id, state }) => (state ? [{ state, at: stateEventOf(store, id) }] : []))
    .sort((a, b) => a.at - b.at);
  const { id, title, body, definitionOfDone, notes, reason, step } = task;
  const place = ancestors.length > 0 && { plan: ancestors.at(-1)?.id, address: addressOf(task, ancestors) };
  return {
    id,
    title,
    status: "in_progress",
    ...compact({ ...place, body, definitionOfDone, notes, reason, step }),
    state: Object.fromEntries(states.flatMap(({ state }) => Object.entries(state))),
    handed: before
      .filter(([from, other]) => from === "parent" || other.result || other.reason)
      .map(([from, { id, title, status, result, reason }]) => ({
        from,
        id,
        title,
        status,
        ...compact({ result, reason }),
      })),
  };
}

/** Finds the next ready task and starts it in one transaction, so that two agents never get the same one. */
export function takeNext(workspace: Workspace, input: NextInput): Taken {
  const choose = (store: Store): Task | Taken => {
    const plan = input.plan === undefined ? undefined : store.task(input.plan);
    const task = firstReady(store, readyFilter(workspace.now(), input.workstream), plan);
    return task ?? { task: null, why: whyNone(store, plan) };
  };
  if (!workspace.hasStore) return workspace.read(choose) as Taken;
  return workspace.write((transaction) => {
    const { store, author, record } = transaction;
    const task = choose(store);
    if ("task" in task) return task;
    const session = actingSession(workspace, transaction, input).id;
    record(update(task, { status: "in_progress", sessionId: session }, author));
    return { task: briefed(store, task), session };
  });
}
