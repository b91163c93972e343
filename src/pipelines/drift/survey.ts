import { groupBy } from "../../core/collections.ts";
import type { State } from "../../core/events.ts";
import { evolve } from "../../core/fold.ts";
import type { SourceItem } from "../../core/item.ts";
import type { Entry } from "../../core/merge/entry.ts";
import type { ImportPlan } from "../../core/merge/plan.ts";
import type { Store } from "../../core/store/store.ts";
import { allTasks } from "../../core/store/task-rows.ts";
import type { Task } from "../../core/task.ts";
import { localDay } from "../../core/time.ts";
import { planFor } from "../import/import.ts";
import type { SourceReading } from "../import/read-sources.ts";
import type { Workspace } from "../workspace/workspace.ts";

// biome-ignore format: a line for each field would bury the file
const BRIEF_FIELDS = [
  "id", "title", "status", "kind", "tier", "origin", "client", "parent", "evidence", "evidenceKind",
  "createdAt", "decidedAt", "lastMentioned", "mergedInto", "archivedAt", "erasedAt",
  "workspace", "expiresAt", "riskTier", "verificationStatus", "lastVerifiedAt",
] as const;
/** What findings need to know of a task. */
export type BriefTask = Pick<Task, (typeof BRIEF_FIELDS)[number]>;

/** The store as it would be after an import, beside what the sources say. Valid inside one transaction. */
export interface Survey {
  workspace: Workspace;
  store: Store;
  readings: SourceReading[];
  plan: ImportPlan;
  today: string;
  entriesByTask: Map<string, Entry[]>;
  /** A task's state after the import. */
  state(id: string): State<Task> & { row: Task };
  /** Every task after the import, from one scan. Merged and erased tasks are among them. */
  tasks(): Map<string, BriefTask>;
  /** Whether the import would write to this task. */
  isPending(id: string): boolean;
}

export function surveyOf(
  workspace: Workspace,
  store: Store,
  readings: SourceReading[],
  plan: ImportPlan = planFor(workspace, store, readings),
): Survey {
  const drafts = groupBy(plan.drafts, ({ taskId }) => taskId);
  const ts = workspace.now().toISOString();
  const state: Survey["state"] = (taskId) => {
    const planned = drafts.get(taskId) ?? [];
    const stored = planned[0]?.type === "created" ? {} : store.taskState(taskId);
    const stamp = { eventId: 0, taskId, sessionId: null, ts };
    return planned.reduce((before, { change }) => evolve(before, change, stamp), stored) as ReturnType<Survey["state"]>;
  };
  const entriesByTask = groupBy(
    plan.entries.filter(({ task }) => task !== null),
    ({ task }) => task as string,
  );
  let scanned: Map<string, BriefTask> | undefined;
  const tasks: Survey["tasks"] = () => {
    if (scanned) return scanned;
    scanned = new Map();
    for (const task of allTasks(store, BRIEF_FIELDS)) scanned.set(task.id, task);
    for (const { taskId, change } of plan.drafts) {
      if (!taskId || !change?.set) continue;
      const stamp = { eventId: 0, taskId, sessionId: null, ts };
      scanned.set(taskId, evolve({ row: scanned.get(taskId) }, { set: change.set }, stamp).row as BriefTask);
    }
    return scanned;
  };
  const isPending = (id: string): boolean => drafts.has(id);
  return { workspace, store, readings, plan, today: localDay(workspace.now()), entriesByTask, state, tasks, isPending };
}

/** Items whose status changed in both the store and the source. Drift reports them as that, and sync leaves them. */
export function contestedItems({ plan }: Survey): Set<SourceItem> {
  return new Set(plan.conflicts.flatMap(({ field, entry }) => (field === "status" ? entry.item : [])));
}
