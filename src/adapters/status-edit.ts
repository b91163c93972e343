import type { StatusMark, Surface } from "../core/item.ts";

/** The states that sync writes. */
export type Target = "done" | "cancelled" | "open";

export interface StatusEdit {
  line: number;
  mark: StatusMark;
  target: Target;
}

const BOXES: Readonly<Record<Target, string>> = { done: "x", cancelled: "-", open: " " };
const EMOJI: Readonly<Record<Target, string>> = { done: "✅", cancelled: "❌", open: "⏳" };
const WORDS: Readonly<Record<Target, string>> = { done: "Done", cancelled: "Cancelled", open: "Pending" };
/** GSD's own tools look for these. */
const GSD_WORDS: Readonly<Record<Target, string>> = { ...WORDS, done: "Complete", open: "Not started" };

/** The new status, written the way the old one was: in its letter case, and with an emoji if it had one. */
function replacement(old: string, { mark, target }: StatusEdit, surface: Surface): string {
  if (mark.form === "box") return BOXES[target];
  if (mark.form === "tag") return ` [${target.toUpperCase()}]`;
  if (old === "") return WORDS[target];
  const letters = old.replace(/\P{L}/gu, "");
  const hasEmoji = /^[\u2190-\u2bff\p{Extended_Pictographic}]/u.test(old);
  if (hasEmoji && letters === "") return EMOJI[target];
  const word = (surface === "planning" ? GSD_WORDS : WORDS)[target];
  const [isLower, isUpper] = [letters === letters.toLowerCase(), letters === letters.toUpperCase()];
  const cased = isLower === isUpper ? word : isLower ? word.toLowerCase() : word.toUpperCase();
  return hasEmoji ? `${EMOJI[target]} ${cased}` : cased;
}

/** Swapping the word alone would turn "Waiting on the printer" into "Done on the printer". */
function formerStatus(old: string, rest: string): string {
  if (!/\p{L}$/u.test(old) || !/^ \p{L}/u.test(rest)) return "";
  const words = old.replace(/^\P{L}+/u, "");
  return `, was ${words === words.toUpperCase() ? words : words.toLowerCase()}`;
}

/** Puts `text` in the place of `length` characters of a line. */
export type Splice = [line: number, start: number, length: number, text: string];

const linesOf = (bytes: Buffer): string[] => bytes.toString("utf8").split(/(?<=\n|\r(?!\n))/);

/** Makes the splice, and returns the one that takes it back. */
function splice(lines: string[], [line, start, length, text]: Splice): Splice {
  const old = lines[line - 1] ?? "";
  lines[line - 1] = old.slice(0, start) + text + old.slice(start + length);
  return [line, start, text.length, old.slice(start, start + length)];
}

/**
 * A file with only its marked status text replaced. Its byte-order mark and each line's ending stay.
 * The reversal holds the old status text and nothing else of the file.
 */
export function editStatuses(
  bytes: Buffer,
  edits: StatusEdit[],
  surface: Surface,
): { after: Buffer; reversal: Splice[] } {
  const lines = linesOf(bytes);
  const distinct = new Map(edits.map((edit) => [`${edit.line}:${edit.mark.column}`, edit]));
  const reversal: Splice[] = [];
  // From right to left, so that one edit does not move the next on the same line.
  for (const edit of [...distinct.values()].sort((a, b) => b.mark.column - a.mark.column)) {
    const text = lines[edit.line - 1] ?? "";
    const start = edit.mark.column + (edit.line === 1 && text.startsWith("\ufeff") ? 1 : 0);
    const end = start + edit.mark.length;
    const old = text.slice(start, end);
    const kept = edit.mark.form === "word" ? formerStatus(old, text.slice(end)) : "";
    reversal.push(splice(lines, [edit.line, start, old.length, replacement(old, edit, surface) + kept]));
  }
  return { after: Buffer.from(lines.join("")), reversal: reversal.reverse() };
}

export function reverseEdits(edited: Buffer, reversal: Splice[]): Buffer {
  const lines = linesOf(edited);
  for (const one of reversal) splice(lines, one);
  return Buffer.from(lines.join(""));
}
