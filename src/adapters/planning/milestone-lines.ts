import type { Statement } from "../../core/item.ts";
import { dayIn } from "../dates.ts";
import { plainText } from "../markdown/inline.ts";
import type { Span } from "../markdown/outline.ts";
import type { StatusWords } from "../status-words.ts";
import { type PhaseRange, phasesNamedIn } from "./numbers.ts";
import { fieldStatement, quoted, remarkIn } from "./statements.ts";

/** A list line, heading or `<summary>` that names a milestone. */
export interface MilestoneLine {
  version: string;
  title: string;
  line: number;
  statement?: Statement;
  day?: string;
  ranges: PhaseRange[];
}

const VERSION = String.raw`(?:v\d+(?:\.\d+)*(?:-(?:alpha|beta|rc|pre)[\d.]*)?|(?<=milestone:? )m?\d+(?:\.\d+)*)(?![\w])`;
const ANY_VERSION = new RegExp(String.raw`(?<![\w/])${VERSION}|^m?\d+(?:\.\d+)*$`, "i");
const OPENING = new RegExp(
  String.raw`^(\P{L}*?(?:(?:roadmap|current|active|next|completed?|shipped|archived|planned|previous|milestone|phases)\b\P{L}*?){0,3})(${VERSION})( ?[-–] ?v\d)?`,
  "iu",
);

/** `v1`, `v1.0` and `V1.0.0` are one milestone. */
export function versionIn(text: string): string | undefined {
  const written = ANY_VERSION.exec(text.slice(0, 200))?.[0].toLowerCase();
  return written?.replace(/^[vm]?/, "v").replace(/(?:\.0)+(?=$|-)/, "");
}

export function milestoneNamedBy(span: Span & { box?: Statement }, words: StatusWords): MilestoneLine | undefined {
  if (!/v\d|milestone:? m?\d/i.test(span.text.slice(0, 80))) return undefined;
  const text = plainText(span.text.slice(0, 600));
  const [start, lead = "", written = "", several] = OPENING.exec(text) ?? [];
  const version = versionIn(written);
  if (start === undefined || several || !version) return undefined;
  const rest = text.slice(start.length);
  const remark = remarkIn({ ...span, text: rest }, words);
  const ticked = span.box?.claim === "done" ? span.box : undefined;
  const claim = (remark?.statement ?? ticked ?? fieldStatement({ ...span, text: lead }, words))?.claim;
  const [name = ""] = rest
    .slice(0, remark?.at)
    .replace(/^[\s:)—–-]+/, "")
    .split(/ ?\(| (?:--?|[—–·]) |\bPhases? \d/);
  return {
    version,
    title: `Milestone ${written}${name.trim() && `: ${name.trim()}`}`,
    line: span.line,
    statement: claim && { line: span.line, claim, words: quoted(text) },
    day: claim === "done" ? dayIn(rest) : undefined,
    ranges: phasesNamedIn(`:${rest}`).slice(0, 1),
  };
}
