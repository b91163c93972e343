import { resolve } from "node:path";
import { completeRows } from "../../adapters/command-centre/write.ts";
import { digestOfBytes } from "../../adapters/source-files.ts";
import type { Target } from "../../adapters/status-edit.ts";
import { messageOf, SpineError } from "../../core/errors.ts";
import type { Problem, Surface } from "../../core/item.ts";
import { newRunId } from "../../core/store/runs.ts";
import { applyPlan, planFor, readForImport } from "../import/import.ts";
import type { Transaction, Workspace } from "../workspace/workspace.ts";
import { lineForLineDiff } from "./diff.ts";
import { dropJournal, healInterruptedSyncs, writeJournal } from "./journal.ts";
import { leaveAll, planSync, type SyncPlan, withoutRefused } from "./plan.ts";
import { swapSourceFile } from "./source-file.ts";
import { writeTasksPage } from "./tasks-page.ts";
import type { NotWritten, Wanted } from "./wanted.ts";

export interface SyncEdit {
  surface: Surface;
  file: string;
  line: number | null;
  task: string;
  title: string;
  to: Target;
}

export interface SyncReport {
  /** Null for a preview, and when nothing was written. */
  run: string | null;
  applied: boolean;
  edits: SyncEdit[];
  /** Stale places that stay as they are, and why. */
  left: NotWritten[];
  /** The file edits as a unified diff. Board rows are in `edits` only. */
  diff: string;
  /** Names this exact set of edits, for `expect`. */
  token: string;
  problems: Problem[];
}

function reportOf(plan: SyncPlan, run: string | null, applied: boolean): SyncReport {
  const edits = [...plan.files, ...plan.boards]
    .flatMap(({ wanted }) => wanted)
    .map(({ item: { surface, file, line, title }, task, target }) => ({
      surface,
      file,
      line,
      task: task.id,
      title,
      to: target,
    }));
  const diff = plan.files.map(({ file, before, after }) => lineForLineDiff(file, before, after)).join("");
  const token = Buffer.from(digestOfBytes(Buffer.from(JSON.stringify([edits, diff]))), "base64").toString("hex", 0, 6);
  return { run, applied, edits, left: plan.left, diff, token, problems: plan.problems };
}

export async function previewSync(workspace: Workspace): Promise<SyncReport> {
  return reportOf(await planSync(workspace), null, false);
}

/** Writes the plan's files and rows, and narrows the plan to those that were written. */
function writeSources(workspace: Workspace, { store }: Transaction, plan: SyncPlan): void {
  const succeeds = (wanted: Wanted[], write: () => void): boolean => {
    try {
      if (wanted.some(({ task }) => store.findTask(task.id)?.status !== task.status))
        throw new Error("a task in it changed meanwhile");
      write();
      return true;
    } catch (error) {
      leaveAll(plan, wanted, messageOf(error));
      return false;
    }
  };
  plan.files = plan.files.filter((edit) =>
    succeeds(edit.wanted, () => swapSourceFile(workspace.root, edit, digestOfBytes(edit.before), edit.after)),
  );
  plan.boards = plan.boards.filter((edit) =>
    succeeds(edit.wanted, () => {
      edit.wanted = withoutRefused(
        plan,
        edit.wanted,
        completeRows(resolve(workspace.root, edit.file), edit.changes).refused,
        true,
      );
    }),
  );
}

/** Writes a plan that `planSync` made. What has changed since then is refused, file by file. */
export async function applySyncPlan(workspace: Workspace, plan: SyncPlan): Promise<SyncReport> {
  // The tasks that the edits are for must be in the store, so what is new is imported first, as a run of its own.
  workspace.write((transaction) => {
    healInterruptedSyncs(workspace, transaction);
    const pending = planFor(workspace, transaction.store, plan.readings);
    if (pending.drafts.length > 0) applyPlan(workspace, transaction.store, plan.readings, pending);
  });
  let run: string | null = null;
  if (plan.files.length + plan.boards.length > 0) {
    const id = workspace.write((transaction) => {
      const newId = newRunId(transaction.store);
      writeJournal(workspace, newId, plan);
      writeSources(workspace, transaction, plan);
      return newId;
    });
    run = await recordSync(workspace, id, plan);
  }
  writeTasksPage(workspace);
  return reportOf(plan, run, true);
}

/** Reads the new marks into the bindings, so that a later import does not take them for someone else's change. */
async function recordSync(workspace: Workspace, id: string, { files, boards }: SyncPlan): Promise<string | null> {
  const written = [...files, ...boards].flatMap(({ wanted }) => wanted);
  if (written.length === 0) {
    dropJournal(workspace, id);
    return null;
  }
  const readings = await readForImport(workspace, { surfaces: [...new Set(written.map(({ item }) => item.surface))] });
  const receipt = { edits: written.length, files: files.length + boards.length };
  return workspace.write(({ store }) =>
    applyPlan(workspace, store, readings, planFor(workspace, store, readings), { id, kind: "sync", receipt }),
  );
}

/** With `expect`, a preview's token, nothing is written unless the edits are still exactly those. */
export async function applySync(workspace: Workspace, expect?: string): Promise<SyncReport> {
  const plan = await planSync(workspace);
  if (expect !== undefined && reportOf(plan, null, false).token !== expect) {
    throw new SpineError(
      "changed",
      "The edits are no longer those that were previewed. Nothing was written.",
      "Preview the sync again.",
    );
  }
  return applySyncPlan(workspace, plan);
}
