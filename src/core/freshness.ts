import type { Draft } from "./events.ts";
import { isOpen, type Task } from "./task.ts";
import { daysLater } from "./time.ts";

const STALE_AFTER_DAYS = 30;
const GRACE_DAYS = 7;
/** Any other risk tier bears risk. */
export const RISKLESS_TIERS = ["low", "none"];

export const VERIFICATION_OUTCOMES = ["verified", "failed"] as const;
export type VerificationOutcome = (typeof VERIFICATION_OUTCOMES)[number];

export type Freshness = VerificationOutcome | "stale" | "unverified" | "unproven" | "quiet";
export type FreshnessFacts = Pick<Task, "status" | "riskTier" | "verificationStatus" | "lastVerifiedAt"> &
  Partial<Pick<Task, "createdAt">>;

/** The two times that freshness is judged against. */
export interface Horizon {
  /** A verification from before this is stale. */
  staleBefore: string;
  /** A risk-bearing task from before this should have been verified. */
  graceBefore: string;
}

export function horizonAt(now: Date): Horizon {
  return {
    staleBefore: daysLater(now, -STALE_AFTER_DAYS).toISOString(),
    graceBefore: daysLater(now, -GRACE_DAYS).toISOString(),
  };
}

function isAtRisk({ status, riskTier }: FreshnessFacts): boolean {
  return riskTier !== undefined && isOpen(status) && !RISKLESS_TIERS.includes(riskTier.toLowerCase());
}

/** How far a task's recorded state can be trusted. `createdAt` matters only where there is a risk tier. */
export function freshnessOf(task: FreshnessFacts, { staleBefore, graceBefore }: Horizon): Freshness {
  const { status, lastVerifiedAt, createdAt } = task;
  const recorded = task.verificationStatus?.toLowerCase();
  if (recorded === "failed") return "failed";
  if (lastVerifiedAt && recorded === "verified") return lastVerifiedAt < staleBefore ? "stale" : "verified";
  if (lastVerifiedAt && recorded === "stale") return "stale";
  if (status === "reported_done") return "unproven";
  const isOverdue = isAtRisk(task) && createdAt !== undefined && createdAt < graceBefore;
  return status === "done" || isOverdue ? "unverified" : "quiet";
}

/** Whether there is a gap that is worth someone's time. */
export function needsVerification(task: FreshnessFacts, freshness: Freshness): boolean {
  return freshness !== "quiet" && freshness !== "verified" && (task.status === "done" || isAtRisk(task));
}

/** The event for a verification at `ts`. `movedTo` is the new place of the task's evidence. */
export function verification(
  taskId: string,
  outcome: VerificationOutcome,
  ts: string,
  note?: string,
  movedTo?: string,
): Draft {
  return {
    type: outcome === "verified" ? "verified" : "verification_failed",
    taskId,
    note,
    evidence: movedTo,
    change: { set: { verificationStatus: outcome, lastVerifiedAt: ts, evidence: movedTo } },
  };
}
