import { sameData } from "../../core/collections.ts";
import type { Draft } from "../../core/events.ts";
import { randomId } from "../../core/ids.ts";
import { statusPatch } from "../../core/rules.ts";
import { type KnownIds, type Session, withIds } from "../../core/session.ts";
import { claimsOf, findSession, heldTasks } from "../../core/store/session-queries.ts";
import { type Transaction, transactionOf, type Workspace } from "../workspace/workspace.ts";
import { agentName, sessionOf, type Worker, type WorkerNames, workerOf } from "./caller.ts";
import { withClaudeIds } from "./claude-ids.ts";
import { thisHost } from "./process.ts";

/** All that can be learnt of a session from `ids`, ready to be stored. */
export function completeIds(workspace: Workspace, ids: KnownIds): KnownIds {
  const known = withClaudeIds(workspace, ids);
  return known.pid ? withIds(known, "process", { host: thisHost() }) : known;
}

/** The worker's active session, opened if there is none. The rest of the transaction is credited to it. */
export function joinSession(workspace: Workspace, { store, author, record }: Transaction, worker: Worker): Session {
  let session = sessionOf(store, worker);
  if (!session) {
    const sessionId = randomId("S", (id) => findSession(store, id) !== undefined);
    const names = { owner: worker.owner, agent: agentName(store, worker) };
    const set = { ...names, status: "active", ...completeIds(workspace, worker.ids) } as const;
    record({ type: "created", sessionId, change: { set } });
    session = findSession(store, sessionId) as Session;
  }
  author.sessionId = session.id;
  return session;
}

/** The session that a write acts for: the named worker's, else the one it is credited to, else the caller's. */
export function actingSession(workspace: Workspace, transaction: Transaction, names: WorkerNames): Session {
  const { store, author } = transaction;
  const credited = !names.agent && !names.owner && author.sessionId && findSession(store, author.sessionId);
  return credited || joinSession(workspace, transaction, workerOf(workspace, names));
}

/** The event that gives a session `ids`, or undefined if it has them already. */
export function identified(session: Session, { knownBy, ...ids }: KnownIds): Draft | undefined {
  if (sameData({ ...session, ...ids }, session)) return undefined;
  const set = { ...ids, knownBy: { ...session.knownBy, ...knownBy } };
  return { type: "identified", sessionId: session.id, change: { set } };
}

/** Ends a session, drops its claims and puts its tasks back to pending. Returns the ids of those tasks. */
export function endSession(
  transaction: Transaction,
  { id }: Session,
  status: "closed" | "reaped",
  why?: string,
): string[] {
  const { store, author } = transaction;
  // Freeing its tasks is part of this session's story, whoever ends it.
  const { record } = transactionOf(store, { ...author, sessionId: id });
  const tasks = heldTasks(store, id);
  for (const task of tasks) {
    const set = statusPatch(task, "pending", author);
    record({ type: "released", taskId: task.id, note: `Session ${id} was ${status}.`, change: { set } });
  }
  const claims = claimsOf(store, id).map(({ path, taskId }) => ({ path, taskId }));
  const change = { set: { status, endedAt: author.ts }, ...(claims.length > 0 && { drop: { claims } }) };
  record({ type: status, sessionId: id, note: why, change });
  return tasks.map((task) => task.id);
}
