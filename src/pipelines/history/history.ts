import { SpineError } from "../../core/errors.ts";
import { closedChildren, closedRoots } from "../../core/store/closed-tasks.ts";
import type { Page } from "../../core/store/task-queries.ts";
import type { SearchFilter } from "../../core/store/task-search.ts";
import { type Artifact, isOpen, type Status, type Task } from "../../core/task.ts";
import { dayStart } from "../../core/typed-time.ts";
import { findFolder } from "../tasks/folder.ts";
import type { Workspace } from "../workspace/workspace.ts";

const PAGE_SIZE = 20;
const NESTED_CHILDREN = 50;
const NESTED_DEPTH = 12;

export interface HistoryInput extends Page {
  text?: string | undefined;
  workspace?: string | undefined;
  status?: Status[] | undefined;
  since?: string | undefined;
  until?: string | undefined;
  parent?: string | undefined;
}

/** What a task leaves behind. What was never recorded is absent. */
export interface PastTask
  extends Pick<Task, "id" | "title" | "status" | "parent" | "workstream" | "completedAt" | "completedBy">,
    Pick<Task, "cost" | "planSummary" | "result" | "reason" | "evidence"> {
  workspace: string;
  /** From its start, or its creation if it was never started, to its close. */
  durationMs?: number;
  /** `met` is null where no result was recorded. */
  criteria: { criterion: string; met: boolean | null; note?: string }[];
  artifacts: Artifact[];
  children: PastTask[];
  /** How many sub-tasks are left out here. The `parent` input pages through them. */
  moreChildren?: number;
}

export interface History {
  tasks: PastTask[];
  /** How many top-level entries there are, on all pages. */
  total: number;
  /** Set where counting stopped early. */
  orMore?: true;
}

function entryOf(task: Task): PastTask {
  const { id, title, status, parent, workstream, completedAt, completedBy } = task;
  const { cost, planSummary, result, reason, evidence } = task;
  const durationMs = Date.parse(completedAt ?? "") - Date.parse(task.startedAt ?? task.createdAt);
  const results = new Map(task.criteriaResults?.map((known) => [known.criterion, known]));
  return {
    ...{ id, title, status, parent, workstream, completedAt, completedBy, cost, planSummary, result, reason, evidence },
    workspace: task.workspace ?? ".",
    ...(durationMs > 0 && { durationMs }),
    criteria: (task.definitionOfDone ?? []).map((criterion) => results.get(criterion) ?? { criterion, met: null }),
    artifacts: task.artifacts ?? [],
    children: [],
  };
}

export function searchFilterOf(workspace: Workspace, input: HistoryInput): SearchFilter {
  const name = input.workspace?.trim();
  const found = name && findFolder(workspace, name);
  const from = input.since && dayStart(input.since);
  const to = input.until && dayStart(input.until, 1);
  if (from && to && from >= to)
    throw new SpineError("bad-date", `${input.since} is after ${input.until}.`, "Swap the two days.");
  // A folder that is gone by now still has a history.
  const folder = found || name?.replaceAll("\\", "/").replace(/^\.\/|\/$/g, "");
  return {
    statuses: input.status,
    text: input.text,
    workspace: name && folder ? { folder, name } : undefined,
    from,
    to,
  };
}

export function searchHistory(workspace: Workspace, input: HistoryInput): History {
  const filter = searchFilterOf(workspace, input);
  const page = { limit: input.limit ?? PAGE_SIZE, offset: input.offset, countsUpTo: workspace.countsUpTo };
  return workspace.read((store) => {
    const nested = (task: Task, depth: number): PastTask => {
      const entry = entryOf(task);
      // The closed children of an open task are top-level entries.
      if (isOpen(task.status)) return entry;
      const { tasks, total } = closedChildren(store, task.id, filter, {
        limit: depth < NESTED_DEPTH ? NESTED_CHILDREN : 0,
      });
      entry.children = tasks.map((child) => nested(child, depth + 1));
      if (total > tasks.length) entry.moreChildren = total - tasks.length;
      return entry;
    };
    const { tasks, ...counted } = input.parent
      ? closedChildren(store, store.task(input.parent).id, filter, page)
      : closedRoots(store, filter, page);
    return { tasks: tasks.map((task) => nested(task, 0)), ...counted };
  });
}
