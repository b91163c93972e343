import { SpineError } from "../core/errors.ts";
import { appendRun, markUndone, type Run, requireRun } from "../core/store/runs.ts";
import type { Store } from "../core/store/store.ts";
import { undoPlanOf } from "../core/store/undo.ts";
import { type Restoration, restoreSources } from "./sync/journal.ts";
import type { Workspace } from "./workspace/workspace.ts";

export interface UndoResult extends Restoration {
  /** The undo is a run of its own. */
  run: string;
  undone: string;
  reverted: number;
  left: { task: string; why: string }[];
}

function undoableRun(store: Store, id: string): Run {
  const run = requireRun(store, id);
  if (run.undoneBy) {
    throw new SpineError(
      "already-undone",
      `${run.id} was already undone by ${run.undoneBy}.`,
      "Run `spine runs` to see what still stands.",
    );
  }
  if (run.kind === "undo" && requireRun(store, String(run.receipt.undone)).kind === "sync") {
    throw new SpineError(
      "not-undoable",
      `${run.id} took back a sync, which only a new sync writes again.`,
      "Run `spine sync --apply`.",
    );
  }
  return run;
}

export function undoRun(workspace: Workspace, id: string): UndoResult {
  undoableRun(workspace.reader(), id);
  return workspace.write(({ store, author }) => {
    const run = undoableRun(store, id);
    const { drafts, left } = undoPlanOf(store, run);
    const sources = run.kind === "sync" ? restoreSources(workspace, run.id) : { restored: [], kept: [] };
    const reverted = drafts.filter(({ taskId }) => taskId).length;
    const undo = appendRun(store, author, "undo", { undone: run.id, reverted, left: left.length }, drafts);
    markUndone(store, run.id, undo);
    if (run.kind === "undo") markUndone(store, String(run.receipt.undone), null);
    return { run: undo, undone: run.id, reverted, left, ...sources };
  });
}
