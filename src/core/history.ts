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
  const fields = change?.set && !change.reset && to === null ? Object.keys(change.set) : undefined;
  return [compact({ eventId, ts, type, actor, from, to, note, evidence, run, fields }) as HistoryLine];
}

const LATEST_LINES = 100;

export interface LatestHistory {
  /** In order of time. */
  history: HistoryLine[];
  /** Whether the log has earlier lines. */
  moreHistory: boolean;
}

/** The last lines of a task's events and imported history. It reads `newestFirst` no further than it must. */
export function latestHistory(newestFirst: Iterable<StoredEvent>): LatestHistory {
  let lines: HistoryLine[] = [];
  for (const event of newestFirst) {
    lines = historyLines(event).concat(lines);
    if (lines.length > LATEST_LINES) break;
  }
  const history = lines.slice(-LATEST_LINES).sort((a, b) => (a.ts < b.ts ? -1 : Number(a.ts > b.ts)));
  return { history, moreHistory: lines.length > LATEST_LINES };
}
