import { SpineError } from "../../core/errors.ts";
import { activeSessions, liveClaims, requireSession } from "../../core/store/session-queries.ts";
import type { Store } from "../../core/store/store.ts";
import { plural } from "../../core/text.ts";
import type { Transaction, Workspace } from "../workspace/workspace.ts";
import { endSession } from "./lifecycle.ts";
import { assertActive, type SessionRow, sessionRow } from "./sessions.ts";

export interface ReapOptions {
  /** Also reap sessions that did nothing for this many minutes, unless their process is seen to run. */
  idle?: number | undefined;
  /** Reap this session and no other. */
  close?: string | undefined;
  force?: boolean | undefined;
}

export type JudgedSession = SessionRow & { why: string; claims: number };

/** Every active session, under what would happen to it. */
export interface ReapPlan {
  reap: JudgedSession[];
  keep: JudgedSession[];
}

const PROCESS_WORDS = {
  gone: "its process is gone",
  running: "its process is running",
  "other-host": "its process is on another host",
  unknown: "it has no pid",
} as const;

function judge(session: SessionRow, { idle, close, force }: ReapOptions, now: Date): [reap: boolean, why: string] {
  const { id, process = "unknown" } = session;
  const state = PROCESS_WORDS[process];
  if (close !== undefined) {
    if (force || process === "gone" || process === "unknown") return [true, `it was named, and ${state}`];
    throw new SpineError("not-gone", `${id} may still be at work: ${state}.`, "Add --force to reap it all the same.");
  }
  const minutes = Math.floor((now.getTime() - Date.parse(session.lastActiveAt)) / 60_000);
  if (process === "gone" || idle === undefined || minutes < idle) return [process === "gone", state];
  return [process !== "running", `idle for ${plural(minutes, "minute")}; ${state}`];
}

/** What reaping would do. Call it inside a transaction of `store`. */
export function planReap(store: Store, now: Date, options: ReapOptions = {}): ReapPlan {
  if (options.force && options.close === undefined) {
    throw new SpineError("bad-input", "--force applies to one session.", "Name it with --close <id>.");
  }
  const plan: ReapPlan = { reap: [], keep: [] };
  const claims = new Map<string, number>();
  for (const { sessionId } of liveClaims(store)) claims.set(sessionId, (claims.get(sessionId) ?? 0) + 1);
  for (const session of options.close === undefined ? activeSessions(store) : [requireSession(store, options.close)]) {
    assertActive(session);
    const row = sessionRow(store, session);
    const [isReaped, why] = judge(row, options, now);
    plan[isReaped ? "reap" : "keep"].push({ ...row, why, claims: claims.get(row.id) ?? 0 });
  }
  return plan;
}

/** Marks the plan's sessions as reaped and frees their tasks and claims. Call it in the transaction that made it. */
export function applyReap(transaction: Transaction, plan: ReapPlan): void {
  for (const session of plan.reap) endSession(transaction, session, "reaped", session.why);
}

export function reap(
  workspace: Workspace,
  options: ReapOptions & { apply?: boolean | undefined },
): ReapPlan & { applied: boolean } {
  const applied = options.apply ?? false;
  if (!applied || !workspace.hasStore) {
    return { applied, ...workspace.read((store) => planReap(store, workspace.now(), options)) };
  }
  return workspace.write((transaction) => {
    const plan = planReap(transaction.store, workspace.now(), options);
    applyReap(transaction, plan);
    return { applied, ...plan };
  });
}
