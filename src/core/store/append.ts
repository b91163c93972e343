import { chainHash, GENESIS_HASH, nextSalt } from "../chain.ts";
import type { Draft, State, StoredEvent } from "../events.ts";
import { evolve } from "../fold.ts";
import type { Task } from "../task.ts";
import { childNumberer } from "./addresses.ts";
import { Inserter } from "./inserter.ts";
import { Projector } from "./projector.ts";
import type { Store } from "./store.ts";
import { subjectOf } from "./subjects.ts";
import { EVENTS } from "./tables.ts";

/** Who writes, and when. */
export interface Author {
  actor: string;
  ts: string;
  sessionId?: string | undefined;
  runId?: string | undefined;
}

export interface ChainHead {
  eventId: number;
  hash: string;
}

export function chainHead(store: Store): ChainHead {
  const sql = "SELECT event_id AS eventId, hash FROM task_events ORDER BY event_id DESC LIMIT 1";
  return (store.prepare(sql).get() as ChainHead | undefined) ?? { eventId: 0, hash: GENESIS_HASH };
}

// SQLite keeps UTF-8, so a lone surrogate would come back as other text and break the chain.
const storable = (text: string | undefined): string | null => text?.toWellFormed() ?? null;

/** The one write path: chains each event onto the log and projects it. Call it inside `store.write`. */
export function append(store: Store, author: Author, drafts: Iterable<Draft>): void {
  const log = new Inserter(store, EVENTS, false);
  const projector = new Projector(store);
  let { eventId, hash } = chainHead(store);
  const numberChild = childNumberer(store);
  for (const draft of drafts) {
    const subject = subjectOf(draft);
    let before: State = {};
    if (draft.type !== "created") {
      projector.flush();
      before = store.state(subject);
    }
    numberChild(draft, before.row as Task | undefined);
    const event: StoredEvent = {
      eventId: ++eventId,
      taskId: draft.taskId ?? null,
      sessionId: draft.sessionId ?? (draft.taskId ? author.sessionId : null) ?? null,
      ts: author.ts,
      actor: author.actor,
      eventType: draft.type,
      fromValue: draft.from ?? null,
      toValue: draft.to ?? null,
      runId: author.runId ?? null,
      note: storable(draft.note),
      evidence: storable(draft.evidence),
      data: draft.change ? JSON.stringify(draft.change) : null,
      salt: nextSalt(),
      digest: null,
      hash: "",
    };
    // JSON escapes a lone surrogate, so this rare change is the only kind that the tables could not hold as it is.
    if (event.data?.includes("\\ud")) {
      event.data = JSON.stringify(draft.change, (_, value) => (typeof value === "string" ? storable(value) : value));
      draft.change = JSON.parse(event.data);
    }
    const after = evolve(before, draft.change, event);
    if (before.row?.status !== after.row?.status) {
      event.fromValue = before.row?.status ?? null;
      event.toValue = after.row?.status ?? null;
      if (event.toValue === "done") event.evidence ??= storable((after.row as Task).evidence);
    }
    hash = chainHash(hash, event);
    event.hash = hash;
    log.add(event, "");
    projector.project(subject, before, after);
  }
  log.flush();
  projector.flush();
}
