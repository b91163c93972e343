import { findDate } from "../dates.ts";
import { leadingStatus, type StatusPhrase, type StatusWords } from "../status-words.ts";

/** A status written into a task's own text, such as "DONE 5 Aug", "(blocked)" or "✅". */
export interface Remark extends StatusPhrase {
  /** Set off by a bracket, dash or colon, so that any other status word would be read in its place. */
  isSetOff: boolean;
  /** In capitals or brackets, dated, or with an emoji: not just a word in a sentence. */
  isEmphatic: boolean;
}

// The other status words also begin ordinary titles and clauses: "Draft: newsletter", "sent by the nightly job".
const UNMISTAKABLE =
  /(?:done|completed?|finished|shipped|resolved|fixed|closed|merged|cancell?ed|dropped|abandoned|obsolete|superseded|wont|won.t|longer|deferred|parked|paused|postponed|on.hold|blocked|waiting|progress|wip|pending|to.?do|not.started)\b/i;
const CLAUSE_END =
  /^[*_`~\])]*(?:\s*$|[.,;:!](?:[\s*_]|$)|\s+[-—–(→✅✓]|\s*[—–]|\s+(?:(?:in|via|by|commit) )?`?(?:[0-9a-f]{7,40}\b|PR\b|#\d|https?:))/;
const REASON = /^[*_]* (?:on|by|for|until|till|to|pending|because|since|as)\b/i;
const EMOJI = /^(?:[\u2300-\u2bff]|[\ud83c-\ud83e][\udc00-\udfff])/;
// Where a remark may begin: after a separator, at a bracket, at an emoji, or at a word in capitals.
const OPENING =
  /(\s(?:[-–—→|·]|--|->|=>)\s+|[—–]|[.:;!,][*_]{0,2}\s+|\S\*\*\s+|(?<=[\s*~])(?=[*_`]{0,3}[[(]))|(?=[\u2300-\u2bff]|[\ud83c-\ud83e][\udc00-\udfff])|\s(?=[*_]{0,3}[A-Z]{3})/g;
const REACH = 120;

/** The length of the date that `text` opens with, joining words included; 0 if there is none. */
export function dateLead(text: string): number {
  const lead = /^[\s*_:,(—–-]*(?:(?:on|as of) )?/.exec(text)?.[0].length ?? 0;
  const date = findDate(text.slice(lead, lead + 40));
  return date?.start === 0 ? lead + date.length : 0;
}

function remarkAt(text: string, offset: number, isSetOff: boolean, statusWords: StatusWords): Remark | undefined {
  const ahead = text.slice(offset, offset + REACH);
  const phrase = leadingStatus(ahead, statusWords);
  if (!phrase) return undefined;
  const written = ahead.slice(phrase.start, phrase.start + phrase.length);
  const before = ahead.slice(0, phrase.start);
  const after = ahead.slice(phrase.start + phrase.length);
  if (/^[^[\]]*\]\(/.test(after) && before.includes("[")) return undefined;
  if (before.includes("`") && !/^`/.test(after)) return undefined;
  // "(pending, shipped)" lists statuses and states none.
  if (phrase.hasWord && /^, \w+[,)]/.test(after) && leadingStatus(after.slice(2), statusWords)) return undefined;
  const isDated = dateLead(after) > 0;
  const endsClause = isDated || CLAUSE_END.test(after);
  const hasEmoji = EMOJI.test(written);
  const isCapital =
    !/[a-z]/.test(written) &&
    /[A-Z]/.test(written) &&
    /[a-z]/.test(text.slice(Math.max(0, offset - REACH), offset + REACH));
  const isPlain = UNMISTAKABLE.test(written) || phrase.isConfigured || !/^[ -~]*$/.test(written);
  const hasReason = phrase.claim !== "done" && REASON.test(after);
  const isBracketed = before.includes("[");
  const remark = {
    ...phrase,
    start: offset + phrase.start,
    isSetOff,
    isEmphatic: isDated || hasEmoji || isCapital || isBracketed,
  };
  if (!phrase.hasWord) return offset === 0 || isSetOff || endsClause ? { ...remark, isSetOff: false } : undefined;
  if (isCapital && isPlain && (isSetOff || endsClause)) return remark;
  if ((endsClause || hasReason) && (hasEmoji || (isSetOff && (isPlain || isCapital || isBracketed || isDated))))
    return remark;
  // "✅ Review the lease": the emoji is the status and the word belongs to the title.
  return hasEmoji && offset === 0 ? remarkOfEmoji(ahead, phrase, statusWords) : hasEmoji ? remark : undefined;
}

function remarkOfEmoji(text: string, { start }: StatusPhrase, statusWords: StatusWords): Remark | undefined {
  const phrase = leadingStatus(/^\S+/.exec(text.slice(start))?.[0].replace(/[ -~]+$/, "") ?? "", statusWords);
  return phrase && { ...phrase, start, isSetOff: false, isEmphatic: true };
}

/** The status that a text opens with: "[DONE] …", "Blocked: …", "✅ …". */
export function openingRemark(text: string, statusWords: StatusWords): Remark | undefined {
  const remark = remarkAt(text, 0, true, statusWords);
  if (!remark?.hasWord) return remark;
  const after = text.slice(remark.start + remark.length, remark.start + REACH);
  const isDelimited = dateLead(after) > 0 || /^[*_`]*(?:[\]):.,]|\s*[—–(]|\s+-\s|\s*$)/.test(after);
  if (isDelimited) return remark;
  // "Waiting for the lawyer" and "PENDING invoices" are titles.
  if (/^(?:DONE|WIP|TODO|BLOCKED|CANCELL?ED)$/.test(text.slice(remark.start, remark.start + remark.length)))
    return { ...remark, isSetOff: false };
  return remarkOfEmoji(text, remark, statusWords);
}

/** The first status after the start of a text, and where the text before it ends. */
export function laterRemark(
  text: string,
  from: number,
  statusWords: StatusWords,
): { remark: Remark; cut: number } | undefined {
  const searched = text.includes("`") ? text.replace(/`[^`]*`/g, (code) => "x".repeat(code.length)) : text;
  for (const { 0: opening, 1: separator, index } of searched.matchAll(OPENING)) {
    if (index <= from) continue;
    const offset = index + opening.length;
    const label = /^[\s*_([]*status[*_]*:[*_]* */i.exec(searched.slice(offset, offset + 20))?.[0].length ?? 0;
    const remark = remarkAt(searched, offset + label, separator !== undefined, statusWords);
    if (!remark) continue;
    // "Page one done, page two pending" and "Tabs: open, closed" are no statuses of the whole.
    if (/^[,;]/.test(opening) && !remark.isEmphatic) continue;
    if (
      separator === undefined &&
      /\b(?:as|to|is|are|be|when|once|if|until|the|a|of|not|mark|and|or|from)$/i.test(
        searched.slice(Math.max(0, index - 6), index).trimEnd(),
      )
    )
      continue;
    return { remark, cut: /^\S/.test(opening) && !/^[—–]/.test(opening) ? index + opening.trimEnd().length : index };
  }
  return undefined;
}
