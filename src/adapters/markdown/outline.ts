import { locateFrontMatter } from "./front-matter-fields.ts";
import { MarkdownRefusal } from "./refusal.ts";

export const MAX_NESTING = 50;

/** Lines count from 1 and include both ends. */
export interface LineRange {
  line: number;
  endLine: number;
}

/** Inline markdown as written, and where it starts. Columns count UTF-16 units from 0. */
export interface Span {
  text: string;
  line: number;
  column: number;
}

export interface Heading extends Span, LineRange {
  type: "heading";
  depth: number;
  /** The last line before the next heading of the same or a higher rank. */
  sectionEnd: number;
}

/** `<details>` (text ""), `<summary>text</summary>` or `</details>`. */
export interface DetailsTag extends Span, LineRange {
  type: "details" | "summary" | "details-end";
}

/** A text's lines and headings, found without loading remark. */
export interface Outline {
  /** The lines as written; line n is at index n - 1. */
  source: string[];
  /** The same lines, with front matter and fenced code emptied, and comments, details tags and no-break spaces as spaces. */
  lines: string[];
  headings: Heading[];
  tags: DetailsTag[];
  /** Fenced code, fences included. */
  fences: LineRange[];
  /** The line of a fence that is never closed, and so hides the rest of the text. */
  unclosedFence?: number;
}

const FENCE = /^([ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?)(`{3,}(?=[^`]*$)|~{3,}(?=[^~]*$))/;
const DETAILS_TAG = /<summary\b[^<>]*>((?:(?!<\/?summary).)*)<\/summary>|<\/?(?:details|summary)\b[^<>]*>/gi;
const NESTING = new RegExp(`^[ \\t]*(?:>[ \\t]*|(?:[-*+]|\\d{1,9}[.)])[ \\t]+){${MAX_NESTING + 1}}`);

export function tooDeep(line: number): MarkdownRefusal {
  return new MarkdownRefusal(line, `Lists or quotes are nested more than ${MAX_NESTING} deep here. Flatten them.`);
}

/** `text` has LF line ends and no byte-order mark. Throws `MarkdownRefusal`: see `unlessRefused`. */
export function outlineOf(text: string): Outline {
  const source = text.split("\n");
  const start = locateFrontMatter(text)?.endLine ?? 0;
  const outline: Outline = {
    source,
    lines: (text.includes("\u00a0") ? text.replaceAll("\u00a0", " ").split("\n") : source.slice()).fill("", 0, start),
    headings: [],
    tags: [],
    fences: [],
  };
  const { lines } = outline;
  const lastCommentEnd = text.includes("<!--") ? source.findLastIndex((line) => line.includes("-->")) : -1;
  for (let index = start; index < lines.length; index++) {
    let line = lines[index] ?? "";
    if (line === "") continue;
    const fence = FENCE.exec(line);
    if (fence) {
      index = hideFence(outline, index, fence[1] ?? "", fence[2] ?? "");
      continue;
    }
    if (line.includes("<")) {
      if (index <= lastCommentEnd) hideComments(lines, index);
      line = hideTags(outline, index);
    }
    if (line.length > MAX_NESTING && NESTING.test(line) && /[^\s*>-]|>/.test(line)) throw tooDeep(index + 1);
    const heading = hashHeading(line, index + 1) ?? underlinedHeading(lines, index);
    if (heading) outline.headings.push(heading);
  }
  closeSections(outline.headings, lines.length);
  return outline;
}

/** The lines under a heading, its subsections included. */
export function sectionOf(heading: Heading): LineRange {
  return { line: heading.endLine + 1, endLine: heading.sectionEnd };
}

/** The text of some lines as written, without blank lines at either end. */
export function sourceOf(outline: Outline, { line, endLine }: LineRange): string {
  return outline.source
    .slice(line - 1, endLine)
    .join("\n")
    .trim();
}

/** Returns the index of the fence's last line. */
function hideFence(outline: Outline, start: number, prefix: string, marks: string): number {
  const { lines } = outline;
  // A fence in a quote or a list item also ends where that does.
  const outside = prefix.includes(">") ? /^(?![ \t]*>)/ : prefix.length > 1 ? /^(?:[-*+]|\d+[.)]|#{2,6}) / : undefined;
  let end = start + 1;
  for (; end < lines.length; end++) {
    const line = lines[end] ?? "";
    if (/^[ \t>]*(`+|~+)[ \t]*$/.exec(line)?.[1]?.startsWith(marks)) break;
    if (outside?.test(line)) {
      end--;
      break;
    }
  }
  if (end === lines.length) outline.unclosedFence = start + 1;
  lines.fill("", start, end + 1);
  outline.fences.push({ line: start + 1, endLine: Math.min(end + 1, lines.length) });
  return end;
}

const spaces = (text: string): string => " ".repeat(text.length);

/** Only a comment that opens its line may run over several lines: elsewhere `<!--` is usually being talked about. */
function hideComments(lines: string[], start: number): void {
  const line = lines[start] ?? "";
  if (/^[ \t>]*<!--/.test(line) && !line.includes("-->")) {
    let end = start + 1;
    while (!lines[end]?.includes("-->")) end++;
    lines.fill("", start, end);
    lines[end] = (lines[end] ?? "").replace(/^.*?-->/s, spaces);
  } else {
    lines[start] = line.replace(/`[^`]*`|<!--(?:(?!<!--).)*?-->/g, (found) =>
      found[0] === "`" ? found : spaces(found),
    );
  }
}

function hideTags({ lines, tags }: Outline, index: number): string {
  const written = lines[index] ?? "";
  if (!/^[ \t>]*<\/?(?:details|summary)|<\/(?:details|summary)>[ \t]*$/i.test(written)) return written;
  const at = { line: index + 1, endLine: index + 1 };
  const hidden = written.replace(DETAILS_TAG, (tag: string, summary: string | undefined, column: number) => {
    if (summary !== undefined)
      tags.push({ type: "summary", text: summary, column: column + tag.indexOf(">") + 1, ...at });
    else if (/^<\/?d/i.test(tag))
      tags.push({ type: tag[1] === "/" ? "details-end" : "details", text: "", column, ...at });
    return spaces(tag);
  });
  lines[index] = hidden;
  return hidden;
}

function hashHeading(written: string, line: number): Heading | undefined {
  const opening = /^[ \t>]*(#{1,6})(?:[ \t]+|$)/.exec(written);
  if (!opening) return undefined;
  const column = opening[0].length;
  const text = written
    .slice(column)
    .trimEnd()
    .replace(/[ \t]#+$/, "")
    .trimEnd();
  return { type: "heading", depth: opening[1]?.length ?? 1, text, line, column, endLine: line, sectionEnd: line };
}

/** `---` under a field or a sentence is meant as a rule, so only a short line of its own counts as a title. */
function underlinedHeading(lines: string[], index: number): Heading | undefined {
  const underline = /^(?:={3,}|-{3,})[ \t]*$/.exec(lines[index + 1] ?? "")?.[0];
  const text = (lines[index] ?? "").trimEnd();
  if (!underline || lines[index - 1]?.trim() || !/^[^\s*+>|=_-][^|]{0,80}$/.test(text)) return undefined;
  if (underline[0] === "-" && /: |\.$|^\d+[.)] /.test(text)) return undefined;
  const line = index + 1;
  return {
    type: "heading",
    depth: underline[0] === "=" ? 1 : 2,
    text,
    line,
    column: 0,
    endLine: line + 1,
    sectionEnd: line,
  };
}

function closeSections(headings: Heading[], lineCount: number): void {
  const open: Heading[] = [];
  for (const heading of headings) {
    while ((open.at(-1)?.depth ?? 0) >= heading.depth) (open.pop() as Heading).sectionEnd = heading.line - 1;
    heading.sectionEnd = lineCount;
    open.push(heading);
  }
}
