import type { Span } from "../markdown/outline.ts";

const NAMES = {
  status: "status|state|current status|progress|stage|estado|estatus|statut|状态",
  finished:
    "done|completed|complete|finished|shipped|resolved|closed|(?:done|completed|finished|shipped|resolved|closed) (?:on|at|date)|(?:date|when) (?:done|completed|closed)|completion date",
  due: "due|due date|due by|due on|deadline|target date|by when",
  owner: "owner|assignee|assigned|assigned to|who|responsible",
  workstream: "workstream|work stream|stream|area|project|category",
  dependsOn:
    "depends on|depends|dependency|dependencies|deps|blocked by|blocked on|blockers?|prerequisites?|requires|waiting on|waiting for|after",
  blocks: "blocks|unblocks|unlocks",
  evidence: "evidence|proof|commits?|pr|pull request|result|resolution|outcome|output|deliverable",
  created: "created|added|opened|raised|date added|logged",
  // These say nothing that is imported, but show that a heading or a table describes work.
  detail:
    "priority|prio|effort|estimate|severity|why|problem|goal|next|next steps?|next action|action required|acceptance criteria|impact",
};

/** A note is a cell of any other column. */
export type FieldName = keyof typeof NAMES | "note";

/** A `Name: value` line, or a cell under a column of that name. The span is the value. */
export interface Field extends Span {
  name: FieldName;
}

const PATTERNS = Object.entries(NAMES).map(
  ([name, words]) => [name as FieldName, new RegExp(`^(?:${words})\\??$`, "i")] as const,
);
const LABEL =
  /^[\s*_]*(\p{L}[\p{L} ]{0,20}?)(?: ?\([^()]{0,30}\)| \d{4}-\d\d-\d\d)?[*_]*[:：](?:[*_]{1,2}(?=\s|$))?[ \t]*/u;
// Several fields on one line: "**Status:** open · **Owner:** me".
const NEXT_LABEL =
  / [|·•] (?=[*_]*\p{L}[\p{L} ]{0,20}[*_]*:)|(?<=\S) {1,3}(?=\*\*\p{L}[\p{L} ]{0,20}(?::\*\*|\*\*:))/gu;

export function fieldName(label: string): FieldName | undefined {
  return PATTERNS.find(([, pattern]) => pattern.test(label))?.[0];
}

/** The fields on one line of text. */
export function fieldsIn({ text, line, column }: Span): Field[] {
  if (!/[:：]/.test(text) || !LABEL.test(text)) return [];
  const fields: Field[] = [];
  let start = 0;
  for (const next of [...text.matchAll(NEXT_LABEL), undefined]) {
    const part = text.slice(start, next?.index);
    const label = LABEL.exec(part);
    const name = label && fieldName(label[1] ?? "");
    if (name) fields.push({ name, text: part.slice(label[0].length), line, column: column + start + label[0].length });
    if (next) start = next.index + next[0].length;
  }
  return fields;
}

/** Each line of a paragraph, with its own column. */
export function linesOf(span: Span, lines: string[]): Span[] {
  return span.text.split("\n").map((text, index) => ({
    text,
    line: span.line + index,
    column: index === 0 ? span.column : (lines[span.line + index - 1] ?? "").trimEnd().length - text.length,
  }));
}
