import { SpineError } from "../errors.ts";
import { idsMeant } from "../ids.ts";
import type { FileClaim, Session } from "../session.ts";
import type { Task } from "../task.ts";
import { SESSIONS } from "./session-tables.ts";
import type { Store } from "./store.ts";
import { subjectOf } from "./subjects.ts";
import { TASKS } from "./tables.ts";
import { OPEN, type Page } from "./task-queries.ts";

/** Newest first. */
export function activeSessions(store: Store): Session[] {
  // Sorted here, since ORDER BY would make SQLite pass over the index and read every ended session.
  return [...store.select<Session>(SESSIONS, "WHERE status = 'active'")].sort((a, b) => b.seq - a.seq);
}

/** One page of sessions, newest first, and how many there are. */
export function sessionPage(store: Store, all: boolean, { limit = -1, offset = 0 }: Page): [Session[], number] {
  const where = all ? "" : "WHERE status = 'active'";
  return [
    [...store.select<Session>(SESSIONS, `${where} ORDER BY seq DESC LIMIT ? OFFSET ?`, [limit, offset])],
    store.prepare(`SELECT count(*) FROM sessions ${where}`).pluck().get() as number,
  ];
}

export function findSession(store: Store, id: string): Session | undefined {
  const [session] = store.select<Session>(SESSIONS, "WHERE id = ?", [id]);
  return session;
}

/** The session that a person means by its id, or the latest with that transcript id. */
export function requireSession(store: Store, id: string): Session {
  const [session] = store.select<Session>(SESSIONS, "WHERE id IN (?, ?) OR transcript_id = ? ORDER BY seq DESC", [
    ...idsMeant("S", id),
    id.trim(),
  ]);
  if (session) return session;
  throw new SpineError("not-found", `There is no session ${id}.`, "Run `spine session list --all` to see the ids.");
}

/** When a session last did something itself. */
export function lastActiveAt(store: Store, sessionId: string): string {
  const sql = `SELECT ts FROM task_events WHERE session_id = ? AND event_type NOT IN ('reaped', 'released', 'identified')
    ORDER BY event_id DESC LIMIT 1`;
  return store.prepare(sql).pluck().get(sessionId) as string;
}

/** The tasks that a session has in progress, the one it touched last first. */
export function heldTasks(store: Store, sessionId: string): Task[] {
  const latestFirst = "ORDER BY (SELECT max(event_id) FROM task_events WHERE task_id = tasks.id) DESC";
  return [...store.select<Task>(TASKS, `WHERE session_id = ? AND status = 'in_progress' ${latestFirst}`, [sessionId])];
}

/** How many tasks a session wrote to, by what it did, and how many paths it claimed. */
export interface SessionCounts {
  touched: number;
  created: number;
  done: number;
  reportedDone: number;
  abandoned: number;
  files: number;
}

export function sessionCounts(store: Store, sessionId: string): SessionCounts {
  const tasks = (test: string): string => `count(DISTINCT task_id) FILTER (WHERE ${test})`;
  const sql = `SELECT count(DISTINCT task_id) AS touched, ${tasks("event_type = 'created'")} AS created,
      ${tasks("to_value = 'done'")} AS done, ${tasks("to_value = 'reported_done'")} AS reportedDone,
      ${tasks("event_type = 'abandoned'")} AS abandoned
    FROM task_events WHERE session_id = ?`;
  const counts = store.prepare(sql).get(sessionId) as Omit<SessionCounts, "files">;
  return { ...counts, files: claimedPaths(store, sessionId).length };
}

/** Every path that a session ever claimed. It comes from the log, since an ended session holds no claims. */
export function claimedPaths(store: Store, sessionId: string): string[] {
  const sql = `SELECT DISTINCT claim.value ->> 'path' FROM task_events, json_each(data, '$.put.claims') AS claim
    WHERE session_id = ? AND event_type = 'claimed' ORDER BY 1`;
  return store.prepare(sql).pluck().all(sessionId) as string[];
}

export function touchedTasks(store: Store, sessionId: string): Pick<Task, "id" | "title" | "status">[] {
  const touched = "WHERE id IN (SELECT task_id FROM task_events WHERE session_id = ?) ORDER BY seq";
  return [...store.select<Task>(TASKS, touched, [sessionId], ["id", "title", "status"])];
}

export function claimsOf(store: Store, sessionId: string): FileClaim[] {
  return store.state(subjectOf({ sessionId })).claims ?? [];
}

export type LiveClaim = FileClaim & { sessionId: string; agent: string };

/** The claims of active sessions, without those whose task is finished. */
export function liveClaims(store: Store): LiveClaim[] {
  const sql = `SELECT path, task_id AS taskId, claimed_at AS claimedAt, claims.session_id AS sessionId, agent
    FROM claims CROSS JOIN sessions ON sessions.id = claims.session_id LEFT JOIN tasks ON tasks.id = task_id
    WHERE sessions.status = 'active' AND (task_id = '' OR tasks.status IN ${OPEN}) ORDER BY path, claimed_at`;
  return store.prepare(sql).all() as LiveClaim[];
}
