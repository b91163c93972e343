import { compact } from "./collections.ts";
import { changeOf, type StoredEvent } from "./events.ts";

/** One thing that happened to a task, as people read it. */
export interface HistoryLine {
  /** Absent from history that was imported. */
  eventId?: number;
  ts: string;
  type: string;
  actor?: string;
  from?: string;
  to?: string;
  note?: string;
  evidence?: string;
  run?: string;
  /** The fields that an edit set. */
  fields?: string[];
}

export function historyLines(event: StoredEvent): HistoryLine[] {
  const { eventId, ts, eventType: type, actor, fromValue: from, toValue: to, note, evidence, runId: run } = event;
  const change = changeOf(event);
  if (change?.history) return change.history.map(({ cursor, at, ...entry }) => ({ ts: at, ...entry }));
  const fields = change?.set && to === null ? Object.keys(change.set) : undefined;
  return [compact({ eventId, ts, type, actor, from, to, note, evidence, run, fields }) as HistoryLine];
}

/** A task's events and imported history in order of time. */
export function historyOf(events: StoredEvent[]): HistoryLine[] {
  return events.flatMap(historyLines).sort((a, b) => (a.ts < b.ts ? -1 : Number(a.ts > b.ts)));
}
