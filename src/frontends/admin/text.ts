import { plural } from "../../core/text.ts";
import type { Affected } from "../../pipelines/bulk-gate.ts";
import type { Cleanup, RemovalResult } from "../../pipelines/removal/remove.ts";
import { affectedLines, confirmLine } from "../text/gate.ts";
import { indented, paragraphs, type Terminal } from "../text/terminal.ts";

const listed = (heading: string, lines: string[]): string[] => (lines.length > 0 ? [heading, ...indented(lines)] : []);

function leftovers({ stillHeld, unread }: Cleanup): string[][] {
  return [
    listed("These still hold the text. Edit them yourself, and mind git's history:", stillHeld),
    listed("These could not be read, so they were not searched:", unread),
  ];
}

export function cleanupText(cleanup: Cleanup, terminal: Terminal): string {
  const outcome = cleanup.finished
    ? `${terminal.paint("green", "Removed.")} The text is gone from the store, its log and its snapshots.`
    : `${terminal.paint("red", "Not finished.")} Another process is still reading the store, which keeps the old text on disk.\nClose it, then run \`spine-admin resume\`.`;
  return paragraphs([outcome], listed("Deleted, as they held the text:", cleanup.deleted), ...leftovers(cleanup));
}

export function removalText(result: RemovalResult, terminal: Terminal): string {
  const { confirm, tasks, quoting, sharing } = result;
  const group = (heading: string, rows: Affected[]): string[] =>
    rows.length > 0 ? [heading, ...affectedLines(rows, terminal)] : [];
  if (confirm === null)
    return paragraphs([cleanupText(result, terminal)], group("These keep wording that they shared with it:", sharing));
  return paragraphs(
    group(`This would erase ${plural(tasks.length, "task")} for good. No undo or restore brings the text back:`, tasks),
    group("These stay, and lose the words that they quote (--quotes none spares them):", quoting),
    group("These keep the wording that they share with it (--quotes all takes it out):", sharing),
    ["Later imports will skip these items, and put [removed] where others quote them."],
    ...leftovers(result),
    [confirmLine(confirm, terminal)],
  );
}
