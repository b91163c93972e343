import { claimsOf, heldTasks, type LiveClaim } from "../../core/store/session-queries.ts";
import type { Store } from "../../core/store/store.ts";
import { sessionOf } from "../sessions/caller.ts";
import { recordClaims, rivalClaims } from "../sessions/claims.ts";
import { completeIds, endSession, identified, joinSession } from "../sessions/lifecycle.ts";
import { type Transaction, transactionOf, type Workspace } from "../workspace/workspace.ts";
import type { AgentEvent } from "./event.ts";
import { captureTask, captureTodos } from "./native.ts";

/** A file that is edited over and over is claimed again this often, which shows that its session is not idle. */
const RECLAIM_AFTER_MS = 300_000;

/** Claims an edited file. Returns the collisions on it, and those that others caused since the session's last claim. */
function claimEdit(transaction: Transaction, sessionId: string, path: string): LiveClaim[] {
  const { store, author } = transaction;
  const taskId = heldTasks(store, sessionId)[0]?.id ?? "";
  const claims = claimsOf(store, sessionId);
  const lastClaimedAt =
    claims
      .map(({ claimedAt }) => claimedAt)
      .sort()
      .at(-1) ?? "";
  const held = claims.find((claim) => claim.path === path && claim.taskId === taskId);
  if (!held) recordClaims(transaction, sessionId, taskId, [path]);
  const rivals = rivalClaims(store, sessionId);
  const news = rivals.filter(({ claimedAt }) => claimedAt > lastClaimedAt);
  if (held && (news.length > 0 || Date.parse(author.ts) - Date.parse(held.claimedAt) > RECLAIM_AFTER_MS)) {
    recordClaims(transaction, sessionId, taskId, [path]);
  }
  return rivals.filter((rival) => rival.meets === path || news.includes(rival));
}

/** Writes what a hook saw, dated when it saw it, and returns the collisions to tell. Call it inside a write. */
export function recordEvent(workspace: Workspace, store: Store, { at, worker, happenings }: AgentEvent): LiveClaim[] {
  const transaction = transactionOf(store, { actor: workspace.author().actor, ts: at });
  return happenings.flatMap((happening) => {
    if (happening.kind === "end" && !sessionOf(store, worker)) return [];
    const session = joinSession(workspace, transaction, worker);
    if (happening.kind === "edit") return claimEdit(transaction, session.id, happening.path);
    if (happening.kind === "task") captureTask(transaction, happening);
    else if (happening.kind === "todos") captureTodos(transaction, happening);
    else if (happening.kind === "end") endSession(transaction, session, "closed");
    // A conversation that is resumed after a crash has a new process.
    else transaction.record(identified(session, completeIds(workspace, worker.ids)));
    return [];
  });
}
