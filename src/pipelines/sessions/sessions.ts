import { resolve } from "node:path";
import { SpineError } from "../../core/errors.ts";
import { type KnownIds, type Session, withIds } from "../../core/session.ts";
import {
  claimedPaths,
  heldTasks,
  lastActiveAt,
  requireSession,
  type SessionCounts,
  sessionCounts,
  sessionPage,
  touchedTasks,
} from "../../core/store/session-queries.ts";
import type { Store } from "../../core/store/store.ts";
import type { Page, TaskSummary } from "../../core/store/task-queries.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { sessionOf, type WorkerNames, workerOf } from "./caller.ts";
import { actingSession, completeIds, endSession, identified, joinSession } from "./lifecycle.ts";
import { isPid, type ProcessState, processState } from "./process.ts";

export interface IdInput extends WorkerNames {
  name?: string | undefined;
  transcriptId?: string | undefined;
  pid?: number | undefined;
  cwd?: string | undefined;
}
type WhichSession = WorkerNames & { id?: string | undefined };

export type SessionReceipt = Pick<Session, "id" | "status" | "owner" | "agent">;
export type SessionRow = Session & {
  lastActiveAt: string;
  /** Absent once it has ended. */
  process?: ProcessState;
  /** What it has in progress. */
  tasks: TaskSummary[];
};
export type SessionTotals = { durationSeconds: number; counts: SessionCounts };
export type SessionDetail = SessionRow & SessionTotals & { touched: TaskSummary[]; files: string[] };
export type ClosedSession = SessionReceipt & SessionTotals & { released: string[] };

const receiptOf = ({ id, status, owner, agent }: Session): SessionReceipt => ({ id, status, owner, agent });

function givenIds(workspace: Workspace, { name, transcriptId, pid, cwd }: IdInput): KnownIds {
  if (pid !== undefined && !isPid(pid)) {
    throw new SpineError("bad-input", `${pid} is not a process id.`, "Give the pid of the agent's own process.");
  }
  const texts = { name: name?.trim(), transcriptId: transcriptId?.trim(), cwd: cwd && resolve(workspace.cwd, cwd) };
  return withIds({}, "given", { ...texts, pid });
}

/** Opens the caller's session. One that is open already is kept, and takes the ids that are given. */
export function openSession(workspace: Workspace, input: IdInput): SessionReceipt & { opened: boolean } {
  const given = givenIds(workspace, input);
  return workspace.write((transaction) => {
    const worker = workerOf(workspace, input, given);
    const opened = !sessionOf(transaction.store, worker);
    const session = joinSession(workspace, transaction, worker);
    if (!opened) transaction.record(identified(session, completeIds(workspace, given)));
    return { ...receiptOf(session), opened };
  });
}

/** Says after the fact whose a session was: it takes the ids that are given or, with none, the caller's own. */
export function claimSession(workspace: Workspace, input: IdInput & WhichSession): SessionReceipt & KnownIds {
  const given = givenIds(workspace, input);
  if (input.id && !workspace.hasStore) requireSession(workspace.reader(), input.id);
  return workspace.write((transaction) => {
    const session = input.id
      ? requireSession(transaction.store, input.id)
      : actingSession(workspace, transaction, input);
    const ids = completeIds(workspace, given.knownBy ? given : workerOf(workspace).ids);
    transaction.record(identified(session, ids));
    return { ...receiptOf(session), ...ids };
  });
}

function chosenSession(workspace: Workspace, store: Store, input: WhichSession): Session {
  const session = input.id ? requireSession(store, input.id) : sessionOf(store, workerOf(workspace, input));
  if (session) return session;
  throw new SpineError("no-session", "You have no open session.", "Give a session's id, from `spine session list`.");
}

function totalsOf(store: Store, { id, createdAt, endedAt, status }: Session, now: Date): SessionTotals {
  // Nobody saw a reaped session end, so it lasted until its last work.
  const end = status === "reaped" ? lastActiveAt(store, id) : (endedAt ?? now.toISOString());
  const durationSeconds = Math.max(0, Math.round((Date.parse(end) - Date.parse(createdAt)) / 1000));
  return { durationSeconds, counts: sessionCounts(store, id) };
}

export function assertActive({ id, status }: Session): void {
  if (status === "active") return;
  throw new SpineError("ended", `${id} was ${status} already.`, `Run \`spine session show ${id}\` to see what it did.`);
}

export function closeSession(workspace: Workspace, input: WhichSession): ClosedSession {
  if (!workspace.hasStore) chosenSession(workspace, workspace.reader(), input);
  return workspace.write((transaction) => {
    const { store } = transaction;
    const session = chosenSession(workspace, store, input);
    assertActive(session);
    const released = endSession(transaction, session, "closed");
    return { ...receiptOf(session), status: "closed", ...totalsOf(store, session, workspace.now()), released };
  });
}

export function sessionRow(store: Store, session: Session): SessionRow {
  return {
    ...session,
    lastActiveAt: lastActiveAt(store, session.id),
    ...(session.status === "active" && { process: processState(session) }),
    tasks: heldTasks(store, session.id).map(({ id, title, status }) => ({ id, title, status })),
  };
}

export function listSessions(
  workspace: Workspace,
  input: Page & { all?: boolean | undefined },
): { sessions: SessionRow[]; total: number } {
  return workspace.read((store) => {
    const [sessions, total] = sessionPage(store, input.all ?? false, input);
    return { sessions: sessions.map((session) => sessionRow(store, session)), total };
  });
}

export function showSession(workspace: Workspace, input: WhichSession): SessionDetail {
  return workspace.read((store) => {
    const session = chosenSession(workspace, store, input);
    return {
      ...sessionRow(store, session),
      ...totalsOf(store, session, workspace.now()),
      touched: touchedTasks(store, session.id),
      files: claimedPaths(store, session.id),
    };
  });
}
