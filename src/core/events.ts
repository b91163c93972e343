import type { HistoryEntry } from "./item.ts";
import type { FileClaim, Session } from "./session.ts";
import type { Binding, Link, Mark, Patch, Task } from "./task.ts";

/**
 * An event changes one subject: a task, a session, or the store itself.
 * A subject's state is its row and its parts. All of it comes from folding the subject's own events.
 */
export interface Parts {
  bindings?: Binding[];
  links?: Link[];
  marks?: Mark[];
  claims?: FileClaim[];
}
export type PartName = keyof Parts;

export interface State<Row = Task | Session> extends Parts {
  row?: Row;
}

/** The fields that identify a part within its subject. */
export const PART_KEYS = {
  bindings: ["surface", "key"],
  links: ["linkType", "toTask"],
  marks: ["kind", "key"],
  claims: ["path", "taskId"],
} as const satisfies Record<PartName, readonly string[]>;
export const PART_NAMES = Object.keys(PART_KEYS) as PartName[];

export type PartKeys = {
  bindings?: Pick<Binding, "surface" | "key">[];
  links?: Link[];
  marks?: Pick<Mark, "kind" | "key">[];
  claims?: Pick<FileClaim, "path" | "taskId">[];
};

/** Applied in this order. It may hold free text of its own subject only, so that erasure can find all of it. */
export interface Change {
  /** Forget the subject's row and parts. */
  reset?: true;
  set?: Patch<Task> | Patch<Session>;
  drop?: PartKeys;
  /** Adds parts, or replaces those with the same key. */
  put?: Parts;
  /** Imported history. It is shown with the task and changes no state. */
  history?: HistoryEntry[];
}

/** An event that has been decided and not yet written. With neither id, its subject is the store. */
export interface Draft {
  /** A past-tense fact. "created" promises that the subject is new. */
  type: string;
  taskId?: string;
  /** The subject, where there is no task. */
  sessionId?: string;
  change?: Change;
  note?: string;
  evidence?: string;
  /** Never free text. Left out, they are the status before and after, if it changed. */
  from?: string;
  to?: string;
}

/** A row of the log. */
export interface StoredEvent {
  eventId: number;
  taskId: string | null;
  /** With a task: the session that acted. Without: the subject. */
  sessionId: string | null;
  ts: string;
  actor: string;
  eventType: string;
  fromValue: string | null;
  toValue: string | null;
  runId: string | null;
  /** Free text: `note`, `evidence` and `data`, the change as JSON. Erasure clears these and `salt`. */
  note: string | null;
  evidence: string | null;
  data: string | null;
  salt: string | null;
  /** Stands in for the free text and the salt once they are erased; null until then. */
  digest: string | null;
  hash: string;
}

export function changeOf(event: Pick<StoredEvent, "data">): Change | undefined {
  return event.data === null ? undefined : (JSON.parse(event.data) as Change);
}
