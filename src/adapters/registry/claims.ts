import { type Claim, isClosing, type Statement } from "../../core/item.ts";
import { shorten } from "../../core/text.ts";
import { findDate } from "../dates.ts";
import { plainText } from "../markdown/inline.ts";
import { leadingStatus, type StatedClaim } from "../status-words.ts";
import type { Entry, Page } from "./entry.ts";
import type { Field } from "./fields.ts";
import { openingRemark } from "./remarks.ts";

/**
 * What an entry says of its status, and where.
 *
 * A box, a status field and a set-off word can be edited in place, so each is a statement. What cannot be (a
 * strike-through, an emoji, the section) is stated at the place of a trailing tag, and such a tag overrules it.
 */
export function claimOf(entry: Entry, page: Page): { claim: Claim; statements: Statement[] } {
  const { box, headline } = entry;
  const { tag, remark, tagPlace } = headline;
  const statements: Statement[] = [];
  if (box) statements.push(box);
  if (remark?.mark && counts(remark, box))
    statements.push({ line: remark.line, claim: remark.claim, words: remark.words, mark: remark.mark });
  const field = entry.fields.find(({ name }) => name === "status");
  const stated = field && fieldStatement(field, page);
  if (stated) statements.push(stated);
  if (tag) statements.push(tag);
  else {
    const implied = impliedStatus(entry, statements, page);
    if (implied) statements.push({ ...tagPlace, ...implied });
    else if (statements.length === 0 && field?.text === "" && field.line === entry.line)
      statements.push({
        line: field.line,
        claim: "open",
        words: "no status",
        mark: { form: "word", column: field.column, length: 0 },
      });
    else if (statements.length === 0)
      statements.push({ ...tagPlace, claim: "open", words: shorten(field?.text || headline.text, 80) });
  }
  return settle(statements, box, tag);
}

/** Beside a box, a passing word is not a status: "[ ] Banner (fixed)", "[x] Logo — waiting for print". */
function counts(remark: Statement & { isEmphatic: boolean }, box: Statement | undefined): boolean {
  if (!box) return true;
  if (isClosing(box.claim))
    return isClosing(remark.claim) && (remark.isEmphatic || remark.claim === "cancelled" || remark.claim === box.claim);
  return remark.claim !== "done" || remark.isEmphatic;
}

function fieldStatement({ text, line, column }: Field, { statusWords }: Page): Statement | undefined {
  const phrase = leadingStatus(text, statusWords);
  if (!phrase) return undefined;
  return {
    line,
    claim: phrase.claim,
    words: shorten(plainText(text), 80),
    mark: { form: "word", column: column + phrase.start, length: phrase.length },
  };
}

type Implied = { claim: StatedClaim; words: string };

function impliedStatus(
  { box, headline, fields, place }: Entry,
  explicit: Statement[],
  page: Page,
): Implied | undefined {
  const { remark, isStruck } = headline;
  const saysMoreThanEmptyBox = explicit.some((statement) => statement !== box || box.claim !== "open");
  if (explicit.some(({ claim }) => isClosing(claim))) {
    // Reopening the box alone would leave the strike-through or the emoji to close it again.
    const closed = explicit.find(({ claim }) => isClosing(claim))?.claim ?? "done";
    return box && (isStruck || (remark && !remark.mark && isClosing(remark.claim)))
      ? { claim: closed, words: remark?.words ?? "struck out" }
      : undefined;
  }
  if (explicit.some((statement) => statement !== box)) return undefined;
  if (remark && !remark.mark && counts(remark, box) && (isClosing(remark.claim) || !saysMoreThanEmptyBox))
    return { claim: remark.claim, words: remark.words };
  const noted = box ? undefined : notedStatus(fields, isStruck, page);
  if (noted) return noted;
  if (isStruck) return { claim: box || place.state?.claim === "cancelled" ? "cancelled" : "done", words: "struck out" };
  if (saysMoreThanEmptyBox || !place.state || (box && (place.state.claim === "done" || place.state.claim === "open")))
    return undefined;
  return { claim: place.state.claim, words: shorten(plainText(place.state.words), 80) };
}

/** A filled "Completed" field or column, or a note beside a struck-out title that says how it ended. */
function notedStatus(fields: Field[], isStruck: boolean, { statusWords }: Page): Implied | undefined {
  for (const { name, text } of fields) {
    const remark = name === "note" && text !== "" ? openingRemark(text, statusWords) : undefined;
    if (remark && isClosing(remark.claim) && (isStruck || (remark.hasWord && remark.isEmphatic)))
      return { claim: remark.claim, words: shorten(text, 80) };
    if (name !== "finished") continue;
    const isYes =
      /^\W*(?:x|y|yes)\W*$/i.test(text) ||
      (findDate(text)?.start ?? 9) < 4 ||
      leadingStatus(text, statusWords)?.claim === "done";
    if (isYes) return { claim: "done", words: `completed: ${shorten(text, 60)}` };
  }
  return undefined;
}

function settle(all: Statement[], box?: Statement, tag?: Statement): { claim: Claim; statements: Statement[] } {
  const has = (claim: StatedClaim): boolean => all.some((statement) => statement.claim === claim);
  // An empty box yields to "cancelled" and to a done tag. A ticked one outdates an open tag.
  const statements = all.filter((statement) => {
    if (statement === box) return !(box.claim === "open" && (has("cancelled") || tag?.claim === "done"));
    return !(box && isClosing(box.claim) && !isClosing(statement.claim) && statement.mark?.form === "tag");
  });
  const closed = statements.filter(({ claim }) => isClosing(claim));
  if (closed.length === 0)
    return { claim: statements.findLast(({ claim }) => claim !== "open")?.claim ?? "open", statements };
  return {
    claim: closed.length < statements.length ? "conflict" : has("cancelled") ? "cancelled" : "done",
    statements,
  };
}
