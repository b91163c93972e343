import { SpineError } from "../core/errors.ts";
import { appendRun, markUndone, type Run, requireRun } from "../core/store/runs.ts";
import { undoPlanOf } from "../core/store/undo.ts";
import type { Workspace } from "./workspace/workspace.ts";

export interface UndoResult {
  /** The undo is a run of its own. */
  run: string;
  undone: string;
  reverted: number;
  left: { task: string; why: string }[];
}

function assertUndoable({ id, undoneBy }: Run): void {
  if (undoneBy)
    throw new SpineError(
      "already-undone",
      `${id} was already undone by ${undoneBy}.`,
      `To bring it back, run \`spine undo ${undoneBy}\`.`,
    );
}

export async function undoRun(workspace: Workspace, id: string): Promise<UndoResult> {
  assertUndoable(requireRun(workspace.reader(), id));
  return workspace.write(({ store, author }) => {
    const run = requireRun(store, id);
    assertUndoable(run);
    const { drafts, left } = undoPlanOf(store, run);
    const undo = appendRun(
      store,
      author,
      "undo",
      { undone: run.id, reverted: drafts.length, left: left.length },
      drafts,
    );
    markUndone(store, run.id, undo);
    if (run.kind === "undo") markUndone(store, String(run.receipt.undone), null);
    return { run: undo, undone: run.id, reverted: drafts.length, left };
  });
}
