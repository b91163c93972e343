import { plainText } from "../markdown/inline.ts";
import type { Span } from "../markdown/outline.ts";
import type { Table } from "../markdown/tables.ts";
import type { StatusWords } from "../status-words.ts";
import { type Declaration, planCountIn } from "./declarations.ts";
import { fieldStatement, noteStatement, spanFrom } from "./statements.ts";

const STATUS = "(?:phase |current |overall )?status|状态|狀態|状態|상태|estado|stato|statut|durum|статус";
const FIELD = new RegExp(
  String.raw`(?:^[*_]{0,2}|\*\*)(?:(${STATUS}|goal|depends on|dependencies|plans(?: complete)?|note)(?: \([^()]{1,30}\))?|status( [^*:]{1,30}))(?:[*_]{0,2} ?[:：](?:\*\*|__|[*_](?= ))?|\*\* [—–-])[ \t]*`,
  "gi",
);
/** A label with no value beside it. */
export const STATUS_LABEL = new RegExp(`^[*_]{0,2}(?:${STATUS})[*_:： ]*$`, "i");

export function readStatus(value: Span, phase: Declaration, words: StatusWords): void {
  const stated = fieldStatement(value, words);
  if (!stated) return;
  phase.statements.push(stated);
  phase.besideStatus += ` ${value.text}`;
}

/** Reads the `**Label**: value` pairs of a line in a phase's section, or a status that stands alone. */
export function readFields(span: Span, phase: Declaration, words: StatusWords, mayBeNote: boolean): void {
  const fields = [...span.text.slice(0, 2000).matchAll(FIELD)];
  for (const [at, { 0: label, 1: written = "", 2: qualifier, index }] of fields.entries()) {
    const value = spanFrom(span, index + label.length, fields[at + 1]?.index);
    const name = written.toLowerCase();
    if (name === "goal") phase.goal ??= plainText(value.text);
    else if (name.startsWith("depend")) phase.dependsOn ??= plainText(value.text);
    else if (name.startsWith("plans")) phase.planCount = planCountIn(value) ?? phase.planCount;
    // "Status as recorded: ✅ Complete" is a status, but "Status values: open, closed" is not.
    else if (name === "note" ? isDropNote(value, words) : !qualifier || /^\p{So}/u.test(value.text))
      readStatus(value, phase, words);
  }
  const note = fields.length === 0 && (mayBeNote || /^\*\*completed\b/i.test(span.text)) && noteStatement(span, words);
  if (!note) return;
  phase.besideStatus += ` ${span.text}`;
  if (note.claim !== "done" || phase.statements.every(({ line }) => line === phase.line)) phase.statements.push(note);
}

function isDropNote(value: Span, words: StatusWords): boolean {
  return (
    fieldStatement(value, words)?.claim === "cancelled" &&
    /^\W*(?:superseded|absorbed|merged|folded|[A-Z]{5})/i.test(value.text) &&
    /^\W*\w+ (?:by|into)\b/.test(value.text)
  );
}

/** Reads the status row of a table of labels and values. */
export function readFieldTable({ rows }: Table, phase: Declaration, words: StatusWords): void {
  for (const { cells } of rows) {
    const [label, value] = cells;
    if (cells.length === 2 && label && value && STATUS_LABEL.test(label.text)) readStatus(value, phase, words);
  }
}
