import type { Statement } from "../../core/item.ts";
import { isStruck, plainText } from "../markdown/inline.ts";
import type { Span } from "../markdown/outline.ts";
import { citationEnding } from "../proof.ts";
import type { StatusWords } from "../status-words.ts";
import { canonical, PHASE_NUMBER, PHASE_WORD, planId } from "./numbers.ts";
import { boxStatement, fieldStatement, quoted, remarkIn, spanFrom } from "./statements.ts";

/** A list line after its marker and box. */
export interface Bullet extends Span {
  indent: number;
  box?: Statement;
}

export interface PlanLine {
  id: string;
  /** As written: "03-01". */
  ref: string;
  line: number;
  text: string;
  statements: Statement[];
  isStruck: boolean;
}

/** One place in a roadmap that declares a phase. */
export interface Declaration {
  /** The first line of its table, for a row. */
  form: "heading" | "checklist" | "bullet" | number;
  /** It may be a mere reference, so it adds a phase only if nothing else has its number. */
  isWeak: boolean;
  number: string;
  line: number;
  name: string;
  description: string;
  statements: Statement[];
  isStruck: boolean;
  milestone?: string;
  goal?: string;
  dependsOn?: string;
  /** `3/4 plans complete`, `2 plans`. */
  planCount?: { finished: number; total: number; saysComplete: boolean; line: number; words: string };
  /** Text written beside a status, which may hold a date or evidence. */
  besideStatus: string;
  /** A status cell that holds no known word. */
  unknownStatus?: string;
  plans: PlanLine[];
}

const BULLET = /^([ \t>]*)(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[([ xX~/>!?✓✔✅-]?)\ufe0f?\](?![(:[])[ \t]*)?/d;
const PHASE_START = new RegExp(
  String.raw`^([^\p{L}\p{N}]{0,16}(?:\d{1,2}\. |(?<=\[)(?:x|done|complete)\][* ]+)?)${PHASE_WORD}[ \t]*[#-]?(?:[a-z]{2,8}-(?=\d))?(${PHASE_NUMBER}|(?<= )[a-m](?=\*{0,2}(?::| [—–-] )))([-–—+&/]${PHASE_NUMBER}| [-–—+&] ${PHASE_NUMBER}(?=\*{0,2}:)|\+(?=:))?`,
  "iu",
);
const SEPARATOR = /^[*_~\]]*(?: ?\([^()]{0,40}\)[*_]*)?(?:\s*[:：—–·|]|\s+-+(?=\s)|\.(?=\s)|\s*$)\s*/;
const PLAN_START = new RegExp(
  String.raw`^[^\p{L}\p{N}]{0,8}(?:plan )?(?!\d{4}-)((?:[a-z]{2,8}-)?(${PHASE_NUMBER})(?:-(?:P\d{1,3}(?:\.\d)?|\d{1,3}[a-z]?|FIX\d*|GAPS?\d*)){0,3})(?:(?:-[a-z]+){0,6}?(-PLAN)(?:\.md)?)?(?![\w-]|\.\w)(?:\]\([^()]*\))?`,
  "iu",
);

export function bulletOf(written: string, line: number): Bullet | undefined {
  const found = BULLET.exec(written);
  if (!found) return undefined;
  const column = found[0].length;
  const text = written.slice(column).trimEnd();
  const box = found[2] === undefined ? undefined : boxStatement(found[2], line, found.indices?.[2]?.[0] ?? 0, text);
  return { text, line, column, indent: found[1]?.length ?? 0, box };
}

export function declared(form: Declaration["form"], number: string, line: number): Declaration {
  const blank = { name: "", description: "", besideStatus: "", isWeak: false, isStruck: false };
  return { form, number: canonical(number), line, statements: [], plans: [], ...blank };
}

/** A name without the notes that GSD and authors hang on it. */
export function cleanName(markdown: string): string {
  return plainText(markdown.slice(0, 500).replace(/\*\*|~~|\]\([^()]*\)$/g, ""))
    .replace(/ ?[([](?:inserted|backlog|\d+(?:\/\d+)? (?:plans?|active)|\d+\/\d+)\b[^()[\]]*[)\]]?/gi, "")
    .replace(/^[\s:*]+/, "")
    .replace(/[\s*_:,(—–-]+$/, "");
}

export function planCountIn({ text, line }: Span): Declaration["planCount"] {
  const [, finished, total, after = ""] = /^[*\s]*(?:(\d+) ?\/ ?)?(\d+)\b(.{0,30})/.exec(text) ?? [];
  if (total === undefined) return undefined;
  const ending =
    finished === undefined
      ? new RegExp(String.raw`^ plans?\W+(?:all |${total}/${total} )?(?:completed?|done)\W*$`, "i")
      : /^(?: plans?)?\W*(?:complete|done|$)/i;
  const saysComplete = (finished ?? total) === total && total !== "0" && ending.test(after);
  return { finished: Number(finished ?? 0), total: Number(total), saysComplete, line, words: quoted(text) };
}

/** The status marks of a line that names a phase or plan: its box, an emoji before the name, a remark after it. */
function marksOf(lead: Span, rest: Span, box: Statement | undefined, words: StatusWords, isStruckOut: boolean) {
  const before = /[^\s*_~`[\d.]/.test(lead.text) ? fieldStatement(lead, words) : undefined;
  const remark = remarkIn(rest, words);
  let after = remark?.statement;
  if (box && after && remark) {
    // GSD appends "(completed DATE)" as it ticks, and a remark after a description is about the description.
    const isStamp = /^\W*completed\b/i.test(after.words) && box.claim === "done";
    const followsProse = /(?:\s--?|[—–])\s+\S+\s+\S/.test(rest.text.slice(0, remark.at));
    const isLoud = /^\W*[A-Z]{4}|^[^\w\s(]/.test(after.words) || isStruckOut || box.claim === "active";
    const isParked =
      box.claim === "open" && after.claim === "deferred" && /^\([^()]*\)$/.test(rest.text.slice(remark.at));
    if (isStamp || /^completed \d/.test(after.words) || (followsProse && !isLoud && !isParked)) after = undefined;
  }
  // A decorative emoji gives way to the word after the name.
  const marks = [box, after && before && after.claim !== before.claim ? undefined : before, after];
  return { statements: marks.filter((mark) => mark !== undefined), remarkAt: remark?.at };
}

/** Reads `Phase 3: Name` at the start of a heading or list line. */
export function phaseDeclaredBy(
  span: Span,
  form: "heading" | "checklist" | "bullet",
  words: StatusWords,
  box?: Statement,
): Declaration | undefined {
  const [start, lead = "", number = "", range] = PHASE_START.exec(span.text) ?? [];
  if (start === undefined || (range && form !== "heading")) return undefined;
  const tail = spanFrom(span, start.length);
  // "Phase 4+" is all that comes later, and "- Phase 2 is done" a sentence.
  if (/^\+/.test(tail.text) || (form !== "heading" && /^ [a-z]/.test(tail.text))) return undefined;
  const separator = SEPARATOR.exec(tail.text)?.[0];
  const nameStart = separator?.length ?? 0;
  const struck = lead.includes("~~") || isStruck(tail.text.slice(nameStart));
  // In "Phase 3: Complete" the word is the name, so remarks are looked for after its first character.
  const from = nameStart + (separator && /\p{L}/u.test(tail.text[nameStart] ?? "") ? 1 : 0);
  const marks = marksOf(spanFrom(span, 0, lead.length), spanFrom(tail, from), box, words, struck);
  const unmarked = tail.text.slice(nameStart, marks.remarkAt === undefined ? undefined : from + marks.remarkAt);
  // A commit that is noted as the box is ticked is proof, and must not rename the phase.
  const citation = citationEnding(unmarked.trimEnd());
  const named = citation?.isOutcome ? unmarked.slice(0, citation.at) : unmarked;
  const isBold = lead.includes("**") && !separator?.includes("**");
  const cut = form === "heading" ? -1 : named.search(isBold ? /\*\*/ : /\s(?:--?|[—–])\s/);
  // "Phase 3 (Complete): Oars", and "Phase 3: REMOVED", which holds a number for a phase that is gone.
  const early = remarkIn(
    spanFrom(tail, 0, /^ (?:\(\w+\)|[A-Z]{5,})$/.test(tail.text.slice(1)) ? undefined : nameStart),
    words,
  );
  const isEarly = early?.statement.claim === "cancelled" || (early && early.at < nameStart && separator?.includes("("));
  const count = /[(—–-] ?(\d+\/\d+ plans?[^()]{0,30})/.exec(tail.text)?.[1];
  return {
    ...declared(form, number, span.line),
    isWeak: separator === undefined || range !== undefined || form === "bullet",
    name: cleanName(cut < 0 ? named : named.slice(0, cut)),
    description: plainText(unmarked.slice(cut < 0 ? named.length : cut).replace(/^[*~\s:—–-]+/, "")),
    statements: isEarly ? [...marks.statements, early.statement] : marks.statements,
    isStruck: struck,
    besideStatus: tail.text.slice(nameStart + named.length),
    planCount: count ? planCountIn({ ...span, text: count }) : undefined,
  };
}

/** Reads `03-01-PLAN.md — text` or `03-01: text`. `phase` is the number written on the line. */
export function planDeclaredBy(bullet: Bullet, words: StatusWords): (PlanLine & { phase: string }) | undefined {
  const [start, ref = "", number = "", suffix] = PLAN_START.exec(bullet.text) ?? [];
  if (start === undefined || (!suffix && ref.endsWith(number) && !ref.includes(`${number}-`))) return undefined;
  const rest = spanFrom(bullet, start.length);
  const isFile = suffix !== undefined && /^\W*(?:$|[:—–-])/.test(rest.text);
  if (!bullet.box && !isFile) return undefined;
  const struck = isStruck(bullet.text);
  const lead = spanFrom(bullet, 0, start.search(/[\p{L}\p{N}]/u));
  const { statements, remarkAt } = marksOf(lead, rest, bullet.box, words, struck);
  const phase = canonical(number);
  const named = rest.text.slice(0, statements.at(-1)?.mark?.form === "word" ? remarkAt : undefined);
  const text = plainText(named.replace(/\*\*|~~/g, "").replace(/^`?[\s*:—–-]*/, ""));
  // GSD's template holds the place of plans that are not written yet.
  if (bullet.box?.claim === "open" && !suffix && /^\[?TBD\]?(?: \(.*\))?$/.test(text)) return undefined;
  return { id: planId(ref, phase), ref, phase, line: bullet.line, text, statements, isStruck: struck };
}
