import { isOpen, type Task } from "./task.ts";
import { DAY_MS } from "./time.ts";

export const STALE_AFTER_DAYS = 30;

export type Freshness = "verified" | "stale" | "failed" | "unverified" | "unproven" | "quiet";
export type FreshnessFacts = Pick<Task, "status" | "riskTier" | "verificationStatus" | "lastVerifiedAt">;

/** How far a task's recorded state can be trusted at `now`. */
export function freshnessOf(task: FreshnessFacts, now: Date): Freshness {
  if (task.verificationStatus === "failed") return "failed";
  if (task.verificationStatus === "verified" && task.lastVerifiedAt) {
    return now.getTime() - Date.parse(task.lastVerifiedAt) > STALE_AFTER_DAYS * DAY_MS ? "stale" : "verified";
  }
  if (task.status === "reported_done") return "unproven";
  return isOpen(task.status) ? "quiet" : "unverified";
}
