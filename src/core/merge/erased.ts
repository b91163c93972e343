import { hash } from "node:crypto";
import type { SourceItem } from "../item.ts";
import { normalise } from "../text.ts";
import type { StoreView } from "./view.ts";

/** The store's marks for legally removed items: the key is a digest, the value its salt. */
export const ERASED_MARK = "erased";

/** What an erased item is recognised by, without keeping its text. */
export function erasureDigests(item: Pick<SourceItem, "surface" | "key" | "title">, salt: string): string[] {
  return [`${item.surface}\n${item.key}`, normalise(item.title)].map((name) =>
    hash("sha256", `${salt}\n${name}`, "base64url"),
  );
}

export function erasureTest(view: Pick<StoreView, "marks">): (item: SourceItem) => boolean {
  const marks = view.marks(ERASED_MARK);
  if (marks.length === 0) return () => false;
  const digests = new Set(marks.map(({ key }) => key));
  const salts = [...new Set(marks.map(({ value }) => value ?? ""))];
  return (item) => salts.some((salt) => erasureDigests(item, salt).some((digest) => digests.has(digest)));
}
