import { SpineError } from "../../core/errors.ts";
import { describeCycle, pathBetween } from "../../core/graph.ts";
import type { LinkType } from "../../core/item.ts";
import { assertEditable } from "../../core/rules.ts";
import type { Store } from "../../core/store/store.ts";
import { childrenOf, linkedTasks } from "../../core/store/task-queries.ts";
import type { Link, Task } from "../../core/task.ts";
import type { Transaction, Workspace } from "../workspace/workspace.ts";
import { assertWithinParent } from "./folder.ts";

export interface LinkInput {
  from: string;
  to: string;
  type?: LinkType | undefined;
  remove?: boolean | undefined;
}

export interface LinkReceipt {
  from: string;
  to: string;
  type: LinkType;
  linked: boolean;
}

/** A task waits for its blockers and its children, so a cycle through either would hold all on it for ever. */
export function waitsFor(store: Store, id: string): string[] {
  return [...linkedTasks(store, id, "blocked_by"), ...childrenOf(store, id).map((child) => child.id)];
}

function refuseCycle(from: string, to: string, next: (id: string) => string[]): void {
  const path = pathBetween(to, from, next);
  if (path)
    throw new SpineError(
      "cycle",
      `That link would close a cycle: ${describeCycle([from, ...path])}.`,
      "Remove one of those links first, with `spine link --remove`.",
    );
}

function refuseBlockingAncestor(store: Store, task: Task, blocker: Task): void {
  // A task's blockers hold up its children too, so a child of it could never start.
  refuseCycle(task.id, blocker.id, (id) => [store.findTask(id)?.parent].filter((parent) => parent !== undefined));
}

export function addLink(transaction: Transaction, from: Task, type: LinkType, to: Task): void {
  const { store, record } = transaction;
  assertEditable(from);
  assertEditable(to);
  if (type === "blocks") {
    addLink(transaction, to, "blocked_by", from);
  } else if (type === "parent_child") {
    if (to.parent === from.id) return;
    refuseCycle(from.id, to.id, (id) => waitsFor(store, id));
    const set = { parent: from.id };
    record({ type: "linked", taskId: to.id, from: "parent", to: from.id, change: { set } });
  } else if (!linkedTasks(store, from.id, type).includes(to.id)) {
    if (type === "related" && linkedTasks(store, to.id, type).includes(from.id)) return;
    refuseCycle(from.id, to.id, (id) =>
      type === "blocked_by" ? waitsFor(store, id) : type === "related" ? [] : linkedTasks(store, id, type),
    );
    if (type === "blocked_by") refuseBlockingAncestor(store, from, to);
    record({
      type: "linked",
      taskId: from.id,
      from: type,
      to: to.id,
      change: { put: { links: [{ linkType: type, toTask: to.id }] } },
    });
  }
}

function removeLink({ store, record }: Transaction, from: Task, type: LinkType, to: Task): void {
  if (type === "parent_child" && to.parent === from.id) {
    record({
      type: "unlinked",
      taskId: to.id,
      from: "parent",
      to: from.id,
      change: { set: { parent: null, ordinal: null } },
    });
    return;
  }
  const linkType = type === "blocks" ? "blocked_by" : type;
  const reversed = type === "blocks" || (type === "related" && !linkedTasks(store, from.id, type).includes(to.id));
  const [holder, toTask] = reversed ? [to.id, from.id] : [from.id, to.id];
  if (!linkedTasks(store, holder, linkType).includes(toTask)) {
    throw new SpineError(
      "not-found",
      `There is no ${type} link from ${from.id} to ${to.id}.`,
      `Run \`spine get ${from.id}\` to see its links.`,
    );
  }
  record({
    type: "unlinked",
    taskId: holder,
    from: linkType,
    to: toTask,
    change: { drop: { links: [{ linkType, toTask } as Link] } },
  });
}

export function linkTasks(workspace: Workspace, { type = "related", remove = false, ...ends }: LinkInput): LinkReceipt {
  return workspace.writeTask(ends.from, (from, transaction) => {
    const to = transaction.store.task(ends.to);
    if (type === "parent_child" && !remove && to.workspace) assertWithinParent(workspace, to.workspace, from);
    (remove ? removeLink : addLink)(transaction, from, type, to);
    return { from: from.id, to: to.id, type, linked: !remove };
  });
}
