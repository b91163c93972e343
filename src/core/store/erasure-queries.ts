import { ERASED_EVENT, subjectIdOf } from "../audit.ts";
import { PHRASE_MARK, Phrases } from "../erasure/phrases.ts";
import { changeOf } from "../events.ts";
import { ERASED_MARK, erasedNameTest, placeName } from "../merge/erased.ts";
import type { Mark } from "../task.ts";
import { marksOfKind } from "./marks.ts";
import type { Store } from "./store.ts";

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
