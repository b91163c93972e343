import { plainText } from "../markdown/inline.ts";
import type { LineRange, Outline } from "../markdown/outline.ts";

/** A named part of a note: under a heading, or after a label such as `**Open threads**:`. */
export interface Section extends LineRange {
  /** Plain, in lower case, from its first letter. */
  name: string;
  /** For a label, the length of the label on `line`. For a heading, null, and `line` is the one below it. */
  labelLength: number | null;
}

const BOLD_LABEL =
  /^(?:[-*+] +)?(?:[^\s\w*]{1,3} )?(?:\*\*|__)([^*_]{2,80})(?:\*\*|__)(?: ?\([^()]{0,80}\)(?=:|\s*$))?(:?)[ \t]*/;
const PLAIN_LABEL = /^(?:[-*+] +)?((?:open (?:threads?|loops?)|project|deliverables)(?: ?\([^()]{0,80}\))?):[ \t]*/i;
/** The usual parts of a session. They end a section even where they stand below its heading's rank. */
const USUAL_PART =
  /^(?:session \d|open (?:thread|loop)|deliverables|(?:projects?|title|goals?|decisions|notes|findings|learnings|corrections)(?: ?\(.*)?$)/;
const RULE = /^ {0,3}(?:-{3,}|\*{3,}|_{3,})[ \t]*$/;

const nameOf = (markdown: string): string =>
  plainText(markdown)
    .toLowerCase()
    .replace(/^\P{L}+|(?<![:\s])[:\s]+$/gu, "")
    .replace(/^open[-_]/, "open ");

function labelOf(line: string): { name: string; length: number } | undefined {
  const bold = BOLD_LABEL.exec(line);
  const isLabel = bold && (bold[2] === ":" || bold[1]?.endsWith(":") || bold[0].length === line.length);
  const found = isLabel ? bold : PLAIN_LABEL.exec(line);
  if (!found) return undefined;
  const name = nameOf(found[1] ?? "");
  // Many a thread opens with bold words of its own.
  const isBullet = /^[-*+] /.test(line);
  return isBullet && !/^open (?:threads|loops)\b/.test(name) ? undefined : { name, length: found[0].length };
}

/** The sections of a note in order. Those that `isWanted` keep their own sub-headings and labels inside them. */
export function sectionsOf({ lines, headings }: Outline, isWanted: (name: string) => boolean): Section[] {
  const sections: Section[] = [];
  let open: Section | undefined;
  let openDepth = 0;
  let nextHeading = 0;
  for (let line = 1; line <= lines.length; line++) {
    const text = lines[line - 1] ?? "";
    const heading = headings[nextHeading]?.line === line ? headings[nextHeading++] : undefined;
    const label = heading ? undefined : labelOf(text);
    const name = heading ? nameOf(heading.text) : label?.name;
    if (name === undefined && !RULE.test(text)) continue;
    const isBelow = open?.labelLength === null && (heading?.depth ?? Infinity) > openDepth;
    if (name !== undefined && open && isBelow && isWanted(open.name) && !USUAL_PART.test(name)) continue;
    if (open) open.endLine = line - 1;
    open = undefined;
    if (name === undefined) continue;
    open = {
      name,
      line: heading ? heading.endLine + 1 : line,
      endLine: lines.length,
      labelLength: label?.length ?? null,
    };
    openDepth = heading?.depth ?? 0;
    line = heading?.endLine ?? line;
    sections.push(open);
  }
  return sections;
}

/** A section's lines, without its label. */
export function linesOf({ lines }: Outline, { line, endLine, labelLength }: Section): string[] {
  return lines.slice(line - 1, endLine).map((text, index) => (index === 0 ? text.slice(labelLength ?? 0) : text));
}
