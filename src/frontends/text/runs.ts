import type { Run } from "../../core/store/runs.ts";
import { plural } from "../../core/text.ts";
import { localMinute } from "../../core/time.ts";
import type { UndoResult } from "../../pipelines/undo.ts";
import { indented, paragraphs, type Terminal } from "./terminal.ts";

export function runsText(runs: Run[], terminal: Terminal): string {
  if (runs.length === 0) return "No runs yet. `spine import` makes the first.";
  const rows = runs.map(({ id, at, kind, actor, receipt, undoneBy }) => {
    const facts = Object.entries(receipt).flatMap(([name, value]) =>
      value && typeof value !== "object" ? `${name} ${value}` : [],
    );
    return [
      id,
      localMinute(at),
      kind,
      actor,
      facts.join(", "),
      terminal.paint("dim", undoneBy ? `undone by ${undoneBy}` : ""),
    ];
  });
  return terminal.table(rows).join("\n");
}

export function undoText({ run, undone, reverted, left, restored, kept }: UndoResult, terminal: Terminal): string {
  const staying = [...left.map(({ task, why }) => [task, why]), ...kept.map(({ file, why }) => [file, why])];
  return paragraphs(
    [`Undid ${undone} as run ${run}: changes to ${plural(reverted, "task")} taken back.`],
    restored.length > 0 && ["Restored:", ...indented(restored)],
    staying.length > 0 && ["Left as they are:", ...indented(terminal.table(staying))],
  );
}
