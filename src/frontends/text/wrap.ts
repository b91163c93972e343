import { widthOf } from "./terminal.ts";

const NARROWEST_COLUMN = 24;

// A command, a token or a key's meaning stays on one line, so that it can be copied or read as one.
const WORD = /( *)([^ `]*`[^`]*`[^ ]*|[\ufdd0-\ufdd6]?(?:spine [a-z]|\[[a-z]\]|--confirm ).*?(?= {2}|$)|[^ ]+|$)/g;

function wrapLine(line: string, columns: number): string {
  if (widthOf(line) <= columns) return line;
  const lines = [""];
  let used = 0;
  let hang = 0;
  for (const [, gap = "", word = ""] of line.matchAll(WORD)) {
    if (word === "") break;
    const width = widthOf(word);
    const start = used + gap.length;
    if (used > 0 && start + width > columns) {
      const indent = Math.max(0, Math.min(hang, columns - width));
      lines.push(" ".repeat(indent) + word);
      used = indent + width;
      continue;
    }
    const startsColumn = gap.length > 1 && lines.length === 1 && !/^.?\[[a-z]\]/.test(word);
    if (startsColumn && columns - start >= NARROWEST_COLUMN) hang = start;
    lines[lines.length - 1] += gap + word;
    used = start + width;
  }
  return lines.join("\n");
}

/** Breaks long lines between words. What runs over goes under the last column that has room for it. */
export function wrapped(text: string, columns: number): string {
  return text.replace(/[^\n]+/g, (line) => wrapLine(line, columns));
}
