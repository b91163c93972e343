import { PHRASE_MARK, Phrases, saltedDigest } from "../erasure/phrases.ts";
import type { Reading, SourceItem } from "../item.ts";
import type { Mark } from "../task.ts";
import { normalise } from "../text.ts";
import type { StoreView } from "./view.ts";

/** The store's marks for legally removed items: the key is a digest of a name below, the value its salt. */
export const ERASED_MARK = "erased";

/** An item is recognised by where it is, which survives a rewording, or by its title or body, which survive a move. */
export const placeName = ({ surface, key }: Pick<SourceItem, "surface" | "key">): string => `${surface}\n${key}`;
export const textName = normalise;

export function erasedMark(name: string, salt: string): Mark {
  return { kind: ERASED_MARK, key: saltedDigest(salt, name), value: salt };
}

export function erasedNameTest(marks: Mark[]): (name: string) => boolean {
  const erased = marks.filter(({ kind }) => kind === ERASED_MARK);
  const digests = new Set(erased.map(({ key }) => key));
  const salts = [...new Set(erased.map(({ value }) => value ?? ""))];
  return (name) => salts.some((salt) => digests.has(saltedDigest(salt, name)));
}

export function erasureTest(view: { marks(kind: string): Mark[] }): (item: SourceItem) => boolean {
  const isErased = erasedNameTest(view.marks(ERASED_MARK));
  return (item) =>
    isErased(placeName(item)) || isErased(textName(item.title)) || (item.body !== "" && isErased(textName(item.body)));
}

/** Takes erased phrases out of an item, and marks an erased item to be skipped. Undefined while nothing is erased. */
export function erasureFilter(view: Pick<StoreView, "marks">): ((item: SourceItem) => SourceItem) | undefined {
  if (view.marks(ERASED_MARK).length === 0) return undefined;
  const isErased = erasureTest(view);
  const phrases = new Phrases(view.marks(PHRASE_MARK));
  return (item) => (isErased(item) ? { ...phrases.redact(item), skip: "erased" } : phrases.redact(item));
}

export function withoutErased(readings: Reading[], view: Pick<StoreView, "marks">): Reading[] {
  const filter = erasureFilter(view);
  return filter ? readings.map((reading) => ({ ...reading, items: reading.items.map(filter) })) : readings;
}
