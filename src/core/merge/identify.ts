import { pushTo } from "../collections.ts";
import { isClosing, place, type Reading, type SourceItem, type Surface } from "../item.ts";
import type { Binding } from "../task.ts";
import { type Entry, entryOf, follow, headOf } from "./entry.ts";
import type { KnownBinding, StoreView } from "./view.ts";

/** One surface's items, tied to the store as far as keys and explicit references go. */
export interface Identified {
  surface: Surface;
  entries: Entry[];
  byKey: Map<string, Entry>;
  /** Bindings whose item is no longer in the source. Those in an unreadable file are not among them. */
  vanished: Map<KnownBinding, Binding>;
  /** Bindings of which this reading says nothing. */
  unread: KnownBinding[];
}

export interface IdentifyOptions {
  isAdopted(item: SourceItem): boolean;
}

export function identify(
  reading: Reading,
  bindings: KnownBinding[],
  view: StoreView,
  options: IdentifyOptions,
): Identified {
  const byKey = new Map<string, Entry>();
  const entries = reading.items.map((item) => {
    const entry = entryOf(byKey.has(item.key) ? withUnusedKey(item, byKey) : item);
    byKey.set(entry.item.key, entry);
    return entry;
  });
  const identified: Identified = { surface: reading.surface, entries, byKey, vanished: new Map(), unread: [] };

  const unreadable = reading.problems.filter(({ severity }) => severity === "error").map(({ file }) => file);
  for (const known of bindings) {
    const entry = byKey.get(known.key);
    if (entry) {
      bind(entry, known);
      continue;
    }
    const binding = view.binding(known);
    if (unreadable.some((path) => isWithin(binding.file, path))) identified.unread.push(known);
    else identified.vanished.set(known, binding);
  }

  for (const entry of entries) {
    // An item that is bound was a task once, or was adopted; it stays one.
    if (entry.known) continue;
    if (entry.item.skip === "erased") entry.skip = "erased";
    else if (entry.item.skip && !options.isAdopted(entry.item)) entry.skip = entry.item.skip;
  }
  joinReferences(identified);
  if (identified.vanished.size > 0) inheritByAlias(identified);
  return identified;
}

export function bind(entry: Entry, known: KnownBinding): void {
  entry.known = known;
  entry.task = known.taskId;
}

function isWithin(file: string, path: string): boolean {
  return path === "" || path === "." || file === path || file.startsWith(`${path}/`);
}

function withUnusedKey(item: SourceItem, byKey: Map<string, Entry>): SourceItem {
  let copy = 2;
  while (byKey.has(`${item.key}~${copy}`)) copy++;
  return { ...item, key: `${item.key}~${copy}` };
}

function joinReferences({ entries, byKey }: Identified): void {
  for (const entry of entries) {
    const target = entry.item.sameAs === undefined ? undefined : byKey.get(entry.item.sameAs);
    if (!target || entry.skip) continue;
    if (target.skip === "erased" && !entry.known) entry.skip = "erased";
    else if (!target.skip) follow(entry, target, `the same ${target.item.kind} as ${place(target.item)}`);
  }
  for (const entry of entries) if (entry.follows && entry.task) headOf(entry).task ??= entry.task;
}

/** Hands each vanished binding to the new item that shares its strongest alias. */
function inheritByAlias({ entries, vanished }: Identified): void {
  // Each list is filled backwards, so that its first binding can be popped.
  const byAlias = new Map<string, KnownBinding[]>();
  const byAliasAndTask = new Map<string, KnownBinding[]>();
  for (const [known, { seen }] of [...vanished].reverse()) {
    for (const alias of seen?.aliases ?? []) {
      pushTo(byAlias, alias, known);
      pushTo(byAliasAndTask, `${alias}\n${known.taskId}`, known);
    }
  }
  const claimed = new Set(entries.map(({ task }) => task));
  let heirs = entries.filter(({ known, skip, item }) => !known && !skip && item.aliases?.length);

  const firstFree = (alias: string | undefined, task: string | null): KnownBinding | undefined => {
    const candidates = (task ? byAliasAndTask.get(`${alias}\n${task}`) : byAlias.get(alias ?? "")) ?? [];
    // A task that another item of this surface still stands for is not free to be taken over.
    const isTaken = (known: KnownBinding): boolean => !vanished.has(known) || (!task && claimed.has(known.taskId));
    while (candidates.length > 0 && isTaken(candidates.at(-1) as KnownBinding)) candidates.pop();
    return candidates.at(-1);
  };
  const isOfSameState = ({ item }: Entry, known: KnownBinding): boolean =>
    isClosing(item.claim) === isClosing((vanished.get(known) as Binding).claim);

  for (let rank = 0; heirs.length > 0; rank++) {
    // Of an open and a finished twin, the one that says what the binding said is its heir.
    for (const [index, entry] of heirs.concat(heirs).entries()) {
      const head = headOf(entry);
      const known = entry.known ? undefined : firstFree(entry.item.aliases?.[rank], head.task);
      if (!known || (index < heirs.length && !isOfSameState(entry, known))) continue;
      bind(entry, known);
      head.task = known.taskId;
      claimed.add(known.taskId);
      vanished.delete(known);
    }
    heirs = heirs.filter(({ known, item }) => !known && (item.aliases?.length ?? 0) > rank + 1);
  }
}

/** Attaches items that mirror another surface's item, such as a board row for a phase. */
export function joinMirrors(entries: Entry[], storedHandle: (handle: string) => string | undefined): void {
  const mirrors = entries.filter(({ item, task, skip, follows }) => item.mirrors && !task && !skip && !follows);
  if (mirrors.length === 0) return;
  const byHandle = new Map<string, Entry>();
  for (const entry of entries) {
    for (const handle of entry.item.handles ?? []) if (!byHandle.has(handle)) byHandle.set(handle, entry);
  }
  for (const entry of mirrors) {
    const handles = entry.item.mirrors ?? [];
    const target = handles.map((handle) => byHandle.get(handle)).find(Boolean);
    if (target?.skip === "erased") entry.skip = "erased";
    else if (target && !target.skip) follow(entry, target, `mirrors ${place(target.item)}`);
    else entry.task = handles.map(storedHandle).find(Boolean) ?? null;
    if (entry.task) entry.reason = "mirrors a task that was imported earlier";
    else if (!entry.follows && entry.item.surface === "statusline") entry.skip ??= "no-such-task";
  }
}
