import { textIn } from "../../adapters/json-file.ts";
import { taskItem, taskKey, taskKeyPrefix, todoItems } from "../../adapters/native-tasks/items.ts";
import { pathBetween } from "../../core/graph.ts";
import { randomId } from "../../core/ids.ts";
import type { SourceItem } from "../../core/item.ts";
import { creationOf, distinctLinks } from "../../core/merge/create-task.ts";
import { entryOf } from "../../core/merge/entry.ts";
import { erasureFilter } from "../../core/merge/erased.ts";
import { mergeTask } from "../../core/merge/three-way.ts";
import type { KnownBinding } from "../../core/merge/view.ts";
import { marksOfKind } from "../../core/store/marks.ts";
import { nativeBindings } from "../../core/store/native-bindings.ts";
import type { Store } from "../../core/store/store.ts";
import { linkedTasks } from "../../core/store/task-queries.ts";
import type { Binding, Link, Patch, Task } from "../../core/task.ts";
import type { Transaction } from "../workspace/workspace.ts";
import type { TaskSeen, TodosSeen } from "./event.ts";

function bindingAt(store: Store, key: string): KnownBinding | undefined {
  return nativeBindings(store, key).find((known) => known.key === key);
}

/** Records one item by the rules of an import, so that a later import finds it there and unchanged. */
function capture(
  { store, author, record }: Transaction,
  seen: SourceItem,
  known?: KnownBinding,
  links: Link[] = [],
): void {
  const item = erasureFilter({ marks: (kind) => marksOfKind(store, kind) })?.(seen) ?? seen;
  if (!known && item.skip === "erased") return;
  const task = known?.taskId ?? randomId("T", (id) => store.wasIssued(id));
  const entry = { ...entryOf(item), known, task, links: links.length > 0 ? links : undefined };
  const draft = known
    ? mergeTask(store.taskState(task), [entry], {
        moment: author,
        settled: () => undefined,
        hasVanished: () => false,
        evidenceIsGone: () => false,
        conflicts: [],
      })
    : creationOf(entry, [entry], author);
  const set = draft?.change?.set as Patch<Task> | undefined;
  if (set?.status === "in_progress") set.sessionId = author.sessionId;
  record(draft);
}

export function captureTodos(transaction: Transaction, { todos, ...place }: TodosSeen): void {
  for (const item of todoItems(todos, { ...place, seenAt: new Date(transaction.author.ts) })) {
    capture(transaction, item, bindingAt(transaction.store, item.key));
  }
}

/** An update names only what changed, so the rest is what the list last said. */
function fillIn(item: SourceItem, { task: said }: TaskSeen, binding: Binding, task: Task): void {
  const { key, title, claim, leads, seen } = binding;
  if (said.subject === undefined) Object.assign(item, { key, title, aliases: seen?.aliases, handles: seen?.handles });
  if (said.description === undefined) item.body = (leads ? task.body : seen?.body) ?? "";
  if (said.owner === undefined) Object.assign(item.details ?? {}, { owner: seen?.fields?.owner });
  // Clearing a finished task off the list does not cancel it.
  if (said.status === undefined || (claim === "done" && item.claim === "cancelled")) item.claim = claim;
}

function dependencies(store: Store, { list, task }: TaskSeen, taskId = ""): Link[] {
  const ids: unknown[] = Array.isArray(task.blockedBy) ? task.blockedBy : [];
  return ids
    .flatMap((id) => nativeBindings(store, taskKeyPrefix(list, textIn(id)))[0]?.taskId ?? [])
    .filter((blocker) => !pathBetween(blocker, taskId, (id) => linkedTasks(store, id, "blocked_by")))
    .map((toTask) => ({ linkType: "blocked_by", toTask }));
}

export function captureTask(transaction: Transaction, seen: TaskSeen): void {
  const { store, author } = transaction;
  const { list, task, renamed } = seen;
  const [id, subject] = [textIn(task.id), textIn(task.subject)];
  const exact = bindingAt(store, taskKey(list, id, subject));
  const known = exact ?? (renamed || !subject ? nativeBindings(store, taskKeyPrefix(list, id))[0] : undefined);
  if (!known && !subject) return;
  const item = taskItem(task, { ...seen, seenAt: new Date(author.ts) });
  const state = known && store.taskState(known.taskId);
  const binding = state?.bindings?.find(({ surface, key }) => surface === item.surface && key === known?.key);
  if (binding) fillIn(item, seen, binding, state?.row as Task);
  const links = [...(binding?.seen?.links ?? []), ...dependencies(store, seen, known?.taskId)];
  capture(transaction, item, known, distinctLinks(links));
}
