import type { Nodes } from "mdast";
import { remark } from "remark";
import type { LineRange } from "./outline.ts";

/** The start of a list item, or a paragraph. */
export interface Piece extends LineRange {
  type: "item" | "paragraph";
  column: number;
  /** Width of what precedes it on its line, quote marks left out. */
  indent: number;
}

const CHUNK_LINES = 100;
const MAX_REMEMBERED = 500;

// Inline markup is read from the source when needed; the other blocks here are found by the outline.
const UNUSED_CONSTRUCTS = [
  ...["attention", "autolink", "characterEscape", "characterReference", "codeText", "hardBreakEscape", "htmlText"],
  ...["labelEnd", "labelStartImage", "labelStartLink"],
  ...["codeFenced", "codeIndented", "definition", "headingAtx", "htmlFlow", "setextUnderline"],
];
const parser = remark()
  .data("micromarkExtensions", [{ disable: { null: UNUSED_CONSTRUCTS } }])
  .freeze();

const QUOTE_MARKS = /^([ \t]*)((?:>[ \t]?)+)/;
const ITEM_START = /^[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]/;

/**
 * The list items and paragraphs of lines that hold no heading or table, in order and not nested.
 * remark gets short chunks, because its time grows with the square of the number of lists, or of a
 * paragraph's lines, in one text.
 */
export function piecesOf(lines: string[], { line: first, endLine }: LineRange): Piece[] {
  const pieces: Piece[] = [];
  let chunk: string[] = [];
  let quoteWidths: number[] = [];
  let chunkLine = first;
  let inItem = false;
  let cutLine = 0;
  const flush = (): void => {
    const start = pieces.length;
    if (chunk.length > 0) collect(parse(chunk.join("\n")), { chunk, chunkLine, quoteWidths }, pieces);
    if (chunkLine === cutLine) rejoinParagraph(pieces, start);
    chunk = [];
    quoteWidths = [];
  };
  for (let line = first; line <= endLine; line++) {
    const written = lines[line - 1] ?? "";
    const quoteWidth = QUOTE_MARKS.exec(written)?.[2]?.length ?? 0;
    const text = skeleton(quoteWidth > 0 ? written.replace(QUOTE_MARKS, "$1") : written);
    const previous = chunk.at(-1);
    const isItem = ITEM_START.test(text);
    if (previous !== undefined && text !== "") {
      // CommonMark would fold these into the paragraph above, which is never what their writer meant.
      const interrupts = isItem
        ? /^\s*\d{1,3}\D/.test(text) && !ITEM_START.test(previous)
        : inItem && /^(?:\*\*|\|)/.test(text);
      const changesQuote = quoteWidth > 0 !== (quoteWidths.at(-1) ?? 0) > 0;
      const isFull = chunk.length >= CHUNK_LINES && (isItem || previous === "");
      if (isFull || (previous !== "" && (interrupts || changesQuote))) flush();
      else if (chunk.length >= 2 * CHUNK_LINES) {
        flush();
        cutLine = line;
      }
    }
    if (chunk.length === 0) {
      if (text === "") continue;
      chunkLine = line;
      inItem &&= line === cutLine;
    }
    inItem = isItem || (inItem && text !== "");
    chunk.push(text);
    quoteWidths.push(quoteWidth);
  }
  flush();
  return pieces;
}

/** A paragraph too long for one chunk was cut before the piece at `at`. */
function rejoinParagraph(pieces: Piece[], at: number): void {
  const [head, tail] = [pieces[at - 1], pieces[at]];
  if (head?.type !== "paragraph" || tail?.type !== "paragraph" || head.endLine + 1 !== tail.line) return;
  head.endLine = tail.endLine;
  pieces.splice(at, 1);
}

const remembered = new Map<string, Nodes>();

/** Skeletons repeat a great deal, within a file and across files, so most are parsed once. */
function parse(skeletons: string): Nodes {
  let tree = remembered.get(skeletons);
  if (!tree) {
    if (remembered.size === MAX_REMEMBERED) remembered.clear();
    tree = parser.parse(skeletons);
    remembered.set(skeletons, tree);
  }
  return tree;
}

/** A line up to its first letter, which is all that decides its block. `9a.` and `•` become list markers. */
function skeleton(line: string): string {
  const marked = line.replace(
    /^([ \t]*)(?:(\d{1,3})[a-z](?=[.)][ \t])|•(?=[ \t]))/,
    (_, indent: string, digits?: string) => (digits === undefined ? `${indent}-` : `${indent}${digits}0`),
  );
  const letter = marked.search(/[^\s\d.)*+>_-]/);
  if (letter >= 0) return marked.slice(0, letter) + (marked[letter] === "|" ? "|" : "a");
  return marked.trim() === "" ? "" : marked;
}

interface Chunk {
  chunk: string[];
  chunkLine: number;
  quoteWidths: number[];
}

function collect(node: Nodes, from: Chunk, pieces: Piece[]): void {
  if (node.position && (node.type === "listItem" || node.type === "paragraph")) {
    const { start, end } = node.position;
    const text = from.chunk[start.line - 1] ?? "";
    const column = Math.max(start.column - 1, text.search(/\S/));
    pieces.push({
      type: node.type === "listItem" ? "item" : "paragraph",
      line: from.chunkLine + start.line - 1,
      endLine: from.chunkLine + (node.type === "listItem" ? start.line : end.line) - 1,
      column: column + (from.quoteWidths[start.line - 1] ?? 0),
      indent: text.slice(0, column).replaceAll("\t", "    ").length,
    });
  }
  if (node.type !== "paragraph" && "children" in node) for (const child of node.children) collect(child, from, pieces);
}
