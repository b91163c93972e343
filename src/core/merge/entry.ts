import type { Evidence } from "../evidence.ts";
import type { SkipReason, SourceItem } from "../item.ts";
import type { Link, Status } from "../task.ts";
import type { KnownBinding } from "./view.ts";

export const ACTIONS = ["create", "attach", "update", "unchanged", "conflict", "skip"] as const;
export type Action = (typeof ACTIONS)[number];

/** One source item on its way through an import. Each planning step fills in its part. */
export interface Entry {
  item: SourceItem;
  skip: SkipReason | undefined;
  /** The binding that it continues. Its key differs from the item's after a move or a rewording. */
  known: KnownBinding | undefined;
  /** The entry whose task it shares. */
  follows: Entry | undefined;
  task: string | null;
  /** The task ids of the item's parent and links. */
  parent: string | undefined;
  links: Link[] | undefined;
  /** Its proof as the gate accepted it. Looked for only where it could matter. */
  evidence: Evidence | undefined;
  action: Action;
  reason: string | null;
  /** Its task's status after the import. */
  status: Status | null;
}

export function entryOf(item: SourceItem): Entry {
  return {
    item,
    skip: undefined,
    known: undefined,
    follows: undefined,
    task: null,
    parent: undefined,
    links: undefined,
    evidence: undefined,
    action: "attach",
    reason: null,
    status: null,
  };
}

/** The entry at the end of the `follows` chain, which speaks for all on it. */
export function headOf(entry: Entry): Entry {
  let head = entry;
  while (head.follows) head = head.follows;
  for (let link = entry, next = link.follows; next; link = next, next = link.follows) link.follows = head;
  return head;
}

/** Puts `entry`, which must follow nothing yet, on `target`'s task. */
export function follow(entry: Entry, target: Entry, reason: string): void {
  const head = headOf(target);
  if (head === entry) return;
  entry.follows = head;
  entry.reason = reason;
}
