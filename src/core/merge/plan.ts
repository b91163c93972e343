import { groupBy } from "../collections.ts";
import type { Draft } from "../events.ts";
import type { Evidence } from "../evidence.ts";
import { partKey } from "../fold.ts";
import { importedTaskId } from "../ids.ts";
import { type Problem, type Reading, SKIP_REASONS, type SourceItem } from "../item.ts";
import type { Moment } from "../rules.ts";
import type { Binding, Task } from "../task.ts";
import { digestOf } from "./binding.ts";
import { joinByText, joinClosedCopies, type Likeness } from "./by-text.ts";
import { creationOf } from "./create-task.ts";
import { type Entry, headOf } from "./entry.ts";
import { withoutErased } from "./erased.ts";
import { identify, joinMirrors } from "./identify.ts";
import { APART_MARK } from "./kept-apart.ts";
import { joinNamedTasks } from "./named-tasks.ts";
import { resolveRelations } from "./relations.ts";
import { followRenamedClients } from "./renamed-clients.ts";
import { type Conflict, type MergeContext, mergeTask, type Side } from "./three-way.ts";
import type { KnownBinding, StoreView } from "./view.ts";

export { APART_MARK };
/** On a task, keyed by another task's id: the two may be one. */
export const MAYBE_SAME_MARK = "maybe-same";

const HISTORY_PER_EVENT = 1000;

export interface Suggestion {
  tasks: [string, string];
  why: string;
}

/** All that an import would do. A dry run prints it, and an import appends its drafts. */
export interface ImportPlan {
  entries: Entry[];
  drafts: Draft[];
  conflicts: Conflict[];
  suggestions: Suggestion[];
  problems: Problem[];
  vanished: { taskId: string; binding: Binding }[];
  /** Bindings whose item is on another line now. */
  moves: KnownBinding[];
  importedCount: number;
}

export interface PlanOptions {
  moment: Moment;
  /** The evidence that each item's proof amounts to. Items come together, so that commits are looked up at once. */
  prove(items: SourceItem[]): (Evidence | undefined)[];
  evidenceIsGone(task: Task): boolean;
  /** Skipped items that a person wants as tasks. */
  isAdopted?: ((item: SourceItem) => boolean) | undefined;
  settled?: ((taskId: string) => Side | undefined) | undefined;
}

export function planImport(found: Reading[], view: StoreView, options: PlanOptions): ImportPlan {
  const readings = withoutErased(found, view);
  const bindings = groupBy(view.bindings, ({ surface }) => surface);
  const filters = { isAdopted: options.isAdopted ?? (() => false) };
  const surfaces = readings.map((reading) => identify(reading, bindings.get(reading.surface) ?? [], view, filters));
  for (const { surface, unread } of surfaces) bindings.set(surface, unread);
  const unread = [...bindings.values()].flat();
  const entries = ([] as Entry[]).concat(...surfaces.map((surface) => surface.entries));

  followRenamedClients(surfaces, readings);
  joinMirrors(entries, storedHandles(unread, view));
  joinNamedTasks(entries, view);
  const likenesses = surfaces.flatMap(joinClosedCopies).concat(joinByText(surfaces, entries, unread, view));
  const plan: ImportPlan = {
    entries,
    drafts: [],
    conflicts: [],
    suggestions: [],
    problems: readings.flatMap(({ problems }) => problems),
    vanished: surfaces.flatMap(({ vanished }) => [...vanished].map(([{ taskId }, binding]) => ({ taskId, binding }))),
    moves: [],
    importedCount: view.importedCount,
  };
  assignTasks(plan, view);
  plan.problems = plan.problems.concat(resolveRelations(surfaces, view));
  draftChanges(plan, view, options);
  draftSuggestions(plan, likenesses, view);
  return plan;
}

/** Handles of surfaces that were not read this time, loaded only if a mirror needs them. */
function storedHandles(unread: KnownBinding[], view: StoreView): (handle: string) => string | undefined {
  let tasks: Map<string, string> | undefined;
  return (handle) => {
    tasks ??= new Map(
      unread.flatMap((known) => view.binding(known).seen?.handles?.map((name) => [name, known.taskId] as const) ?? []),
    );
    return tasks.get(handle);
  };
}

function assignTasks(plan: ImportPlan, view: StoreView): void {
  const kept = new Set(plan.entries.filter(({ item }) => item.taskId).map(({ item }) => item.taskId));
  const nextId = (): string => {
    for (;;) {
      const id = importedTaskId(plan.importedCount++);
      if (!kept.has(id) && !view.wasIssued(id)) return id;
    }
  };
  const ownId = ({ taskId, surface, file, line }: SourceItem): string | undefined => {
    if (!taskId || !view.wasIssued(taskId) || !view.state(taskId).row) return taskId;
    const message = `The id ${taskId} belongs to another task already, so this one gets a new id.`;
    plan.problems.push({ severity: "warning", surface, file, line, message });
    return undefined;
  };
  for (const entry of plan.entries) {
    if (entry.skip) {
      entry.action = "skip";
      entry.reason = SKIP_REASONS[entry.skip];
    } else if (!entry.task) {
      const head = headOf(entry);
      if (!head.task) {
        head.task = ownId(head.item) ?? nextId();
        head.action = "create";
      }
      entry.task = head.task;
    }
  }
}

function isUnchanged(entry: Entry): boolean {
  const { known, item } = entry;
  if (!known || known.key !== item.key || item.history?.length) return false;
  // Proof can turn up while the words stay the same: a commit is fetched, a file is written.
  if (item.proof?.length && known.status !== "done") return false;
  return known.digest === digestOf(entry);
}

/** Settles the entries that are unchanged, and returns all entries of the tasks that have one that is not. */
function changedEntries(plan: ImportPlan, view: StoreView): Entry[] {
  if (view.bindings.length === 0) return plan.entries.filter(({ skip }) => !skip);
  const changedTasks = new Set<string | null>();
  for (const entry of plan.entries) {
    if (entry.skip) continue;
    const { known, item } = entry;
    if (known?.key === item.key && known.line !== item.line) plan.moves.push({ ...known, line: item.line });
    if (!isUnchanged(entry)) changedTasks.add(entry.task);
    else {
      entry.action = "unchanged";
      entry.reason = null;
      entry.status = known?.status ?? null;
    }
  }
  return changedTasks.size === 0 ? [] : plan.entries.filter(({ task }) => changedTasks.has(task));
}

function draftChanges(plan: ImportPlan, view: StoreView, options: PlanOptions): void {
  const changed = changedEntries(plan, view);
  const withProof = changed.filter(({ item }) => item.proof?.length);
  options.prove(withProof.map(({ item }) => item)).forEach((evidence, index) => {
    (withProof[index] as Entry).evidence = evidence;
  });
  const vanished = new Set(plan.vanished.map(({ binding }) => partKey("bindings", binding)));
  const context: MergeContext = {
    moment: options.moment,
    settled: options.settled ?? (() => undefined),
    hasVanished: (binding) => vanished.has(partKey("bindings", binding)),
    evidenceIsGone: options.evidenceIsGone,
    conflicts: plan.conflicts,
  };
  for (const [taskId, entries] of groupBy(changed, ({ task }) => task as string)) {
    const lead = entries.find(({ action }) => action === "create");
    const draft = lead ? creationOf(lead, entries, options.moment) : mergeTask(view.state(taskId), entries, context);
    if (draft) plan.drafts.push(draft);
    for (const entry of entries) if (entry.item.history) draftHistory(plan, entry, view);
  }
}

function draftHistory(plan: ImportPlan, { item, known, task }: Entry, view: StoreView): void {
  const imported = known && view.binding(known).seen?.historyCursor;
  const history = (item.history ?? []).filter(({ cursor }) => imported === undefined || cursor > imported);
  for (let start = 0; start < history.length; start += HISTORY_PER_EVENT) {
    plan.drafts.push({
      type: "history_imported",
      taskId: task as string,
      change: { history: history.slice(start, start + HISTORY_PER_EVENT) },
    });
  }
}

function draftSuggestions(plan: ImportPlan, likenesses: Likeness[], view: StoreView): void {
  if (likenesses.length === 0) return;
  const pairName = (a: string, b: string): string => (a < b ? `${a} ${b}` : `${b} ${a}`);
  const offered = new Set(
    [...view.marks(APART_MARK), ...view.marks(MAYBE_SAME_MARK)].map(({ taskId, key }) => pairName(taskId, key)),
  );
  for (const { entry, other, why } of likenesses) {
    const tasks: [string, string] = [entry.task as string, typeof other === "string" ? other : (other.task as string)];
    if (tasks[0] === tasks[1] || offered.has(pairName(...tasks))) continue;
    offered.add(pairName(...tasks));
    plan.suggestions.push({ tasks, why });
  }
  for (const [taskId, suggestions] of groupBy(plan.suggestions, ({ tasks }) => tasks[0])) {
    // The reason is not stored: it quotes the other task, whose erasure would not reach it here.
    const marks = suggestions.map(({ tasks }) => ({ kind: MAYBE_SAME_MARK, key: tasks[1] }));
    plan.drafts.push({ type: "duplicate_suggested", taskId, change: { put: { marks } } });
  }
}
