import { type Change, changeOf, PART_KEYS, PART_NAMES, type PartName, type State, type StoredEvent } from "./events.ts";

type Fields = Record<string, unknown>;
export type EventStamp = Pick<StoredEvent, "eventId" | "taskId" | "sessionId" | "ts">;

export function partKey(name: PartName, part: object): string {
  return PART_KEYS[name].map((field) => (part as Fields)[field]).join("\n");
}

/** The one fold. Live writes, history, undo, audit and rebuild all get a subject's state from it. */
export function evolve<Row>(state: State<Row>, change: Change | undefined, stamp: EventStamp): State<Row> {
  if (!change) return state;
  const next: State<Row> = change.reset ? {} : { ...state };
  if (change.set) next.row = patched(next.row as Fields | undefined, change.set, stamp) as Row;
  if (!change.put && !change.drop) return next;
  for (const name of PART_NAMES) {
    const added: object[] | undefined = change.put?.[name];
    const dropped: object[] | undefined = change.drop?.[name];
    if (!added && !dropped) continue;
    const parts = replaced(name, next[name], added ?? [], dropped ?? []);
    if (parts.length > 0) (next as Fields)[name] = parts;
    else delete next[name];
  }
  return next;
}

/** A subject's state after its events, which come in log order. */
export function replay<Row>(events: Iterable<StoredEvent>): State<Row> {
  let state: State<Row> = {};
  for (const event of events) state = evolve(state, changeOf(event), event);
  return state;
}

function patched(row: Fields | undefined, patch: Fields, { eventId, taskId, sessionId, ts }: EventStamp): Fields {
  const next: Fields = row
    ? { ...row, updatedAt: ts }
    : { id: taskId ?? sessionId, seq: eventId, createdAt: ts, updatedAt: ts };
  for (const field in patch) {
    const value = patch[field];
    if (value === null) delete next[field];
    else if (value !== undefined) next[field] = value;
  }
  return next;
}

function replaced(name: PartName, parts: object[] | undefined, added: object[], dropped: object[]): object[] {
  if (!parts) return added;
  const gone = new Set([...added, ...dropped].map((part) => partKey(name, part)));
  return [...parts.filter((part) => !gone.has(partKey(name, part))), ...added];
}
