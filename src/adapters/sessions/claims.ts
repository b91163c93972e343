import { leadingStrike, plainText } from "../markdown/inline.ts";
import { goesOnToOrder, isOrder } from "../orders.ts";
import { boxClaim, leadingStatus, type StatedClaim, type StatusWords } from "../status-words.ts";
import type { Thread } from "./threads.ts";

/** What a thread says of its own state. */
export interface ThreadStatus {
  claim: StatedClaim;
  /** Its plain text without status marks, which stays the same when it is ticked, struck out or tagged. */
  subject: string;
  /** Whether more than a bare mark was left out of `subject`. */
  hasRemark: boolean;
}

const SHOUTED_DONE =
  "DONE|RESOLVED|SHIPPED|LIVE|GRANTED|SENT|PAID|FIXED|CLOSED|COMPLETED?|FINISHED|MERGED|DEPLOYED|PUBLISHED|ORDERED|PASSED|ACTIVATED|DELIVERED|SOLVED";
const DONE_MARK = new RegExp(
  `✅|(?<![\\w/.-])(?:${SHOUTED_DONE}|(?:[Dd]one|[Rr]esolved|[Cc]losed|[Ff]ixed|[Ss]hipped|[Cc]ompleted?)(?=$| *[.;:,—(]| (?:today|yesterday|\\d|(?:in|by|via) ))|(?<=\\b(?:is|are|now) )live(?=$| *[.;,—(]))(?![\\w/-])`,
  "g",
);
const CLAUSE_BREAK = /[.;:!?] |[—–→]| - /;
/** Earlier in a clause, these make a done word a wish, a condition or a denial. */
const UNREAL =
  /n['’]t\b|\b(?:not|never|no|nothing|none|nobody|until|once|when|if|whether|after|before|unless|should|will|would|must|may|might|can|could|be|being|needs?|get|go|goes|going|mark|marked|confirm|verify|check|ensure|assume[ds]?|probably|likely|maybe|supposedly|says?|shows?|half|partly|partially|mostly|almost|nearly|only|was|of)\b|\d ?%|\d\/\d+ $/i;
const PLAINLY_UNFINISHED =
  /\b(?:still (?:pending|open|to|needs?|outstanding|waiting|awaiting|not)|not(?:hing)? yet|remaining:|to-?do:)|\bPENDING\b/i;
const UNFINISHED =
  /[?❌⏳⬜]|\b(?:still|pending|awaiting|waiting|remain(?:s|ing)?|outstanding|yet|todo|next|then|but|except|left|blocked|needs?|must|should|unverified|untested|reopen\w*|regress\w*|not \w+ed|to (?:do|be|follow|verify|confirm|review|decide))\b/i;
const WAITING = /^\W*(?:still )?(?:waiting (?:on|for)|awaiting|blocked (?:on|by|until))\b/i;
/** What may follow a status word for it to be a tag and not the start of a sentence. */
const TAG_END = /^[\])]?(?: ?\(?\d[\d/-]{3,9}\)?)?(?:\s*(?::|[—–-](?=\s))\s*|\.?$)/;
/** The rest of "[DONE 2026-03-04] …". */
const BRACKET_END = /^[^[\]]{0,20}\]:?/;
const LONGEST_REMARK = 200;
const TAG_START = /(?:\s[—–→-]|[:.;])\s+|\s(?=[[(✅❌]|DONE\b|RESOLVED\b)/gu;
/** As a tag these name the task or its next step, and say nothing of its state. */
const NO_TAG = /^\W*(?:review|draft|testing|new|ready|hold|live|duplicate|failed|running|active|verified|scheduled)$/i;

export function statusOf({ text, box }: Thread, statusWords: StatusWords): ThreadStatus {
  const strike = leadingStrike(text);
  const isRewritten = strike && /^\s*[a-z]/.test(strike.rest) && !/\s/.test(strike.struck);
  const whole = plainText(text);
  let status: ThreadStatus;
  if (strike && !isRewritten) {
    const rest = plainText(strike.rest).replace(/^[\s*—–→:,.-]+/, "");
    const said = leadingStatus(rest, statusWords)?.claim;
    const claim = said === "cancelled" || said === "deferred" ? said : "done";
    const subject = untagged(plainText(strike.struck), statusWords).subject;
    status = { claim: PLAINLY_UNFINISHED.test(rest) ? "active" : claim, subject, hasRemark: rest !== "" };
  } else {
    const { claim, subject, hasRemark } = untagged(whole, statusWords);
    status = { claim: claim ?? claimOfProse(text), subject, hasRemark };
  }
  const boxed = box === undefined ? undefined : boxClaim(box);
  // An empty box outweighs a done word in the prose beside it, but not a strike-through.
  if (boxed && (boxed !== "open" || (status.claim === "done" && !strike))) status.claim = boxed;
  return status;
}

/** Takes off a status tag at the start ("DONE: …", "✅ …") or near the end ("… — DONE, receipt 12"). */
function untagged(text: string, statusWords: StatusWords): Partial<ThreadStatus> & Omit<ThreadStatus, "claim"> {
  const first = tagAt(text, statusWords);
  if (first && first.length < text.length) {
    const subject = text.slice(first.length).trim();
    const claim = first.claim === "done" && PLAINLY_UNFINISHED.test(subject) ? "active" : first.claim;
    return { claim, subject, hasRemark: /\d/.test(text.slice(0, first.length)) };
  }
  for (const { 0: gap, index } of text.matchAll(TAG_START)) {
    if (text.length - index > LONGEST_REMARK) continue;
    const [subject, rest] = [text.slice(0, index), text.slice(index + gap.length)];
    const { claim, hasWord } = leadingStatus(rest, statusWords) ?? {};
    if (!claim || claim === "open" || (claim !== "done" && !hasWord)) continue;
    if (subject.lastIndexOf("(") > subject.lastIndexOf(")")) continue;
    const isBare = tagAt(rest, statusWords)?.length === rest.length;
    const isTag = claim === "done" ? (isBare || isClosingRemark(rest)) && closesAll(subject, gap) : isBare;
    if (isTag) return { claim, subject, hasRemark: !isBare || /\d/.test(rest) };
  }
  return { subject: text, hasRemark: false };
}

function isClosingRemark(rest: string): boolean {
  return /^(?:✅ )?(?:DONE|RESOLVED)(?:[,.:]| [\d(—]| (?:in|by|via|on) )/.test(rest) && !leavesWork(rest);
}

/** "Deploy — done" closes the thread. "Copy pending, images DONE" and "Get it DONE" do not. */
function closesAll(subject: string, gap: string): boolean {
  if (/[❌⏳⬜]/u.test(subject)) return false;
  if (gap.trim() === "") return !UNREAL.test(lastClause(subject)) && !UNFINISHED.test(subject);
  return !CLAUSE_BREAK.test(subject) || !UNFINISHED.test(subject);
}

const leavesWork = (text: string): boolean => UNFINISHED.test(text) || goesOnToOrder(text);

function tagAt(text: string, statusWords: StatusWords): { claim: StatedClaim; length: number } | undefined {
  const status = leadingStatus(text, statusWords);
  if (!status) return undefined;
  const end = status.start + status.length;
  const words = text.slice(0, end);
  if (NO_TAG.test(words) && !statusWords?.[status.claim]?.some((word) => word.toLowerCase() === words.toLowerCase()))
    return undefined;
  const tail =
    TAG_END.exec(text.slice(end))?.[0] ?? (words[0] === "[" ? BRACKET_END.exec(text.slice(end))?.[0] : undefined);
  if (/^\W*(?:DONE|RESOLVED)$/.test(words) && /^ \p{Lu}\p{Ll}/u.test(text.slice(end)))
    return { claim: status.claim, length: end };
  if (tail !== undefined) return { claim: status.claim, length: end + tail.length };
  // A cross or a stop sign before a sentence marks a fault as often as a state.
  const emoji = /^(?:[✅✔✓☑⏳⏸🔄])\ufe0f?/u.exec(text)?.[0];
  const claim = emoji && leadingStatus(emoji, statusWords)?.claim;
  return emoji && claim ? { claim, length: emoji.length } : undefined;
}

const lastClause = (before: string): string => before.slice(-200).split(CLAUSE_BREAK).at(-1) ?? "";

/** Reads a done word anywhere in the text. In any doubt the thread stays open, since a false done hides it. */
function claimOfProse(markdown: string): StatedClaim {
  const whole = plainText(markdown.replace(/`[^`]*`/g, "code"));
  if (WAITING.test(whole)) return "blocked";
  const said = whole.replace(/\([^()]*\)|"[^"]*"|“[^“”]*”/g, "()");
  for (const { 0: word, index } of said.matchAll(DONE_MARK)) {
    const before = lastClause(said.slice(Math.max(0, index - 200), index));
    const after = said.slice(index + word.length, index + word.length + 20);
    const isAdjective = /^ +(?!in |on |at |by |to |via |today|yesterday|and )\p{L}/u.test(after);
    if (UNREAL.test(before) || (isAdjective && word !== "✅" && (word === "LIVE" || index > 0))) continue;
    if (isOrder(before) || (word !== word.toUpperCase() && isOrder(said))) continue;
    return UNFINISHED.test(whole) || goesOnToOrder(said.slice(index)) ? "active" : "done";
  }
  return "open";
}
