import { shorten } from "../core/text.ts";

const NEEDS_TIDYING = /[^\S ]| {2}|^ | $/;

/** A record's own title as an item's title. Most are already one short line. */
export function titleOf(text: string): string {
  return text.length <= 100 && !NEEDS_TIDYING.test(text) ? text : shorten(text);
}

/** The description, after the record's whole title where `title` had to cut it. */
export function bodyOf(title: string, wholeTitle: string, description: string): string {
  if (title === wholeTitle || !title.endsWith("…")) return description;
  return description ? `${wholeTitle}\n\n${description}` : wholeTitle;
}
