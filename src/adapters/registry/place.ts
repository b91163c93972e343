import { shorten } from "../../core/text.ts";
import { findDate } from "../dates.ts";
import type { Page, Place } from "./entry.ts";
import type { Headline } from "./headline.ts";
import { sectionMeaning } from "./wording.ts";

/** Every task of a section carries the words that give its status. */
export const LONGEST_STATE = 300;
const LIST_NAME = /^(?:\S+ )?(?:tasks|task list|checklist)$/i;

/** The place of whatever is under a heading or label that is not itself a task. */
export function placeUnder(outer: Place, headline: Headline, page: Page): Place {
  const { text, tag, remark, isStruck, written } = headline;
  const meaning = sectionMeaning(text, page.statusWords);
  const stated = tag?.claim ?? (remark?.mark ? remark.claim : undefined) ?? meaning?.state?.claim;
  // An emoji before a section's name is often decoration: "📋 Tasks", "✅ Next steps".
  const isDecorated =
    meaning?.role !== undefined || (written.startsWith("✅") && (meaning !== undefined || LIST_NAME.test(text)));
  const claim = stated ?? (isDecorated ? undefined : remark?.claim) ?? (isStruck ? "done" : undefined);
  const date = findDate(text);
  const isArea =
    !meaning &&
    text !== "" &&
    text.length <= 60 &&
    !(date && text.length - date.length < 12) &&
    !/^(?:session|week|day) \d/i.test(text);
  const inherited = outer.role === "guide" || !claim ? outer.role : undefined;
  return {
    workstream: isArea && !outer.parent ? text : outer.workstream,
    state: claim ? { claim, words: shorten(written, LONGEST_STATE) } : outer.state,
    role: outer.role === "guide" ? "guide" : (meaning?.role ?? inherited),
    parent: outer.parent,
  };
}
