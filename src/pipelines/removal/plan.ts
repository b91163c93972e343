import { nextSalt } from "../../core/chain.ts";
import { PHRASE_MARK, phraseMark } from "../../core/erasure/phrases.ts";
import { isDistinctive, Wording } from "../../core/erasure/wording.ts";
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
} from "../../core/store/erasure-queries.ts";
import { viewOf } from "../../core/store/import-state.ts";
import { loggedTaskId } from "../../core/store/log-queries.ts";
import type { Store } from "../../core/store/store.ts";
import { subjectOf } from "../../core/store/subjects.ts";
import type { Mark } from "../../core/task.ts";
import { type Affected, tokenOf } from "../bulk-gate.ts";
import { copiesOf, MAX_HOLDERS, namesakesOf } from "./namesakes.ts";
import { sourceLineOf } from "./sources.ts";

/** Which of the other tasks lose the words that they share with the erased ones. */
export type Quotes = "distinctive" | "all" | "none";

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
  quotes: Quotes;
  readings: Reading[];
  /** Of earlier removals. */
  marks: Mark[];
}

/** A task that an undo took back still has its words in the log. */
function idOf(store: Store, typed: string): string {
  const id = loggedTaskId(store, typed);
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

/** The digests of the phrases that are left in other tasks. One other holder shows a `short` title to be common. */
function commonPhrases(
  store: Store,
  ids: string[],
  quoters: Quoter[],
  short: Set<string>,
  quotes: Quotes,
): Set<string> {
  if (quotes !== "distinctive") return new Set(quotes === "all" ? [] : quoters.flatMap(({ digests }) => [...digests]));
  const family = new Set(withDescendants(store, ids));
  const counts = new Map<string, number>();
  for (const { taskId, digests } of quoters) {
    const task = taskId && !family.has(taskId) && store.findTask(taskId);
    if (!task) continue;
    // Agents copy a task's words into step after step, which does not make them common.
    for (const digest of digests)
      if (short.has(digest) || task.tier === "durable") counts.set(digest, (counts.get(digest) ?? 0) + 1);
  }
  return new Set([...counts].flatMap(([digest, count]) => (short.has(digest) || count > MAX_HOLDERS ? digest : [])));
}

/** The tasks that are erased whole: the named ones, their copies, and all that were merged with either. */
function erasedIds(store: Store, typed: string[], quotes: Quotes): string[] {
  const named = withMerged(
    store,
    typed.map((id) => idOf(store, id)),
  );
  if (quotes === "none") return named;
  return withMerged(store, [...named, ...copiesOf(store, named, recordOf(store, named).wording.titles)]);
}

function affected(store: Store, id: string): Affected {
  const { title = "(taken back by an undo)", status = "cancelled" } = store.findTask(id) ?? {};
  return { id, title, status };
}

/** What a removal would erase. Call it inside a transaction. */
export function planRemoval(store: Store, { root, quotes, readings, ...request }: RemovalRequest): RemovalPlan {
  const ids = erasedIds(store, request.ids, quotes);
  const { wording, places } = recordOf(store, ids);
  for (const item of readings.flatMap(({ items }) => items)) {
    if (places.has(placeName(item))) wording.add([{ title: item.title, body: item.body }, sourceLineOf(root, item)]);
  }
  // One salt a store keeps an import at one digest a name, however many removals there are.
  const salt = request.marks.find(({ kind }) => kind === ERASED_MARK)?.value ?? nextSalt();
  const digestOf = (phrase: string): string => phraseMark(phrase, salt).key;
  // An import skips every item with an erased title, so one that another task bears by right is not erased by name.
  const sought = new Set(quotes === "all" ? [...wording.phrases].map(digestOf) : []);
  const namesakes = namesakesOf(store, ids, wording.titles).filter(({ title }) => !sought.has(digestOf(title)));
  const borne = new Set(namesakes.map(({ title }) => textName(title)));
  const titles = [...wording.titles];
  const own = [
    ...ids.map((id) => erasedTaskMark(store, id)),
    ...[...places, ...titles.map(textName).filter((name) => !borne.has(name))].map((name) => erasedMark(name, salt)),
    ...[...wording.phrases].map((phrase) => phraseMark(phrase, salt)),
  ];
  const holders = findHolders(store, [...request.marks, ...own]);
  const quoters = [...holders.quoters.values()].filter(({ taskId }) => taskId);
  const short = new Set(titles.filter((title) => !isDistinctive(title)).map(digestOf));
  const common = commonPhrases(store, ids, quoters, short, quotes);
  for (const { title } of namesakes) common.add(digestOf(title));
  for (const { key } of request.marks) common.delete(key);
  const isOwnBody = (body: string): boolean => [body, ...body.split("\n")].every((text) => !common.has(digestOf(text)));
  const marks = distinctMarks([
    ...request.marks,
    ...own.filter(({ kind, key }) => kind !== PHRASE_MARK || !common.has(key)),
    ...[...wording.bodies].filter(isOwnBody).map((body) => erasedMark(textName(body), salt)),
  ]);
  const holding = (isCommon: boolean): string[] =>
    quoters.flatMap(({ taskId, digests }) =>
      [...digests].some((digest) => common.has(digest) === isCommon) ? (taskId as string) : [],
    );
  const rows = (group: Iterable<string>): Affected[] => [...new Set(group)].map((id) => affected(store, id));
  const [tasks, quoting] = [rows(holders.tasks), rows(holding(false))];
  const sharing = rows([...holding(true), ...namesakes.map(({ id }) => id)]);
  return { tasks, quoting, sharing, marks, token: tokenOf("remove", [tasks, quoting, quotes]) };
}
