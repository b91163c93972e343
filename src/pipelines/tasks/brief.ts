import { place } from "../../core/item.ts";
import { assertEditable } from "../../core/rules.ts";
import { unfinishedBlockers } from "../../core/store/task-queries.ts";
import { briefOf } from "../../core/workflow/brief.ts";
import type { Workspace } from "../workspace/workspace.ts";

const LISTED_SOURCES = 5;

export function goalBrief(workspace: Workspace, input: { id: string }): { id: string; brief: string } {
  return workspace.read((store) => {
    const task = store.task(input.id);
    assertEditable(task);
    const bindings = store.taskState(task.id).bindings ?? [];
    const brief = briefOf({
      task,
      parent: task.parent ? store.findTask(task.parent) : undefined,
      sources: bindings.slice(0, LISTED_SOURCES).map(({ file, line }) => place({ file, line: line ?? null })),
      blockers: unfinishedBlockers(store, task.id),
      hasReviewers: workspace.hasReviewers,
    });
    return { id: task.id, brief };
  });
}
