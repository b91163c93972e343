import { type Freshness, freshnessOf, horizonAt, needsVerification } from "../../core/freshness.ts";
import { hasGoneQuiet, quietBefore } from "../../core/rules.ts";
import { type ListedTask, listTasks, type Page, type TaskFilter } from "../../core/store/task-queries.ts";
import { createdAtOf, tallyTasks } from "../../core/store/verification-queries.ts";
import { OPEN_STATUSES, type Status } from "../../core/task.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface ListInput extends Page, Pick<TaskFilter, "workstream" | "tier" | "surface" | "text"> {
  status?: Status[] | undefined;
  all?: boolean | undefined;
}

export type ListRow = ListedTask & { freshness: Freshness; needsVerification: boolean; goneQuiet?: true };

export interface TaskList {
  tasks: ListRow[];
  /** How many match, on all pages. */
  total: number;
  /** How many of `total` need verification. */
  needVerification: number;
  /** Set where counting stopped early, so that there may be more than `total`. */
  orMore?: true;
}

export function filterOf(
  workspace: Workspace,
  { status, all, workstream, tier, surface, text }: ListInput,
): TaskFilter {
  const statuses = status?.length ? status : all ? undefined : OPEN_STATUSES;
  return { statuses, workstream, tier, surface, text, quietBefore: quietBefore(workspace.now()) };
}

function listed(workspace: Workspace, filter: TaskFilter, page: Page): TaskList {
  const horizon = horizonAt(workspace.now());
  return workspace.read((store) => {
    const tasks = listTasks(store, filter, page) as ListRow[];
    let needVerification = 0;
    for (const task of tasks) {
      // Age matters to few tasks, so it is not read for all.
      task.freshness = freshnessOf(task.riskTier ? { ...task, createdAt: createdAtOf(store, task.id) } : task, horizon);
      task.needsVerification = needsVerification(task, task.freshness);
      if (task.needsVerification) needVerification++;
      if (hasGoneQuiet(task, filter.quietBefore)) task.goneQuiet = true;
    }
    const isWhole = !page.offset && tasks.length !== page.limit;
    if (isWhole) return { tasks, total: tasks.length, needVerification };
    const upTo = (page.offset ?? 0) + workspace.countsUpTo;
    const tally = tallyTasks(store, filter, horizon, upTo);
    return tally.total < upTo ? { tasks, ...tally } : { tasks, ...tally, orMore: true };
  });
}

export function listMatching(workspace: Workspace, input: ListInput): TaskList {
  return listed(workspace, filterOf(workspace, input), input);
}

export function listReady(workspace: Workspace, input: ListInput): TaskList {
  return listed(
    workspace,
    { ...filterOf(workspace, { ...input, all: true }), readyAt: workspace.now().toISOString() },
    input,
  );
}
