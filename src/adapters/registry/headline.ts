import type { Statement, StatusMark } from "../../core/item.ts";
import { shorten } from "../../core/text.ts";
import { leadingStrike, plainText } from "../markdown/inline.ts";
import type { Span } from "../markdown/outline.ts";
import { leadingStatus } from "../status-words.ts";
import type { Page } from "./entry.ts";
import { linesOf } from "./fields.ts";
import { dateLead, laterRemark, openingRemark, type Remark } from "./remarks.ts";

/** The text that names a task: a heading, a title cell, or a list item's first paragraph. */
export interface Headline {
  /** Plain, without its id, number and status. */
  text: string;
  /** The bold or struck-out part that it opens with, if more follows. */
  lead?: string;
  /** `TASK-7`, `#12`. */
  id: string | null;
  /** The 3 of "3) Title" or "Task 3: Title". */
  number: string | null;
  /** As written, without a trailing tag. */
  written: string;
  /** `written`, if it says more than `text`, a label and a bare status do; otherwise "". */
  surplus: string;
  /** The status that it states in words or by an emoji, if any. It has a mark only where a word can be swapped. */
  remark?: Statement & { isEmphatic: boolean };
  /** The remark and whatever follows it. */
  remarkText: string;
  isStruck: boolean;
  /** A closing `[DONE]`, which wins over a status that cannot be edited in place. */
  tag?: Statement;
  /** Where such a tag is, or would go. */
  tagPlace: { line: number; mark: StatusMark };
}

const DECORATION = /^(?:\s|\ufe0f|\u200d|\p{Extended_Pictographic}|[✓✗✘☐○◐])+/u;
const ID =
  /^([\s*_~`[]*)(#\d+|(?:[A-Z][A-Z0-9]{0,9}-){1,2}[A-Z]?\d+[a-z]?|(?!Q\d|H\d|P\d\b|V\d|S3|B2)[A-Z]\d{1,4})(?:([*_`\]]*)(?:[:.)]|\s+[-—–·|])([*_]*)\s+|([*_`\]]+)\s+|(?<!\b[A-Z]\d+)\s+(?=\p{Lu}))/u;
const NUMBER =
  /^([\s*_~]*)(?:(?:[Tt]ask|TASK|[Ii]tem|TODO|[Ii]ssue|[Bb]ug) #?(\d+(?:\.\d+)*[a-z]?)(?:[:.)]|\s+[-—–]|(?=\*))|(\d{1,3}(?:\.\d+)*[a-zA-Z]?)(?:\\?[.):]|\s+[-—–](?! \d)|\ufe0f?\u20e3)|(\d{1,2}(?:\.\d{1,2})+)(?= [A-Z]))([*_]*)\s+/;

export function readHeadline(span: Span, { outline, statusWords }: Page): Headline {
  const lines = span.text.includes("\n") ? linesOf(span, outline.lines) : [span];
  const placeOf = (offset: number): { line: number; column: number } => {
    let rest = offset;
    for (const { text, line, column } of lines) {
      if (rest <= text.length) return { line, column: column + rest };
      rest -= text.length + 1;
    }
    return span;
  };
  const tagged = span.text.endsWith("]") ? / \[([^[\]\n]{2,30})\]$/.exec(span.text) : null;
  const tagPhrase = tagged && leadingStatus(tagged[1] ?? "", statusWords);
  const hasTag = tagged && tagPhrase?.hasWord && tagPhrase.length === tagged[1]?.length;
  const written = hasTag ? span.text.slice(0, tagged.index) : span.text;
  const { line, column } = placeOf(written.length);
  const tagPlace = { line, mark: { form: "tag", column, length: span.text.length - written.length } as const };
  const { remark, remarkText, ...naming } = takeApart(written, statusWords);
  const remarkSaysMore = remarkText.replace(/[\s*_~`()[\]:.,]/g, "").length > (remark?.length ?? 0);
  const surplus = remarkSaysMore || naming.lead || written.includes("](") ? written : "";
  const headline: Headline = { ...naming, written, surplus, remarkText, tagPlace };
  if (hasTag) headline.tag = { ...tagPlace, claim: tagPhrase.claim, words: tagged[0].trim() };
  if (remark) {
    const at = placeOf(remark.start);
    headline.remark = {
      line: at.line,
      claim: remark.claim,
      words: shorten(plainText(remarkText), 80),
      isEmphatic: remark.isEmphatic,
    };
    if (remark.isSetOff) headline.remark.mark = { form: "word", column: at.column, length: remark.length };
  }
  return headline;
}

type Parts = Pick<Headline, "text" | "lead" | "id" | "number" | "isStruck" | "remarkText"> & { remark?: Remark };

/** Takes the number, id and status off either end. They are blanked, not cut, so that offsets stay true. */
function takeApart(written: string, statusWords: Page["statusWords"]): Parts {
  let rest = written;
  const parts: Parts = { text: "", id: null, number: null, isStruck: false, remarkText: "" };
  const blank = (start: number, end: number): void => {
    const marks = rest.slice(start, end).replace(/[^*~]/g, "");
    const unclosed = marks.replace(/\*\*(.*?)\*\*/g, "$1").replace(/~~(.*?)~~/g, "$1");
    rest = rest.slice(0, start) + unclosed.padStart(end - start) + rest.slice(end);
  };
  const start = (): number => DECORATION.exec(rest)?.[0].length ?? 0;
  const takeLabels = (): void => {
    const number = parts.number === null ? NUMBER.exec(rest.slice(start())) : null;
    if (number) {
      parts.number = number[2] ?? number[3] ?? number[4] ?? null;
      blank(start(), start() + number[0].length);
    }
    const id = parts.id === null ? ID.exec(rest.slice(start())) : null;
    if (id) {
      parts.id = id[2] ?? null;
      blank(start(), start() + id[0].length);
    }
  };
  takeLabels();
  const indent = Math.max(0, rest.search(/\S/));
  const opening = /^[\s*_]*~~/.test(rest) ? undefined : openingRemark(rest.slice(indent), statusWords);
  if (opening) {
    let end = indent + opening.start + opening.length;
    end += dateLead(rest.slice(end));
    end += /^(?:[\s\]):.,—–-]|[*_`]+(?=[\s:]|$))*/.exec(rest.slice(end))?.[0].length ?? 0;
    parts.remark = { ...opening, start: indent + opening.start };
    parts.remarkText = written.slice(indent, end);
    // In "Completed (3)" the status is the whole name.
    if (!/^(?:\([^()]*\))?$/.test(rest.slice(end))) blank(0, end);
    takeLabels();
  }
  const strike = rest.includes("~~") || rest.includes("</") ? leadingStrike(rest) : undefined;
  const afterStrike =
    strike &&
    leadingStatus(
      strike.rest.replace(/^[\s*_:.,→—–-]+/, (gap) => " ".repeat(gap.length)),
      statusWords,
    );
  const later = afterStrike
    ? {
        remark: {
          ...afterStrike,
          start: strike.restOffset + afterStrike.start,
          isSetOff: afterStrike.hasWord,
          isEmphatic: true,
        },
        cut: strike.restOffset + (/^[*_]*/.exec(strike.rest)?.[0].length ?? 0),
      }
    : laterRemark(rest, strike ? strike.restOffset - 1 : start(), statusWords);
  if (later) {
    if (
      !parts.remark?.hasWord &&
      (!parts.remark || later.remark.isEmphatic || later.remark.claim === parts.remark.claim)
    )
      parts.remark = later.remark;
    parts.remarkText += written.slice(later.cut);
    rest = rest.slice(0, later.cut);
    // The status stood at the end of a bracket: "Smoke tests (9/9 ✓)".
    if (/\([^()]*[\p{L}\p{N}]\s*$/u.test(rest.slice(-80))) rest = `${rest.trimEnd()})`;
  }
  parts.remarkText = parts.remarkText.replace(/^[\s→|·—–-]+/, "");
  // "~~Tuesday~~ Friday call" corrects a word; it closes nothing.
  parts.isStruck =
    strike !== undefined &&
    (later !== undefined || !/^ [\p{L}\p{N}]/u.test(strike.rest) || strike.struck.length > strike.rest.length);
  rest = rest.slice(start());
  parts.text = tidy(rest);
  const lead = parts.isStruck
    ? strike?.struck
    : /^\*\*([^*]+)\*\*(?:(?<=[.?!]\*\*)|\s*[.:(—–]|\s+-\s|\n)/.exec(rest)?.[1];
  if (lead && tidy(lead) !== parts.text) parts.lead = tidy(lead);
  return parts;
}

function tidy(markdown: string): string {
  const text = plainText(markdown)
    .replace(/^(?:\*\*|~~) ?| ?(?:\*\*|~~)$/g, "")
    .replace(DECORATION, "");
  let end = text.length;
  while (end > 0 && " .,:;(→—–-".includes(text[end - 1] ?? "")) end--;
  return text.slice(0, end);
}
