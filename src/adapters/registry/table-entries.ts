import type { Statement } from "../../core/item.ts";
import { shorten } from "../../core/text.ts";
import { dayIn } from "../dates.ts";
import { plainText } from "../markdown/inline.ts";
import type { Span } from "../markdown/outline.ts";
import type { Table, TableRow } from "../markdown/tables.ts";
import { boxClaim, leadingStatus } from "../status-words.ts";
import type { Entry, Page, Place } from "./entry.ts";
import { type Field, type FieldName, fieldName } from "./fields.ts";
import { readHeadline } from "./headline.ts";

const TASK_HEADER =
  /^(?:tasks?|to[ -]?dos?|action items?|work items?|task (?:name|title|description)|pending (?:task|item)|open (?:item|loop)|follow[ -]?up|tareas?|tarefas?|aufgabe|tâche|任务)$/;
// Best first. Tables of reference data use these too.
const TITLE_HEADERS = [
  TASK_HEADER,
  /^(?:title|items?|what|action|work|deliverable|feature|issue|bug|gap|fix|change|request|question)$/,
  /^(?:summary|description|name|subject|topic)$/,
];
const NUMBER_HEADER = /^(?:#|no\.?|nr\.?|num|number|n|item #|task #|rank|order)$/;
const ID_HEADER = /^(?:id|key|ref|ticket|code|task id|item id)$/;
const CELL_BOX = /^(?:- )?\[([ xX~/-])\]/;

interface Columns {
  headers: string[];
  names: (FieldName | undefined)[];
  title: number;
  number: number;
  id: number;
}

const headersOf = (table: Table): string[] => table.header.cells.map(({ text }) => shorten(plainText(text)));

/** Whether a table's header alone shows that its rows are tasks. */
export function namesTasks(table: Table): boolean {
  return headersOf(table).some((header) => TASK_HEADER.test(header.toLowerCase()));
}

export function tableEntries(table: Table, place: Place, page: Page): Entry[] {
  const columns = columnsOf(table, page);
  const isReference = place.role === "guide" || !holdsTasks(table, columns, place, page);
  const entries: Entry[] = [];
  let rowPlace = place;
  for (const row of table.rows) {
    const filled = row.cells.filter(({ text }) => text !== "");
    if (filled.length === 0) continue;
    const entry = rowEntry(row, columns, rowPlace, page);
    const isBand =
      filled.length === 1 &&
      columns.headers.length > 2 &&
      filled[0] === row.cells[0] &&
      /^\*\*[^*]+\*\*$/.test(filled[0]?.text ?? "");
    if (isBand) rowPlace = { ...place, workstream: shorten(plainText(filled[0]?.text ?? "")) };
    else entries.push(isReference || /^totals?$/i.test(entry.headline.text) ? { ...entry, skip: "reference" } : entry);
  }
  return entries;
}

function columnsOf(table: Table, { statusWords }: Page): Columns {
  const headers = headersOf(table);
  const lower = headers.map((header) => header.toLowerCase());
  const names = lower.map(fieldName);
  const sample = table.rows.slice(0, 50);
  const mostly = (index: number, test: (text: string) => boolean): boolean => {
    const texts = sample.map(({ cells }) => cells[index]?.text ?? "").filter((text) => text !== "");
    return texts.filter(test).length * 2 > texts.length;
  };
  const isStatus = (text: string): boolean =>
    CELL_BOX.test(text) || (text.length < 20 && leadingStatus(text, statusWords) !== undefined);
  const isText = (index: number): boolean =>
    mostly(
      index,
      (text) =>
        /\p{L}{2}|[^\0-\u2fff]/u.test(text) && !/^\W*[A-Z]+-\d+\W*$/.test(text) && !(text.length < 19 && dayIn(text)),
    );
  const unnamed = lower.findIndex((header, index) => /^[^\p{L}#]*$/u.test(header) && mostly(index, isStatus));
  if (!names.includes("status") && unnamed >= 0) names[unnamed] = "status";
  const number = lower.findIndex((header) => NUMBER_HEADER.test(header));
  const id = lower.findIndex(
    (header, index) =>
      ID_HEADER.test(header) ||
      (/^(?:task|item|issue)$/.test(header) && mostly(index, (text) => /^\W*(?:[A-Z]+-?|#)\d+\W*$/.test(text))),
  );
  const free = lower.map((_, index) => index).filter((index) => index !== number && index !== id);
  const named = TITLE_HEADERS.flatMap((pattern) => free.filter((index) => pattern.test(lower[index] ?? "")));
  const title =
    named.find(isText) ??
    free.find((index) => !names[index] && isText(index)) ??
    named[0] ??
    free.find((index) => names[index] !== "status" && isText(index)) ??
    -1;
  if (title >= 0) names[title] = undefined;
  return { headers, names, title, number, id };
}

function holdsTasks(
  table: Table,
  { headers, names, title, number, id }: Columns,
  place: Place,
  { statusWords }: Page,
): boolean {
  const header = headers[title]?.toLowerCase();
  if (header === undefined || /^(?:meaning|definition|symbol|emoji|icon|metric|severity|column)$/.test(header))
    return false;
  const status = names.indexOf("status");
  const stated = table.rows.filter(({ cells }) => leadingStatus(cells[status]?.text ?? "", statusWords)).length;
  if (TASK_HEADER.test(header)) return place.role !== "notes" || status >= 0;
  const isCount =
    table.rows.every(({ cells }) =>
      cells.every(({ text }, index) => index === title || /^[^\p{L}]{0,7}$/u.test(text)),
    ) && headers.some((name) => /^(?:total|count)$/i.test(name));
  const isLegend = status === 0 && headers.length === 2 && header === "description";
  if (isCount || isLegend || (place.role === "notes" && !TITLE_HEADERS[1]?.test(header))) return false;
  const isWork = TITLE_HEADERS[1]?.test(header) === true;
  if (stated * 2 >= table.rows.length || (isWork && status >= 0)) return true;
  if (place.role === "notes") return false;
  const isTracked = number >= 0 || id >= 0 || names.some((name) => name !== undefined && name !== "workstream");
  if (place.state) return isWork || isTracked || place.state.claim !== "open";
  return isTracked && TITLE_HEADERS.some((pattern) => pattern.test(header)) && header !== "name";
}

function rowEntry({ line, cells }: TableRow, columns: Columns, place: Place, page: Page): Entry {
  const titleCell: Span = cells[columns.title] ?? cells[0] ?? { text: "", line, column: 0 };
  const headline = readHeadline(titleCell, page);
  headline.text = headline.text.replaceAll("\\|", "|");
  const label = (index: number): string | null =>
    /^[\s*_~`[]*(#?[\p{L}\p{N}][\p{L}\p{N}.-]*)/u.exec(cells[index]?.text ?? "")?.[1]?.replace(/\.$/, "") ?? null;
  const number = label(columns.number);
  headline.id = label(columns.id) ?? (number && /^[A-Z]/.test(number) && /\d/.test(number) ? number : headline.id);
  const fields: Field[] = [];
  const body = headline.surplus ? [headline.surplus] : [];
  let box = boxIn(titleCell);
  cells.forEach((cell, index) => {
    if (index === columns.title || index === columns.number || index === columns.id) return;
    const name = columns.names[index];
    const ownBox = name === "status" || name === "finished" ? boxIn(cell) : undefined;
    box ??= ownBox;
    if (ownBox) return;
    fields.push({ ...cell, name: name ?? "note" });
    const saysOnlyStatus = name === "status" && leadingStatus(cell.text, page.statusWords)?.length === cell.text.length;
    if (!/^[-—–]?$/.test(cell.text) && !saysOnlyStatus) body.push(`${columns.headers[index] || "Note"}: ${cell.text}`);
  });
  if (box && boxIn(titleCell)) headline.text = headline.text.replace(/^(?:- )?\[.?\] ?/, "");
  return { line, headline, number: number ?? headline.number, box, fields, body: body.join("\n"), place };
}

function boxIn({ text, line, column }: Span): Statement | undefined {
  const box = CELL_BOX.exec(text);
  if (!box) return undefined;
  return {
    line,
    claim: boxClaim(box[1] ?? ""),
    words: box[0],
    mark: { form: "box", column: column + box[0].length - 2, length: 1 },
  };
}
