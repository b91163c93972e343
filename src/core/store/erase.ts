import { ERASED_EVENT, REDACTED_EVENT } from "../audit.ts";
import { textDigest } from "../chain.ts";
import { compact } from "../collections.ts";
import { Phrases, REMOVED } from "../erasure/phrases.ts";
import type { Draft, StoredEvent } from "../events.ts";
import type { Mark, Patch, Task } from "../task.ts";
import { changeBetween } from "../undo.ts";
import { type Author, append } from "./append.ts";
import { distinctMarks, erasureMarks, findHolders, type Quoter } from "./erasure-queries.ts";
import type { Store } from "./store.ts";
import { subjectOf } from "./subjects.ts";

function clearText(store: Store, events: StoredEvent[]): void {
  const clear = store.prepare(
    "UPDATE task_events SET note = NULL, evidence = NULL, data = NULL, salt = NULL, digest = ? WHERE event_id = ?",
  );
  for (const event of events) if (event.salt !== null) clear.run(textDigest(event), event.eventId);
}

/** It keeps its place among its siblings, so that their addresses do not shift. */
function tombstoneOf({ seq, createdAt, origin, parent, ordinal, mergedInto }: Task, erasedAt: string): Patch<Task> {
  const place = compact({ seq, createdAt, origin, parent, ordinal, mergedInto });
  return { ...place, title: REMOVED, kind: "task", tier: "durable", status: "cancelled", erasedAt };
}

function eraseTask(store: Store, taskId: string, ts: string): Draft {
  clearText(store, store.eventsOf(subjectOf({ taskId })));
  const task = store.findTask(taskId);
  return { type: ERASED_EVENT, taskId, change: { reset: true, ...(task && { set: tombstoneOf(task, ts) }) } };
}

/** Clears the events that quote, and states the subject afresh without the quotations. */
function redactQuoter(
  store: Store,
  { taskId, sessionId, events }: Quoter,
  phrases: Phrases,
  erased: Set<string>,
): Draft {
  const subject = subjectOf({ taskId, sessionId });
  const state = phrases.redact(store.state(subject));
  if (state.claims) state.claims = state.claims.filter((claim) => !erased.has(claim.taskId));
  const quoting = new Set(events);
  // Half a history could be half brought back by an undo, so a task that was taken back loses all of it.
  const isCleared = ({ eventId }: StoredEvent): boolean => (taskId !== null && !state.row) || quoting.has(eventId);
  clearText(store, store.eventsOf(subject).filter(isCleared));
  return {
    type: REDACTED_EVENT,
    ...compact({ taskId, sessionId }),
    change: { reset: true, ...changeBetween({}, state) },
  };
}

/** Carries out the removals that `marks` describe, in one write. False if the store had them all already. */
export function applyErasure(store: Store, author: Author, marks: Mark[]): boolean {
  return store.write(() => {
    const known = erasureMarks(store);
    const all = distinctMarks([...known, ...marks]);
    if (all.length === known.length) return false;
    const { tasks, quoters } = findHolders(store, all);
    const phrases = new Phrases(all);
    append(store, author, [
      ...[...tasks].map((taskId) => eraseTask(store, taskId, author.ts)),
      ...[...quoters.values()].map((quoter) => redactQuoter(store, quoter, phrases, tasks)),
      { type: "removal_recorded", change: { put: { marks: all.slice(known.length) } } },
    ]);
    store.prepare("DELETE FROM reading_cache").run();
    return true;
  });
}

/** Rewrites the file without its free space and empties the WAL. False if a reader still holds the old pages. */
export function purgeFreeSpace({ db }: Store, waitMs: number): boolean {
  db.exec("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY");
  const usualWait = db.pragma("busy_timeout", { simple: true });
  db.pragma(`busy_timeout = ${waitMs}`);
  const isBusy = db.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) !== 0;
  db.pragma(`busy_timeout = ${usualWait}`);
  return !isBusy;
}
