import type { ChainHead } from "./append.ts";
import { marksOfKind } from "./import-state.ts";
import type { Store } from "./store.ts";

/** The store's mark, keyed by an anchor's hash, for a history that a restore left behind. */
export const LEFT_BEHIND_MARK = "left-behind";

/** The head of the log at some moment, kept outside the store. Its hash is 16 hex digits, to fit in a file name. */
export type Anchor = ChainHead;

export function anchorOf({ eventId, hash }: ChainHead): Anchor {
  return { eventId, hash: Buffer.from(hash, "base64url").toString("hex", 0, 8).padEnd(16, "0") };
}

export function logHolds(store: Store, anchor: Anchor): boolean {
  const hash = store.prepare("SELECT hash FROM task_events WHERE event_id = ?").pluck().get(anchor.eventId);
  return anchorOf({ eventId: anchor.eventId, hash: String(hash ?? "") }).hash === anchor.hash;
}

/** Those whose anchor the log no longer holds, with no restore to account for it. */
export function contradicting<Holder extends { anchor: Anchor }>(store: Store, holders: Holder[]): Holder[] {
  const lost = holders.filter(({ anchor }) => !logHolds(store, anchor));
  if (lost.length === 0) return lost;
  const leftBehind = new Set(marksOfKind(store, LEFT_BEHIND_MARK).map(({ key }) => key));
  return lost.filter(({ anchor }) => !leftBehind.has(anchor.hash));
}
