const CONTEXT = 3;

const linesOf = (bytes: Buffer): string[] => bytes.toString("utf8").split(/(?<=\n)/);
const marked = (sign: string, line: string): string =>
  sign + (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`);

/** A unified diff of two versions with the same number of lines, as status edits leave them. So it needs no search. */
export function lineForLineDiff(file: string, before: Buffer, after: Buffer, context: number = CONTEXT): string {
  const [old, edited] = [linesOf(before), linesOf(after)];
  const hunks: [start: number, end: number][] = [];
  for (const [index, line] of old.entries()) {
    if (line === edited[index]) continue;
    const [start, end] = [Math.max(0, index - context), Math.min(old.length, index + context + 1)];
    const last = hunks.at(-1);
    if (last && start <= last[1]) last[1] = end;
    else hunks.push([start, end]);
  }
  const name = (side: string): string =>
    /["\\\p{Cc}]/u.test(file) ? JSON.stringify(side + file) : side + file + (file.includes(" ") ? "\t" : "");
  const body = hunks.map(([start, end]) => {
    const range = `${start + 1},${end - start}`;
    const lines = old.slice(start, end).map((line, offset) => {
      const now = edited[start + offset] ?? "";
      return line === now ? marked(" ", line) : marked("-", line) + marked("+", now);
    });
    return `@@ -${range} +${range} @@\n${lines.join("")}`;
  });
  return `--- ${name("a/")}\n+++ ${name("b/")}\n${body.join("")}`;
}
