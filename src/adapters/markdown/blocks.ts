import { MAX_PASSAGE_LENGTH } from "../limits.ts";
import {
  type DetailsTag,
  type Heading,
  type LineRange,
  MAX_NESTING,
  type Outline,
  type Span,
  sourceOf,
  tooDeep,
} from "./outline.ts";
import { type Piece, piecesOf } from "./prose.ts";
import { MarkdownRefusal } from "./refusal.ts";
import { type Table, tableAt } from "./tables.ts";

export type { DetailsTag, Heading, LineRange, Outline, Span } from "./outline.ts";
export type { Table, TableRow } from "./tables.ts";

/** Its text keeps one "\n" for each line break, without the indentation that follows. */
export interface Paragraph extends Span, LineRange {
  type: "paragraph";
}

/** `text` and `column` are those of the item's own first paragraph, after its marker and box. */
export interface ListItem extends Span, LineRange {
  /** As written: "-", "*", "3.", "9a)". */
  marker: string;
  /** "3" or "9a"; null for a bullet. */
  number: string | null;
  /** The character between `[` and `]`, and its column. The character is "" for `[]`. */
  box: { char: string; column: number } | null;
  /** Every line of the item as written, from its marker to the end of what is nested in it. */
  raw: string;
  children: ListItem[];
  /** Its further paragraphs and tables. */
  blocks: (Paragraph | Table)[];
}

export interface List extends LineRange {
  type: "list";
  items: ListItem[];
}

export type Block = Heading | Paragraph | List | Table | DetailsTag;

const BOX = /^\[([ xX~/>!?✓✔✅-]?)\ufe0f?\](?![(:[])[ \t]*/;

/**
 * The blocks of a text, or only of `range`, in document order. Quotes are looked into; code, comments and
 * front matter give none. Items nest by indentation. Throws `MarkdownRefusal`: see `unlessRefused`.
 *
 *     const outline = outlineOf(text);
 *     const blocks = outline.headings.filter(wanted).flatMap((heading) => blocksOf(outline, sectionOf(heading)));
 */
export function blocksOf(outline: Outline, range: LineRange = { line: 1, endLine: outline.lines.length }): Block[] {
  const { lines, headings, tags, fences } = outline;
  const endLine = Math.min(range.endLine, lines.length);
  const tree = new BlockTree(outline);
  let heading = firstFrom(headings, range.line);
  let tag = firstFrom(tags, range.line);
  let fence = firstFrom(fences, range.line);
  let proseLine = range.line;
  const endProse = (before: number): void => {
    for (const piece of piecesOf(lines, { line: proseLine, endLine: before - 1 })) tree.addPiece(piece);
    proseLine = before;
  };
  for (let line = range.line; line <= endLine; line++) {
    for (let next = tags[tag]; next && next.line <= line; next = tags[++tag]) {
      endProse(next.type === "details-end" && lines[line - 1]?.trim() ? line + 1 : Math.max(line, proseLine));
      tree.addTopLevel(next);
    }
    const code = fences[fence]?.line === line ? fences[fence++] : undefined;
    const block = headings[heading]?.line === line ? headings[heading++] : tableAt(lines, line - 1, endLine);
    const found = code ?? block;
    if (!found) continue;
    endProse(line);
    if (code) tree.addCode(code);
    else if (block?.type === "table") tree.addNested(block, indentOf(lines[line - 1] ?? ""));
    else if (block) tree.addTopLevel(block);
    line = found.endLine;
    proseLine = line + 1;
    while ((fences[fence]?.line ?? Infinity) <= line) fence++;
    while ((headings[heading]?.line ?? Infinity) <= line) heading++;
  }
  endProse(endLine + 1);
  return tree.finish();
}

/** Items and everything nested in them, in document order. */
export function allItems(items: ListItem[], into: ListItem[] = []): ListItem[] {
  for (const item of items) {
    into.push(item);
    allItems(item.children, into);
  }
  return into;
}

function firstFrom(ranges: LineRange[], line: number): number {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle]?.line ?? 0) < line) low = middle + 1;
    else high = middle;
  }
  return low;
}

function indentOf(line: string): number {
  return (/^[ \t]*/.exec(line)?.[0] ?? "").replaceAll("\t", "    ").length;
}

/** Nests by indentation alone: people indent two spaces under "1.", where CommonMark asks for three. */
class BlockTree {
  private readonly outline: Outline;
  private readonly blocks: Block[] = [];
  private readonly open: { item: ListItem; indent: number }[] = [];

  constructor(outline: Outline) {
    this.outline = outline;
  }

  addTopLevel(block: Block): void {
    this.closeItems(0);
    this.blocks.push(block);
  }

  addNested(block: Paragraph | Table, indent: number): void {
    const item = this.closeItems(indent);
    (item?.blocks ?? this.blocks).push(block);
    if (item) item.endLine = block.endLine;
  }

  addCode({ line, endLine }: LineRange): void {
    const item = this.closeItems(indentOf(this.outline.source[line - 1] ?? ""));
    if (item) item.endLine = endLine;
  }

  addPiece(piece: Piece): void {
    if (piece.type === "item") this.addItem(piece);
    else this.addParagraph(piece);
  }

  private addParagraph(piece: Piece): void {
    const { line, endLine, column } = piece;
    const text = this.textOf(piece);
    if (text.length > MAX_PASSAGE_LENGTH)
      throw new MarkdownRefusal(line, "This paragraph is over the limit of 2,000,000 characters. Split it.");
    const item = this.open.at(-1)?.item;
    if (item?.line !== line) {
      this.addNested({ type: "paragraph", text, line, endLine, column }, piece.indent);
      return;
    }
    const box = BOX.exec(text);
    if (box) item.box = { char: box[1] ?? "", column: column + 1 };
    item.text = text.slice(box?.[0].length);
    item.column = column + (box?.[0].length ?? 0);
    item.endLine = endLine;
  }

  finish(): Block[] {
    this.closeItems(0);
    return this.blocks;
  }

  private addItem({ line, column, indent }: Piece): void {
    const parent = this.closeItems(indent);
    if (this.open.length === MAX_NESTING) throw tooDeep(line);
    const marker = /^\S*/.exec(this.outline.lines[line - 1]?.slice(column) ?? "")?.[0] ?? "";
    const number = marker.length > 1 ? marker.slice(0, -1) : null;
    const item: ListItem = {
      text: "",
      line,
      endLine: line,
      column: column + marker.length,
      marker,
      number,
      box: null,
      raw: "",
      children: [],
      blocks: [],
    };
    const last = this.blocks.at(-1);
    if (parent) parent.children.push(item);
    else if (last?.type === "list") last.items.push(item);
    else this.blocks.push({ type: "list", line, endLine: line, items: [item] });
    this.open.push({ item, indent });
  }

  /** Ends the items that something at this indentation is not inside, and returns the one that it is inside. */
  private closeItems(indent: number): ListItem | undefined {
    for (let top = this.open.at(-1); top && indent < top.indent + 2; top = this.open.at(-1)) {
      this.open.pop();
      top.item.raw = sourceOf(this.outline, top.item);
      const holder = this.open.at(-1)?.item ?? this.blocks.at(-1);
      if (holder) holder.endLine = top.item.endLine;
    }
    return this.open.at(-1)?.item;
  }

  private textOf({ line, endLine, column }: Piece): string {
    const lines = this.outline.lines.slice(line - 1, endLine);
    return lines
      .map((text, index) => (index === 0 ? text.slice(column) : text.replace(/^[ \t>]+/, "")).trimEnd())
      .join("\n");
  }
}
