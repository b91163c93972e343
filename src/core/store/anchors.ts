import { ERASED_EVENT, REDACTED_EVENT } from "../audit.ts";
import type { Task } from "../task.ts";
import { type ChainHead, chainHead } from "./append.ts";
import { marksOfKind } from "./marks.ts";
import type { Store } from "./store.ts";
import { TASKS } from "./tables.ts";

/** The store's mark, keyed by an anchor's hash, for a history that a restore left behind. */
export const LEFT_BEHIND_MARK = "left-behind";

/** The head of the log at some moment, kept outside the store. Its hash is 16 hex digits, to fit in a file name. */
export type Anchor = ChainHead;

export function anchorOf({ eventId, hash }: ChainHead): Anchor {
  return { eventId, hash: Buffer.from(hash, "base64url").toString("hex", 0, 8).padEnd(16, "0") };
}

function hashAt(store: Store, eventId: number): string {
  return String(store.prepare("SELECT hash FROM task_events WHERE event_id = ?").pluck().get(eventId) ?? "");
}

export function logHolds(store: Store, { eventId, hash }: Anchor): boolean {
  return anchorOf({ eventId, hash: hashAt(store, eventId) }).hash === hash;
}

/** Where two logs part. A hash covers all before it, so they agree up to one event and never after. */
export function lastSharedEvent(one: Store, other: Store): number {
  let [low, high] = [0, Math.min(chainHead(one).eventId, chainHead(other).eventId)];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (hashAt(one, middle) === hashAt(other, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Those whose anchor the log no longer holds, with no restore to account for it. */
export function contradicting<Holder extends { anchor: Anchor }>(store: Store, holders: Holder[]): Holder[] {
  const lost = holders.filter(({ anchor }) => !logHolds(store, anchor));
  if (lost.length === 0) return lost;
  const leftBehind = new Set(marksOfKind(store, LEFT_BEHIND_MARK).map(({ key }) => key));
  return lost.filter(({ anchor }) => !leftBehind.has(anchor.hash));
}

export type WrittenTask = Pick<Task, "id" | "title" | "status" | "tier">;

/** The tasks with an event after `eventId`. A removal is repeated in every copy of a store, so its events do not count. */
export function tasksWrittenAfter(store: Store, eventId: number): WrittenTask[] {
  const tail = `WHERE erased_at IS NULL AND id IN (
    SELECT task_id FROM task_events WHERE event_id > ? AND event_type NOT IN (?, ?)) ORDER BY seq`;
  const fields = ["id", "title", "status", "tier"];
  return [...store.select<WrittenTask>(TASKS, tail, [eventId, ERASED_EVENT, REDACTED_EVENT], fields)];
}
