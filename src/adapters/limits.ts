export const MAX_SOURCE_BYTES = 64 * 1024 * 1024;
export const MAX_LINES = 1_000_000;
/** For a line or a paragraph. A few times more would overflow the stack of a regular expression. */
export const MAX_PASSAGE_LENGTH = 2_000_000;

/** Where a text has too many lines or too long a line, and what to do about it. */
export function lineExcess(text: string): { line: number; message: string } | undefined {
  if (text.length <= MAX_LINES) return undefined;
  for (let line = 1, start = 0; start < text.length; line++) {
    const next = text.indexOf("\n", start) + 1 || text.length + 1;
    if (line > MAX_LINES) return { line, message: "This file is over the limit of 1,000,000 lines. Split it." };
    if (next - 1 - start > MAX_PASSAGE_LENGTH)
      return { line, message: "This line is over the limit of 2,000,000 characters. Move it to a file of its own." };
    start = next;
  }
  return undefined;
}
