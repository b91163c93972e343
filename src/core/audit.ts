import { chainHash, GENESIS_HASH } from "./chain.ts";
import type { StoredEvent } from "./events.ts";

/** file, log and anchor: the truth is harmed, and only a restore helps. schema and row: a rebuild mends it. */
export interface Damage {
  kind: "file" | "log" | "anchor" | "schema" | "row";
  message: string;
  event?: number;
  table?: string;
  /** The id of the task or session that the row belongs to. */
  id?: string;
  /** The snapshot that shows it. */
  snapshot?: string;
}

/** The events that account for cleared text earlier in their subject's history. */
export const ERASED_EVENT = "erased";
export const REDACTED_EVENT = "redacted";

export function subjectIdOf({ taskId, sessionId }: Pick<StoredEvent, "taskId" | "sessionId">): string {
  return taskId ?? sessionId ?? "";
}

export function logDamage(event: number, fault: string): Damage {
  return { kind: "log", event, message: `Event ${event} ${fault}.` };
}

/** The first event that is not as it was written. `events` is the whole log, in order. */
export function firstBadEvent(events: Iterable<StoredEvent>): Damage | undefined {
  const unaccounted = new Map<string, number>();
  let previous = GENESIS_HASH;
  let expectedId = 1;
  for (const event of events) {
    const { eventId, eventType } = event;
    if (eventId > expectedId) return logDamage(expectedId, "is missing from the log");
    const isCleared = event.salt === null;
    // The chain covers either the text or its digest, so the other must not be there.
    const uncovered = isCleared ? (event.note ?? event.evidence ?? event.data) : event.digest;
    if (uncovered !== null || chainHash(previous, event) !== event.hash) {
      const about = event.taskId ? `(${eventType}, ${event.taskId})` : `(${eventType})`;
      return logDamage(eventId, `${about} was altered, moved or inserted: it does not match its hash`);
    }
    const subject = subjectIdOf(event);
    if (isCleared) unaccounted.set(subject, unaccounted.get(subject) ?? eventId);
    else if (eventType === ERASED_EVENT || eventType === REDACTED_EVENT) unaccounted.delete(subject);
    previous = event.hash;
    expectedId++;
  }
  const [cleared] = unaccounted.values();
  return cleared === undefined ? undefined : logDamage(cleared, "had its text cleared, and no removal is recorded");
}
