import { type Horizon, RISKLESS_TIERS } from "../freshness.ts";
import type { Store } from "./store.ts";
import { OPEN, type TaskFilter, whereOf } from "./task-queries.ts";

// `needsVerification` as SQL, so that a page of a list need not load every match. A test holds the two together.
const NEEDS_VERIFICATION = `(status = 'done' OR lower(risk_tier) NOT IN ('${RISKLESS_TIERS.join("','")}') AND status IN ${OPEN})
  AND CASE
    WHEN lower(verification_status) = 'failed' THEN TRUE
    WHEN last_verified_at NOT NULL AND lower(verification_status) = 'verified' THEN last_verified_at < :staleBefore
    WHEN last_verified_at NOT NULL AND lower(verification_status) = 'stale' THEN TRUE
    ELSE status = 'done' OR created_at < :graceBefore END`;

export interface Tally {
  total: number;
  needVerification: number;
}

/** Counts the matching tasks, up to `upTo`, and those among them that need verification, in one scan. */
export function tallyTasks(store: Store, filter: TaskFilter, horizon: Horizon, upTo = Infinity): Tally {
  const [where, parameters] = whereOf(filter);
  const rows = upTo === Infinity ? `tasks ${where}` : `(SELECT * FROM tasks ${where} LIMIT :upTo)`;
  const sql = `SELECT count(*) AS total, count(*) FILTER (WHERE ${NEEDS_VERIFICATION}) AS needVerification FROM ${rows}`;
  return store.prepare(sql).get(parameters, { ...horizon, upTo }) as Tally;
}

export function createdAtOf(store: Store, id: string): string {
  return store.prepare("SELECT created_at FROM tasks WHERE id = ?").pluck().get(id) as string;
}
