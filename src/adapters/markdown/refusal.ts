import type { Problem } from "../../core/item.ts";

/** Markdown that is past a stated limit. */
export class MarkdownRefusal extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.name = "MarkdownRefusal";
    this.line = line;
  }
}

/** Runs `read` for one file. If its markdown is refused, an error joins `problems` and the result is undefined. */
export function unlessRefused<T>(file: string, problems: Omit<Problem, "surface">[], read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof MarkdownRefusal)) throw error;
    problems.push({ severity: "error", file, line: error.line, message: error.message });
    return undefined;
  }
}
