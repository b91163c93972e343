import type { LineRange, Span } from "./outline.ts";

export interface TableRow {
  line: number;
  /** Trimmed, with `\|` left as written. A row may have more or fewer cells than the header. */
  cells: Span[];
}

export interface Table extends LineRange {
  type: "table";
  column: number;
  header: TableRow;
  rows: TableRow[];
}

const OTHER_BLOCK = /^[ \t>]*(?:[-*+]|#{1,6}|\d+[.)])[ \t]+[^\s|]/;

function isDelimiterRow(line: string): boolean {
  return /^[\s>|:-]+$/.test(line) && line.includes("|") && line.includes("-");
}

/**
 * The table whose header is at `index`, if there is one, read no further than `endLine`.
 * It is looser than GFM, as hand-kept tables need: the delimiter row may have the wrong number of cells,
 * a pipe in a code span splits nothing, and rows may go on after a blank line.
 */
export function tableAt(lines: string[], index: number, endLine: number): Table | undefined {
  const first = lines[index] ?? "";
  if (!first.includes("|") || !isDelimiterRow(lines[index + 1] ?? "") || OTHER_BLOCK.test(first)) return undefined;
  const header = rowOf(first, index + 1);
  const table: Table = {
    type: "table",
    line: index + 1,
    endLine: index + 2,
    column: first.search(/[^\s>]/),
    header,
    rows: [],
  };
  for (let next = index + 2; next < endLine; next++) {
    const line = lines[next] ?? "";
    if (line.trim() === "") continue;
    const isPiped = /^[ \t>]*\|/.test(line);
    if (next > table.endLine && (!isPiped || isDelimiterRow(lines[next + 1] ?? ""))) break;
    if (!isPiped && (!line.includes("|") || OTHER_BLOCK.test(line))) break;
    if (!isDelimiterRow(line)) table.rows.push(rowOf(line, next + 1));
    table.endLine = next + 1;
  }
  return table;
}

function rowOf(written: string, line: number): TableRow {
  const cells: Span[] = [];
  let start = /^[ \t>]*\|?/.exec(written)?.[0].length ?? 0;
  const addCell = (end: number): void => {
    const text = written.slice(start, end).trimStart();
    cells.push({ text: text.trimEnd(), line, column: text === "" ? Math.min(start + 1, end) : end - text.length });
    start = end + 1;
  };
  const spansArePaired = !written.includes("`") || written.split("`").length % 2 === 1;
  for (const { 0: found, index } of written.matchAll(spansArePaired ? /\\.|`[^`]*`|\|/g : /\\.|\|/g)) {
    if (found === "|" && index >= start) addCell(index);
  }
  if (written.slice(start).trim() !== "") addCell(written.length);
  return { line, cells };
}
