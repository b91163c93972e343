import { SpineError } from "../errors.ts";
import type { Draft } from "../events.ts";
import { randomId } from "../ids.ts";
import { type Author, append, chainHead } from "./append.ts";
import type { Store } from "./store.ts";
import type { Codec, Table } from "./table.ts";

/** A group of events that were written together and can be undone together. */
export interface Run {
  id: string;
  /** import, sync, undo, ... */
  kind: string;
  at: string;
  actor: string;
  firstEvent: number;
  /** How many events it wrote. They follow one another in the log. */
  events: number;
  /** Counts and ids only: erasure does not reach it. */
  receipt: Record<string, unknown>;
  undoneBy?: string;
}

export const RUNS: Table = {
  name: "runs",
  subjectColumn: "id",
  fields: {
    id: "plain",
    kind: "plain",
    at: "plain",
    actor: "plain",
    firstEvent: "plain",
    events: "plain",
    receipt: "json",
    undoneBy: "plain",
  } satisfies Record<keyof Run, Codec>,
};

const BULK_EVENTS = 2000;

export function hasRun(store: Store, id: string): boolean {
  return store.prepare("SELECT 1 FROM runs WHERE id = ?").get(id) !== undefined;
}

export function newRunId(store: Store): string {
  return randomId("R", (id) => hasRun(store, id));
}

/** Appends `drafts` as one run and returns its id, which is `author.runId` if that is set. */
export function appendRun(
  store: Store,
  author: Author,
  kind: string,
  receipt: object,
  drafts: Iterable<Draft>,
): string {
  const runId = author.runId ?? newRunId(store);
  const before = chainHead(store).eventId;
  const write = (): void => append(store, { ...author, runId }, drafts);
  if (Array.isArray(drafts) && drafts.length >= BULK_EVENTS) store.inBulk(write);
  else write();
  store
    .prepare("INSERT INTO runs (id, kind, at, actor, first_event, events, receipt) VALUES (?, ?, ?, ?, ?, ?, ?)")
    .run(runId, kind, author.ts, author.actor, before + 1, chainHead(store).eventId - before, JSON.stringify(receipt));
  return runId;
}

/** The latest runs, newest first. */
export function latestRuns(store: Store, limit: number, kind?: string): Run[] {
  return [
    ...store.select<Run>(RUNS, "WHERE kind = coalesce(?, kind) ORDER BY seq DESC LIMIT ?", [kind ?? null, limit]),
  ];
}

export function requireRun(store: Store, id: string): Run {
  const [run] = store.select<Run>(RUNS, "WHERE id = ?", [id.trim().toUpperCase()]);
  if (!run) throw new SpineError("not-found", `There is no run ${id}.`, "Run `spine runs` to see the ids.");
  return run;
}

export function markUndone(store: Store, runId: string, undoneBy: string | null): void {
  store.prepare("UPDATE runs SET undone_by = ? WHERE id = ?").run(undoneBy, runId);
}
