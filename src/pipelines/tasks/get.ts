import { type Freshness, freshnessOf, horizonAt, needsVerification } from "../../core/freshness.ts";
import { type LatestHistory, latestHistory } from "../../core/history.ts";
import type { Claim, Surface } from "../../core/item.ts";
import { latestEvents } from "../../core/store/log-queries.ts";
import { TASKS } from "../../core/store/tables.ts";
import { childrenOf, type Relation, relationsOf, type TaskSummary } from "../../core/store/task-queries.ts";
import type { Binding, Task } from "../../core/task.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Source {
  surface: Surface;
  file: string;
  line: number | null;
  ref: string | null;
  title: string;
  claim: Claim;
  /** Its whole text, where that is more than the title and is not the task's body. */
  text?: string;
}

interface Surroundings extends LatestHistory {
  /** Set where this is the task as it stood at a past time. */
  asOf?: string;
  links: Relation[];
  children: TaskSummary[];
}

/** A task with every field present, null where it is not set. */
export type TaskDetail = {
  [Field in keyof Task]-?: undefined extends Task[Field] ? NonNullable<Task[Field]> | null : Task[Field];
} & {
  freshness: Freshness;
  needsVerification: boolean;
  sources: Source[];
} & Surroundings;

function sourceOf({ surface, file, line, ref, key, title, claim, seen }: Binding): Source {
  // A database row has no line, and its key is its id.
  return {
    surface,
    file,
    line: line ?? null,
    ref: ref ?? (line === undefined ? key : null),
    title,
    claim,
    ...(seen?.body && { text: seen.body }),
  };
}

export function detailOf(task: Task, bindings: Binding[] | undefined, now: Date, around: Surroundings): TaskDetail {
  const unset = Object.fromEntries(Object.keys(TASKS.fields).map((field) => [field, null]));
  const freshness = freshnessOf(task, horizonAt(now));
  return {
    ...unset,
    ...task,
    freshness,
    needsVerification: needsVerification(task, freshness),
    sources: bindings?.map(sourceOf) ?? [],
    ...around,
  } as TaskDetail;
}

export function getTask(workspace: Workspace, input: { id: string }): TaskDetail {
  return workspace.read((store) => {
    const task = store.task(input.id);
    return detailOf(task, store.taskState(task.id).bindings, workspace.now(), {
      links: relationsOf(store, task.id),
      children: childrenOf(store, task.id),
      ...latestHistory(latestEvents(store, task.id)),
    });
  });
}
