import { groupBy } from "../collections.ts";
import { isClosing, place, type SourceItem } from "../item.ts";
import { matchMentions } from "../matching/match.ts";
import type { KnownMention, MatchTarget, Mention } from "../matching/mention.ts";
import { isRow } from "../matching/rows.ts";
import { type Binding, isOpen, type Task } from "../task.ts";
import { type Entry, follow, headOf } from "./entry.ts";
import { bind, type Identified } from "./identify.ts";
import { keptApart } from "./kept-apart.ts";
import type { KnownBinding, StoreView } from "./view.ts";

/** Two things that are likely, but not surely, one task. A string is a stored task. */
export interface Likeness {
  entry: Entry;
  other: Entry | string;
  why: string;
}

const isMatchable = ({ item, skip }: Entry): boolean => !skip && item.kind !== "job" && item.surface !== "statusline";

/**
 * Puts each new finished copy on the task of its open original. Where the copy was there first, the open item may be
 * a new round of the work, so the two are only offered as duplicates.
 */
export function joinClosedCopies({ entries, byKey }: Identified): Likeness[] {
  return entries.flatMap((copy) => {
    const original = copy.item.closes === undefined ? undefined : byKey.get(copy.item.closes);
    if (!original || original.skip || copy.skip) return [];
    if (!copy.task) follow(copy, original, `a finished copy of ${place(original.item)}`);
    return copy.task && !original.task ? { entry: original, other: copy, why: "same text as a finished task" } : [];
  });
}

/** Ties the items that nothing else has identified to tasks with the same or nearly the same words. */
export function joinByText(
  surfaces: Identified[],
  entries: Entry[],
  unread: KnownBinding[],
  view: StoreView,
): Likeness[] {
  const fresh = entries.filter((entry) => !entry.task && !entry.follows && isMatchable(entry));
  const [first] = fresh;
  if (!first) return [];
  const handMade = view.handMadeTasks().filter(({ tier, status }) => tier === "durable" || isOpen(status));
  // Rows of one database are all different tasks, so a board alone needs no matching.
  const alone = first.item.surface;
  const isAlone = isRow(first.item) && handMade.length === 0 && view.bindings.every(({ surface }) => surface === alone);
  if (isAlone && fresh.every(({ item }) => item.surface === alone)) return [];

  const known: KnownMention[] = handMade.map(mentionOfTask);
  for (const entry of entries) {
    if (entry.task && !entry.follows && isMatchable(entry))
      known.push({ ...mentionOfItem(entry.item), task: entry.task });
  }
  const remember = (stored: KnownBinding, binding: Binding, list: string | null): void => {
    const isSpent = stored.surface === "native-tasks" && !isOpen(stored.status);
    if (stored.surface !== "cron" && !isSpent) known.push(mentionOfBinding(stored.taskId, binding, list));
  };
  for (const { vanished } of surfaces) for (const [stored, binding] of vanished) remember(stored, binding, null);
  for (const stored of unread) {
    const binding = view.binding(stored);
    remember(stored, binding, `${binding.surface}:${binding.file}`);
  }

  const { matches, suggestions } = matchMentions(
    known,
    fresh.map(({ item }) => mentionOfItem(item)),
  );
  const resolve = (target: MatchTarget): Entry | string =>
    typeof target === "string" ? target : (fresh[target] as Entry);
  const likenesses = suggestions.map(({ mention, target, why }) => ({
    entry: fresh[mention] as Entry,
    other: resolve(target),
    why,
  }));
  const ownTask = keptApart(surfaces, view);
  const isOthersStep = stepTest(entries);
  for (const [index, { target, why }] of matches) {
    const [entry, other] = [fresh[index] as Entry, resolve(target)];
    if (isOthersStep(entry, other)) continue;
    // An earlier store's task keeps its own id, so it can only be offered as a duplicate.
    if (entry.item.taskId) likenesses.push({ entry, other, why });
    else if (typeof other !== "string") follow(entry, other, why);
    else Object.assign(entry, { task: ownTask(entry, other), reason: why });
  }
  for (const surface of surfaces) if (surface.vanished.size > 0) inheritRewordings(surface);
  return likenesses;
}

/** "Write the tests" under one task is not "Write the tests" under another, nor the task that it is under. */
function stepTest(entries: Entry[]): (entry: Entry, other: Entry | string) => boolean {
  const parents = new Map<string, Set<string | undefined>>();
  for (const { task, item } of entries)
    if (task && item.surface === "registry") parents.set(task, (parents.get(task) ?? new Set()).add(item.parent));
  return ({ item }, other) => {
    if (item.surface !== "registry") return false;
    if (typeof other !== "string") return other.item.surface === item.surface && other.item.parent !== item.parent;
    const known = parents.get(other);
    return known !== undefined && (known.size > 1 || !known.has(item.parent));
  };
}

/** An entry reworded in place continues its old binding, so that the new words reach the task. */
function inheritRewordings({ entries, vanished }: Identified): void {
  const byPlace = groupBy(vanished, ([{ taskId }, { file }]) => `${taskId}\n${file}`);
  for (const entry of entries) {
    const task = entry.known || entry.skip ? null : headOf(entry).task;
    const known = task && byPlace.get(`${task}\n${entry.item.file}`)?.pop()?.[0];
    if (!known) continue;
    bind(entry, known);
    vanished.delete(known);
  }
}

function mentionOfItem(item: SourceItem): Mention {
  const { title, body, surface, file, list = file, kind, client, workstream, date, claim } = item;
  return {
    title,
    body,
    surface,
    list: `${surface}:${list}`,
    kind,
    client,
    workstream,
    date: date ?? null,
    closed: isClosing(claim),
  };
}

function mentionOfBinding(
  task: string,
  { title, surface, claim, seen = {} }: Binding,
  list: string | null,
): KnownMention {
  const { body = "", client = null, workstream = null, date = null } = seen;
  return { task, title, body, surface, list, kind: "task", client, workstream, date, closed: isClosing(claim) };
}

function mentionOfTask({ id, title, kind, status, client, workstream }: Task): KnownMention {
  const scope = { client: client ?? null, workstream: workstream ?? null };
  return {
    task: id,
    title,
    body: "",
    surface: "store",
    list: "store",
    kind,
    ...scope,
    date: null,
    closed: !isOpen(status),
  };
}
