import { nextSalt } from "../../core/chain.ts";
import { PHRASE_MARK, phraseMark } from "../../core/erasure/phrases.ts";
import { Wording } from "../../core/erasure/wording.ts";
import { SpineError } from "../../core/errors.ts";
import { changeOf } from "../../core/events.ts";
import type { Reading } from "../../core/item.ts";
import { ERASED_MARK, erasedMark, placeName, textName } from "../../core/merge/erased.ts";
import {
  distinctMarks,
  erasedTaskMark,
  findHolders,
  isErasedAlready,
  type Quoter,
  withDescendants,
  withMerged,
} from "../../core/store/erase.ts";
import { viewOf } from "../../core/store/import-state.ts";
import type { Store } from "../../core/store/store.ts";
import { subjectOf } from "../../core/store/subjects.ts";
import type { Mark } from "../../core/task.ts";
import { type Affected, tokenOf } from "../bulk-gate.ts";
import { sourceLineOf } from "./sources.ts";

/** A phrase that more unrelated tasks than this hold is common wording, such as a template's, and not one task's own. */
const MAX_QUOTERS = 5;

export interface RemovalPlan {
  /** Erased whole. */
  tasks: Affected[];
  /** They stay, without the words that they quote. */
  quoting: Affected[];
  /** They keep wording that they share with the erased tasks. */
  sharing: Affected[];
  marks: Mark[];
  token: string;
}

export interface RemovalRequest {
  root: string;
  ids: string[];
  keepQuotes: boolean;
  readings: Reading[];
  /** Of earlier removals. */
  marks: Mark[];
}

/** A task that an undo took back still has its words in the log. */
function idOf(store: Store, typed: string): string {
  const name = typed.trim().toUpperCase();
  const id = [name, `T-${name}`].find((form) => store.wasIssued(form)) ?? store.task(typed).id;
  if (!isErasedAlready(store, id)) return id;
  throw new SpineError("erased", `${id} is already removed.`, "`spine-admin resume` checks again for its words.");
}

/** All that the tasks ever said, and the source items that ever stood for them. */
export function recordOf(store: Store, ids: string[]): { wording: Wording; places: Set<string> } {
  const [wording, places] = [new Wording(), new Set<string>()];
  // An item that was split off speaks for another task now.
  const theirs = new Set(
    viewOf(store).bindings.flatMap((known) => (ids.includes(known.taskId) ? [] : placeName(known))),
  );
  for (const event of ids.flatMap((taskId) => store.eventsOf(subjectOf({ taskId })))) {
    const { set, put, history } = changeOf(event) ?? {};
    const bindings = put?.bindings?.filter((binding) => !theirs.has(placeName(binding))) ?? [];
    if (!(set && "erasedAt" in set)) wording.add([event.note, set, history, bindings]);
    for (const binding of bindings) places.add(placeName(binding));
  }
  return { wording, places };
}

/** The digests of the phrases that are left in other tasks. */
function commonPhrases(store: Store, ids: string[], quoters: Quoter[], keepQuotes: boolean): Set<string> {
  const family = new Set(keepQuotes ? [] : withDescendants(store, ids));
  const counts = new Map<string, number>();
  for (const { taskId, digests } of quoters) {
    if (!taskId || family.has(taskId) || !store.findTask(taskId)) continue;
    for (const digest of digests) counts.set(digest, (counts.get(digest) ?? 0) + 1);
  }
  return new Set([...counts].flatMap(([digest, count]) => (keepQuotes || count > MAX_QUOTERS ? digest : [])));
}

function affected(store: Store, id: string): Affected {
  const { title = "(taken back by an undo)", status = "cancelled" } = store.findTask(id) ?? {};
  return { id, title, status };
}

/** What a removal would erase. Call it inside a transaction. */
export function planRemoval(store: Store, { root, keepQuotes, readings, ...request }: RemovalRequest): RemovalPlan {
  const ids = withMerged(
    store,
    request.ids.map((typed) => idOf(store, typed)),
  );
  const { wording, places } = recordOf(store, ids);
  for (const item of readings.flatMap(({ items }) => items)) {
    if (places.has(placeName(item))) wording.add([{ title: item.title, body: item.body }, sourceLineOf(root, item)]);
  }
  // One salt a store keeps an import at one digest a name, however many removals there are.
  const salt = request.marks.find(({ kind }) => kind === ERASED_MARK)?.value ?? nextSalt();
  const own = [
    ...ids.map((id) => erasedTaskMark(store, id)),
    ...[...places, ...[...wording.titles].map(textName)].map((name) => erasedMark(name, salt)),
    ...[...wording.phrases].map((phrase) => phraseMark(phrase, salt)),
  ];
  const holders = findHolders(store, [...request.marks, ...own]);
  const quoters = [...holders.quoters.values()].filter(({ taskId }) => taskId);
  const common = commonPhrases(store, ids, quoters, keepQuotes);
  for (const { key } of request.marks) common.delete(key);
  const isOwnBody = (body: string): boolean =>
    [body, ...body.split("\n")].every((text) => !common.has(phraseMark(text, salt).key));
  const marks = distinctMarks([
    ...request.marks,
    ...own.filter(({ kind, key }) => kind !== PHRASE_MARK || !common.has(key)),
    ...[...wording.bodies].filter(isOwnBody).map((body) => erasedMark(textName(body), salt)),
  ]);
  const holding = (isCommon: boolean): Affected[] =>
    quoters.flatMap(({ taskId, digests }) =>
      [...digests].some((digest) => common.has(digest) === isCommon) ? affected(store, taskId as string) : [],
    );
  const [tasks, quoting] = [[...holders.tasks].map((id) => affected(store, id)), holding(false)];
  return { tasks, quoting, sharing: holding(true), marks, token: tokenOf("remove", [tasks, quoting]) };
}
