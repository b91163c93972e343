import { hash } from "node:crypto";
import { groupBy } from "../../core/collections.ts";
import { isClosing, type SourceItem } from "../../core/item.ts";
import { normalise } from "../../core/text.ts";
import type { Entry } from "./entry.ts";

/** An entry, the item made from it, and its text without the traces of completion. */
export interface Named {
  entry: Entry;
  item: SourceItem;
  text: string;
}

const DUE = /\(?\b(?:due|deadline)\b[^()]{0,30}(?:\)|$)/i;
const wordCount = (text: string): number => text.split(" ").length;
// Keys outlive an erasure of the task's text, so they hold only its digest.
const digest = (text: string): string => hash("sha1", text, "base64url").slice(0, 16);

/**
 * Sets `key`, `aliases`, `parent` and `closes` on one client's items. The key is the task's text, which no tick, move or
 * renumbering changes. An id is only an alias: it carries a task across a rewording, and never takes it from its text.
 */
export function identify(all: Named[]): void {
  const ids = nativeIds(all);
  const digests = new Map<Entry, string>();
  const items = new Map<Entry, SourceItem>();
  for (const { entry, item, text } of all) {
    const { parent } = entry.place;
    // "Write tests" is another task under each parent.
    const within = parent ? `${digests.get(parent)}/` : "";
    const name = digest(`${item.skip ? "-" : ""}${within}${normalise(text)}`);
    const id = ids.get(entry);
    digests.set(entry, id === undefined ? name : digest(id));
    items.set(entry, item);
    item.key = `${item.client ?? ""}:${name}`;
  }
  const plainKeys = all.map(({ item }) => item.key);
  const twins = twinsAmong(all);
  for (const group of twins) separate(group, 0);
  for (const group of twins) markClosedCopy(group);
  all.forEach((named, index) => {
    const { entry, item } = named;
    const key = plainKeys[index] ?? "";
    const parent = entry.place.parent && items.get(entry.place.parent);
    if (parent && !parent.skip) item.parent = parent.key;
    if (item.skip) return;
    const id = ids.get(entry);
    const alias = (name: string): string => `${item.client ?? ""}:${digest(name)}`;
    const inArea = `${key}@${item.workstream === null ? "" : digest(item.workstream)}`;
    item.aliases = [
      ...new Set([...(id ? [alias(`id\0${item.file}\0${id}`)] : []), inArea, key, ...looserTexts(named).map(alias)]),
    ];
  });
}

/** The same task with a note added or changed, a new due date, or taken out from under its parent. */
function looserTexts({ entry, item, text }: Named): string[] {
  const { lead, text: whole } = entry.headline;
  const texts = [
    entry.place.parent ? text : undefined,
    whole === text ? undefined : whole,
    lead,
    isClosing(item.claim) ? text.split(/ [-—–→] |\. | \(/, 1)[0] : DUE.test(text) ? text.replace(DUE, "") : undefined,
  ];
  return texts.flatMap((looser) =>
    looser && wordCount(looser) >= 3 && (looser !== text || entry.place.parent) ? [normalise(looser)] : [],
  );
}

const DISTINCTIONS: ((named: Named) => string)[] = [
  ({ item }) => item.file,
  ({ entry }) => entry.headline.id ?? "",
  ({ item }) => item.workstream ?? "",
  ({ entry }) => normalise(entry.headline.text),
  ({ item }) => `${item.details?.due} ${item.details?.owner}`,
];

/** Equal keys are told apart by what differs between their entries, and only then by their order. */
function separate(twins: Named[], level: number): void {
  const distinction = DISTINCTIONS[level];
  const values = twins.map((named, index) => (distinction ? digest(distinction(named)) : String(index + 1)));
  if (new Set(values).size > 1) for (const [index, { item }] of twins.entries()) item.key += `~${values[index]}`;
  if (distinction) for (const group of twinsAmong(twins)) separate(group, level + 1);
}

function twinsAmong(all: Named[]): Named[][] {
  return [...groupBy(all, ({ item }) => item.key).values()].filter(({ length }) => length > 1);
}

/** A task that was copied to "Completed" and left open where it stood. Several such copies are rounds of a chore. */
function markClosedCopy(twins: Named[]): void {
  const copy = twins.find(({ item }) => isClosing(item.claim));
  const original = twins.find(({ item }) => !isClosing(item.claim));
  if (twins.length > 2 || !copy || !original || copy.item.skip) return;
  const { place, fields } = copy.entry;
  const isFiled = place.state ? isClosing(place.state.claim) : fields.length === 0 && copy.item.completedAt;
  const differ = TELLTALES.some((telltale) => {
    const [ours, theirs] = [telltale(copy), telltale(original)];
    return ours && theirs && ours !== theirs;
  });
  const isNewRound = (original.item.createdAt ?? "") > (copy.item.completedAt ?? "9999");
  if (isFiled && !differ && !isNewRound) copy.item.closes = original.item.key;
}

const TELLTALES: ((named: Named) => string | null | undefined)[] = [
  ({ entry }) => entry.headline.id,
  ({ item }) => item.workstream,
  ({ item }) => item.details?.owner,
  ({ item }) => item.details?.due,
];

/** Ids that are used once in their file. Bare numbers that count 1, 2, 3 down the file are positions, not ids. */
function nativeIds(all: Named[]): Map<Entry, string> {
  const uses = new Map<string, number>();
  const counted = new Map<string, number>();
  const withId = all.filter(({ entry, item }) => entry.headline.id !== null && !item.skip);
  const isBare = ({ entry }: Named): boolean => /^#?\d+$/.test(entry.headline.id ?? "");
  for (const named of withId) {
    const { entry, item } = named;
    const use = `${item.file}\0${entry.headline.id}`;
    uses.set(use, (uses.get(use) ?? 0) + 1);
    if (!isBare(named)) continue;
    const next = (counted.get(item.file) ?? 0) + 1;
    counted.set(item.file, Number(entry.headline.id?.replace("#", "")) === next ? next : Number.NaN);
  }
  const native = withId.filter(
    (named) =>
      uses.get(`${named.item.file}\0${named.entry.headline.id}`) === 1 &&
      !(isBare(named) && counted.get(named.item.file)),
  );
  return new Map(native.map(({ entry }) => [entry, entry.headline.id ?? ""]));
}
