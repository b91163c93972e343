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

/** A file with only its marked status text replaced. Its byte-order mark and each line's ending stay. */
export function editStatuses(bytes: Buffer, edits: StatusEdit[], surface: Surface): Buffer {
  const lines = bytes.toString("utf8").split(/(?<=\n|\r(?!\n))/);
  const distinct = new Map(edits.map((edit) => [`${edit.line}:${edit.mark.column}`, edit]));
  // From right to left, so that one edit does not move the next on the same line.
  for (const edit of [...distinct.values()].sort((a, b) => b.mark.column - a.mark.column)) {
    const text = lines[edit.line - 1] ?? "";
    const start = edit.mark.column + (edit.line === 1 && text.startsWith("\ufeff") ? 1 : 0);
    const end = start + edit.mark.length;
    const old = text.slice(start, end);
    const rest = text.slice(end);
    const kept = edit.mark.form === "word" ? formerStatus(old, rest) : "";
    lines[edit.line - 1] = text.slice(0, start) + replacement(old, edit, surface) + kept + rest;
  }
  return Buffer.from(lines.join(""));
}
