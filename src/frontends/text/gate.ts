import { plural, shorten } from "../../core/text.ts";
import type { Affected, GateResult } from "../../pipelines/bulk-gate.ts";
import { statusText } from "./tasks.ts";
import { indented, moreLine, paragraphs, SEE_JSON, type Terminal } from "./terminal.ts";

const SHOWN_ROWS = 40;

/** The first rows as an indented table, and how many more there are. */
export function firstRows<Row>(rows: Row[], cells: (row: Row) => string[], terminal: Terminal): string[] {
  const more = moreLine(rows.length, SHOWN_ROWS, SEE_JSON);
  return indented([...terminal.table(rows.slice(0, SHOWN_ROWS).map(cells)), ...more]);
}

export function affectedLines(tasks: Affected[], terminal: Terminal): string[] {
  const cells = ({ id, status, title, change = "" }: Affected): string[] => [
    id,
    statusText(status, terminal),
    shorten(title, 70),
    change,
  ];
  return firstRows(tasks, cells, terminal);
}

export function confirmLine(token: string, terminal: Terminal): string {
  return `Nothing was changed. To go ahead, run the same command with ${terminal.paint("bold", `--confirm ${token}`)}`;
}

/** A gated operation's preview or receipt. `verb` is what it does to tasks, such as ["cancel", "Cancelled"]. */
export function gateText(result: GateResult, terminal: Terminal, verb: [would: string, did: string]): string {
  const { applied, confirm, run, snapshot, tasks, left } = result;
  const count = plural(tasks.length, "task");
  const headline = applied ? `${verb[1]} ${count}:` : `This would ${verb[0]} ${count}:`;
  return paragraphs(
    applied || confirm ? [headline, ...affectedLines(tasks, terminal)] : [`There is nothing to ${verb[0]}.`],
    left.length > 0 && ["Left as they are:", ...firstRows(left, ({ task, why }) => [task, why], terminal)],
    confirm !== null && [confirmLine(confirm, terminal)],
    applied && [`To take it back: spine undo ${run}`, ...(snapshot ? [`Snapshot taken first: ${snapshot}`] : [])],
  );
}
