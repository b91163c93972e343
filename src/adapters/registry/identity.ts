import { hash } from "node:crypto";
import type { SourceItem } from "../../core/item.ts";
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
 * Sets `key`, `aliases` and `parent` on one client's items. The key is the task's text, which no tick, move or
 * renumbering changes. An id is only an alias: it carries a task across a rewording, and never takes it from its text.
 */
export function identify(all: Named[]): void {
  const ids = nativeIds(all);
  const names = new Map<Entry, string>();
  const items = new Map<Entry, SourceItem>();
  for (const { entry, item, text } of all) {
    const { parent } = entry.place;
    // "Write tests" is another task under each parent.
    const within = parent ? `${digest(ids.get(parent) ?? names.get(parent) ?? "")}/` : "";
    const name = `${item.skip ? "-" : ""}${within}${normalise(text)}`;
    names.set(entry, name);
    items.set(entry, item);
    item.key = `${item.client ?? ""}:${digest(name)}`;
  }
  const plainKeys = all.map(({ item }) => item.key);
  separate(all, 0);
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
  const isClosed = item.claim === "done" || item.claim === "cancelled";
  const texts = [
    entry.place.parent ? text : undefined,
    whole === text ? undefined : whole,
    lead,
    isClosed ? text.split(/ [-—–→] |\. | \(/, 1)[0] : DUE.test(text) ? text.replace(DUE, "") : undefined,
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
function separate(group: Named[], level: number): void {
  const byKey = new Map<string, Named[]>();
  for (const named of group) byKey.get(named.item.key)?.push(named) ?? byKey.set(named.item.key, [named]);
  const distinction = DISTINCTIONS[level];
  for (const twins of byKey.values()) {
    if (twins.length === 1) continue;
    const values = twins.map((named, index) => (distinction ? digest(distinction(named)) : String(index + 1)));
    if (new Set(values).size > 1) for (const [index, { item }] of twins.entries()) item.key += `~${values[index]}`;
    if (distinction) separate(twins, level + 1);
  }
}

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
