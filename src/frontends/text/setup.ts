import type { SetupReport } from "../../pipelines/setup/claude.ts";
import { paragraphs, type Terminal } from "./terminal.ts";

export function setupText({ applied, edits, notes }: SetupReport, terminal: Terminal, remove = false): string {
  if (edits.length === 0) {
    return paragraphs(notes, [remove ? "These settings hold nothing of Spine's." : "Claude Code is set up already."]);
  }
  const files = edits.map(({ file }) => file).join(" and ");
  if (applied)
    return paragraphs(notes, [`${remove ? "Took Spine out of" : "Wrote"} ${files}. Now restart Claude Code.`]);
  const painted = (line: string): string =>
    /^[+-]/.test(line) ? terminal.paint(line.startsWith("+") ? "green" : "red", line) : line;
  const diffs = edits.map(({ diff }) => diff.trimEnd().split(/\r?\n/).map(painted));
  return paragraphs(...diffs, notes, ["Nothing was written. Add --apply to make these changes."]);
}
