import { ERASED_EVENT, REDACTED_EVENT, subjectIdOf } from "../audit.ts";
import { textDigest } from "../chain.ts";
import { compact } from "../collections.ts";
import { PHRASE_MARK, Phrases, REMOVED } from "../erasure/phrases.ts";
import { changeOf, type Draft, type StoredEvent } from "../events.ts";
import { ERASED_MARK, erasedNameTest, placeName } from "../merge/erased.ts";
import type { Mark, Patch, Task } from "../task.ts";
import { changeBetween } from "../undo.ts";
import { type Author, append } from "./append.ts";
import { marksOfKind } from "./import-state.ts";
import type { Store } from "./store.ts";
import { subjectOf } from "./subjects.ts";

/** The store's mark for an erased task. Its key has the hash of the task's first event, as another log may reuse the id. */
const ERASED_TASK_MARK = "erased-task";

export function erasedTaskMark(store: Store, taskId: string): Mark {
  const sql = "SELECT hash FROM task_events WHERE task_id = ? ORDER BY event_id LIMIT 1";
  return { kind: ERASED_TASK_MARK, key: `${taskId} ${store.prepare(sql).pluck().get(taskId)}` };
}

/** All that a store knows of removals. These marks hold no text, yet are enough to repeat them on any copy. */
export function erasureMarks(store: Store): Mark[] {
  return [ERASED_TASK_MARK, ERASED_MARK, PHRASE_MARK].flatMap((kind) =>
    marksOfKind(store, kind).map(({ taskId, ...mark }) => mark),
  );
}

export function distinctMarks(marks: Mark[]): Mark[] {
  return [...new Map(marks.map((mark) => [`${mark.kind} ${mark.key}`, mark])).values()];
}

export function markedTasks(store: Store, marks: Mark[]): string[] {
  return marks.flatMap(({ kind, key }) => {
    const id = key.slice(0, key.lastIndexOf(" "));
    return kind === ERASED_TASK_MARK && erasedTaskMark(store, id).key === key ? [id] : [];
  });
}

/** The tasks with all that were merged into them, or that they were merged into. */
export function withMerged(store: Store, ids: string[]): string[] {
  const sql = `WITH RECURSIVE merges AS MATERIALIZED (SELECT id, merged_into FROM tasks WHERE merged_into IS NOT NULL),
    family(member) AS (SELECT value FROM json_each(?)
      UNION SELECT iif(id = member, merged_into, id) FROM family JOIN merges ON member IN (id, merged_into))
    SELECT member FROM family`;
  return store.prepare(sql).pluck().all(JSON.stringify(ids)) as string[];
}

export function withDescendants(store: Store, ids: string[]): string[] {
  const sql = `WITH RECURSIVE family(member) AS (SELECT value FROM json_each(?)
    UNION SELECT id FROM family JOIN tasks ON parent = member) SELECT member FROM family`;
  return store.prepare(sql).pluck().all(JSON.stringify(ids)) as string[];
}

/** A subject, other than the tasks that are erased whole, with events that hold erased phrases or their claimed paths. */
export interface Quoter {
  taskId: string | null;
  sessionId: string | null;
  events: number[];
  digests: Set<string>;
}

export interface Holders {
  /** To be erased whole: the marked tasks, and earlier imports of the same source items. */
  tasks: Set<string>;
  quoters: Map<string, Quoter>;
}

export function isErasedAlready(store: Store, taskId: string): boolean {
  const sql = "SELECT event_type FROM task_events WHERE task_id = ? ORDER BY event_id DESC LIMIT 1";
  return store.prepare(sql).pluck().get(taskId) === ERASED_EVENT;
}

/** Reads the whole log for what `marks` describe. */
export function findHolders(store: Store, marks: Mark[]): Holders {
  const [phrases, isErased] = [new Phrases(marks), erasedNameTest(marks)];
  const holders: Holders = { tasks: new Set(markedTasks(store, marks)), quoters: new Map() };
  for (const event of store.events("WHERE salt IS NOT NULL ORDER BY event_id")) {
    const { eventId, taskId, note, evidence } = event;
    const [id, change] = [subjectIdOf(event), changeOf(event)];
    const lead = event.eventType === "created" && change?.put?.bindings?.find(({ leads }) => leads);
    if (lead && isErased(placeName(lead))) holders.tasks.add(id);
    if (holders.tasks.has(id)) continue;
    const digests = phrases.foundIn([note, evidence, change]);
    const claims = [change?.put?.claims ?? [], change?.drop?.claims ?? []].flat();
    if (digests.size === 0 && !claims.some((claim) => holders.tasks.has(claim.taskId))) continue;
    const quoter = holders.quoters.get(id) ?? {
      taskId,
      sessionId: taskId ? null : event.sessionId,
      events: [],
      digests,
    };
    quoter.events.push(eventId);
    for (const digest of digests) quoter.digests.add(digest);
    holders.quoters.set(id, quoter);
  }
  for (const id of holders.tasks) if (isErasedAlready(store, id)) holders.tasks.delete(id);
  return holders;
}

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
