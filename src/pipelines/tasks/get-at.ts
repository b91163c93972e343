import { SpineError } from "../../core/errors.ts";
import { latestHistory } from "../../core/history.ts";
import { latestEventsAt, loggedTaskId, taskStateAt, tasksNaming } from "../../core/store/log-queries.ts";
import { INVERSE_LINKS, type Relation } from "../../core/store/task-queries.ts";
import type { Task } from "../../core/task.ts";
import { instantIn } from "../../core/typed-time.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { detailOf, type TaskDetail } from "./get.ts";

const relation = (type: string, task: Task | undefined): Relation[] =>
  task ? [{ type, task: task.id, title: task.title, status: task.status }] : [];

/** A task as it stood at a past time, with its links and sub-tasks as they stood then. */
export function getTaskAt(workspace: Workspace, typedId: string, typedTime: string): TaskDetail {
  const at = instantIn(typedTime, "end");
  return workspace.read((store) => {
    const id = loggedTaskId(store, typedId);
    const { row: task, bindings, links = [] } = taskStateAt(store, id, at);
    if (!task?.origin) {
      const message = `The log holds nothing of ${id} as of ${typedTime}.`;
      throw new SpineError("not-found", message, `Run \`spine log ${id}\` to see when it was written.`);
    }
    const others = tasksNaming(store, id).map((other) => taskStateAt(store, other, at));
    const outward = links.flatMap(({ linkType, toTask }) => relation(linkType, taskStateAt(store, toTask, at).row));
    const inward = others.flatMap(({ row, links = [] }) =>
      links.flatMap(({ linkType, toTask }) =>
        toTask === id ? relation(INVERSE_LINKS[linkType] ?? linkType, row) : [],
      ),
    );
    const children = others
      .flatMap(({ row }) => (row?.parent === id ? row : []))
      .sort((a, b) => (a.ordinal ?? 0) - (b.ordinal ?? 0) || a.seq - b.seq)
      .map(({ id, title, status }) => ({ id, title, status }));
    const history = latestHistory(latestEventsAt(store, id, at));
    return detailOf(task, bindings, new Date(at), { asOf: at, links: [...outward, ...inward], children, ...history });
  });
}
