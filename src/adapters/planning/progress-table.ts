import { isStruck, plainText } from "../markdown/inline.ts";
import type { Span } from "../markdown/outline.ts";
import type { Table, TableRow } from "../markdown/tables.ts";
import type { StatusWords } from "../status-words.ts";
import { cleanName, type Declaration, declared, planCountIn } from "./declarations.ts";
import { versionIn } from "./milestone-lines.ts";
import { PHASE_NUMBER, PHASE_WORD } from "./numbers.ts";
import { fieldStatement, quoted, remarkIn, spanFrom } from "./statements.ts";

const HEADERS = {
  phase: new RegExp(String.raw`^${PHASE_WORD}(?:s| ?#| (?:no\.?|number|id|name)| ?\(.*)?$`),
  index: /^(?:#|no\.?|nr\.?|id)$/,
  name: /^(?:(?:phase )?name|title|focus|theme|名称|名稱|内容|이름|nome|nombre|nom|название)$/,
  goal: /^(?:goal|description|scope|summary|目标)$/,
  status: /\b(?:status|state|estado|stato|statut)\b|状态|狀態|状態|상태|статус/,
  milestone: /^(?:milestone|version|release|里程碑)/,
  plans: /^(?:plans?\b|progress$|计划)/,
  completed: /^(?:completed|completion|shipped|done|date|完成)/,
};
/** A status in a table of these is theirs, and not the phase's. */
const OTHER_SUBJECT = /^(?:requirement|req(?:[ -]id)?|risk|research|decision|issue|question|criterion)$/;
type Columns = Record<keyof typeof HEADERS, number>;

const FIRST_CELL = new RegExp(
  String.raw`^([^\p{L}\p{N}]{0,8})(?:${PHASE_WORD} ?)?(?:[a-z]{2,8}-(?=\d))?(${PHASE_NUMBER}|[a-m](?=[.:] ))(?! ?[-–—+&,/] ?\d+[a-z]?(?:\.\d+)*(?:$|[\s.:,*)])|\.\.|\+|\.x)[*_~]*(?:[.:：)]|\s*[-–—]+)?\s*`,
  "iu",
);

export function headerNames({ header }: Table): string[] {
  return header.cells.map(({ text }) => plainText(text).toLowerCase());
}

/** The phases that a table declares. A table that only refers to phases, such as requirement coverage, gives none. */
export function phasesInTable(table: Table, words: StatusWords, listsPhases = false): Declaration[] {
  const names = headerNames(table);
  const columns = Object.fromEntries(
    Object.entries(HEADERS).map(([column, pattern]) => [column, names.findIndex((name) => pattern.test(name))]),
  ) as Columns;
  if (listsPhases && columns.phase < 0 && columns.index >= 0) columns.phase = columns.name;
  const { phase, index, milestone, status, name, goal, plans } = columns;
  const mayLead = (header: string, at: number): boolean =>
    at === index || at === milestone || at === status || /^(?:wave|order)?$/.test(header);
  if (phase < 0 || !names.slice(0, phase).every(mayLead)) return [];
  if (Math.max(status, name, goal, plans) < 0) return [];
  if (Math.max(name, goal, plans) < 0 && OTHER_SUBJECT.test(names[phase + 1] ?? "")) return [];
  const isOfMilestones = names[phase] === "phases" && milestone >= 0;
  const rows = table.rows
    .flatMap((row) => declaredByRow(row, table.line, columns, words) ?? [])
    .filter((row) => !isOfMilestones || (row.name !== "" && milestone > phase));
  // A table with a row for each plan or requirement repeats its phases.
  const distinct = new Set(rows.map((row) => `${row.milestone} ${row.number} ${row.name}`));
  return distinct.size < rows.length && (distinct.size + 1 < rows.length || rows.length < 4) ? [] : rows;
}

function declaredByRow({ cells, line }: TableRow, table: number, columns: Columns, words: StatusWords) {
  const cell = (column: keyof Columns): Span => cells[columns[column]] ?? { text: "", line, column: 0 };
  const inPhase = FIRST_CELL.exec(cell("phase").text);
  const found = inPhase ?? FIRST_CELL.exec(cell("index").text);
  if (!found) return undefined;
  const rest = spanFrom(cell("phase"), inPhase?.[0].length ?? 0);
  const remark = remarkIn(rest, words);
  // GSD has rewritten rows by position, which leaves the status under another header.
  const shifted = (): Span[] =>
    cells.filter((_, at) => at > columns.phase && at !== columns.name && at !== columns.goal);
  const stated =
    fieldStatement(cell("status"), words) ??
    (/^[\W\d]*$/.test(cell("status").text) ? shifted() : [])
      .filter(
        ({ text }) =>
          text.length < 30 && !/^tbd$/i.test(text) && (columns.status >= 0 || /^\W*(?:complete|done|$)/i.test(text)),
      )
      .map((other) => fieldStatement(other, words))
      .find(Boolean);
  const completed = cell("completed").text;
  const dated = columns.status < 0 &&
    /^\d{4}-/.test(completed) && { line, claim: "done" as const, words: quoted(completed) };
  const full = [cell("status"), cell("plans")].find(({ text }) => text !== "")?.text === "100%";
  const statement = stated ?? remark?.statement ?? (full ? { line, claim: "done" as const, words: "100%" } : dated);
  const status = plainText(cell("status").text);
  const row: Declaration = {
    ...declared(table, found[2] ?? "", line),
    isWeak: columns.status < 0,
    name: cleanName(rest.text.slice(0, remark?.at)) || cleanName(cell("name").text),
    description: plainText(cell("goal").text),
    statements: statement ? [statement] : [],
    isStruck: isStruck(cell("phase").text),
    milestone: versionIn(cell("milestone").text),
    planCount: planCountIn(cell("plans")),
    besideStatus: `${cell("status").text} ${completed}`,
    unknownStatus: !statement && /\p{L}{2}/u.test(status) && !/^\d/.test(status) ? quoted(status) : undefined,
  };
  return row;
}
