import { type Freshness, freshnessOf, horizonAt } from "../../core/freshness.ts";
import { hasGoneQuiet, quietBefore } from "../../core/rules.ts";
import { type CardTask, type TreeFilter, treeChildren, treeRoots } from "../../core/store/task-tree.ts";
import type { Tier } from "../../core/task.ts";
import { type HistoryInput, searchFilterOf } from "../history/history.ts";
import type { Workspace } from "../workspace/workspace.ts";

const PAGE_SIZE = 50;
const NESTED_CHILDREN = 20;
/** Past this many sub-tasks in one answer, they are only counted. */
const NESTED_IN_ALL = 150;

export interface BrowseInput extends HistoryInput {
  workstream?: string | undefined;
  tier?: Tier | undefined;
}

export interface TaskNode extends CardTask {
  freshness: Freshness;
  goneQuiet: boolean;
  children: TaskNode[];
  /** How many of its sub-tasks match. The `parent` input pages through them. */
  childCount: number;
}

/** Open and closed tasks as a tree: one that matches is nested under its parent, if that matches too. */
export function browseTasks(workspace: Workspace, input: BrowseInput): { tasks: TaskNode[]; total: number } {
  const { workstream, tier, parent, limit = PAGE_SIZE, offset = 0 } = input;
  const now = workspace.now();
  const filter: TreeFilter = { ...searchFilterOf(workspace, input), workstream, tier, quietBefore: quietBefore(now) };
  const horizon = horizonAt(now);
  const nodeOf = (task: CardTask): TaskNode => ({
    ...task,
    freshness: freshnessOf(task, horizon),
    goneQuiet: hasGoneQuiet(task, filter.quietBefore),
    children: [],
    childCount: 0,
  });
  return workspace.read((store) => {
    const { tasks, total } = parent
      ? treeChildren(store, store.task(parent).id, filter, limit, offset)
      : treeRoots(store, filter, limit, offset);
    const top = tasks.map(nodeOf);
    const queue = [...top];
    for (const node of queue) {
      const hasRoom = queue.length - top.length < NESTED_IN_ALL;
      const below = treeChildren(store, node.id, filter, hasRoom ? NESTED_CHILDREN : 0);
      node.children = below.tasks.map(nodeOf);
      node.childCount = below.total;
      queue.push(...node.children);
    }
    return { tasks: top, total };
  });
}
