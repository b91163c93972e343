import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type RowChange, restoreRows } from "../../adapters/command-centre/write.ts";
import { digestOfBytes } from "../../adapters/source-files.ts";
import { reverseEdits, type Splice } from "../../adapters/status-edit.ts";
import { codeOf, messageOf } from "../../core/errors.ts";
import type { Surface } from "../../core/item.ts";
import { isGone } from "../../core/process.ts";
import { appendRun, hasRun } from "../../core/store/runs.ts";
import { backupOf } from "../removal/redact.ts";
import { replaceFile, stagingPath } from "../workspace/replace-file.ts";
import type { Transaction, Workspace } from "../workspace/workspace.ts";
import { clearStaleLocks } from "./gsd-locks.ts";
import type { SyncPlan } from "./plan.ts";
import { changedSinceRead, swapSourceFile } from "./source-file.ts";

/** What a sync is about to write. It is saved first, beside each file's old bytes, in `.spine/backups/<run>/`. */
interface Journal {
  pid: number;
  store: string;
  /** `before` and `after` are digests. Undo needs no `<index>.bak`, which a legal removal may delete. */
  files: { surface: Surface; file: string; before: string; after: string; reversal: Splice[] }[];
  boards: { file: string; changes: RowChange[] }[];
}

const JOURNAL = "journal.json";

const backupsOf = (workspace: Workspace, run = ""): string => join(workspace.spineDir, "backups", run);

function readJournal(workspace: Workspace, run: string): Journal | undefined {
  const path = join(backupsOf(workspace, run), JOURNAL);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

export function writeJournal(workspace: Workspace, run: string, { files, boards }: SyncPlan): void {
  const folder = workspace.dataFolder(join("backups", run));
  for (const [index, { before }] of files.entries())
    writeFileSync(join(folder, `${index}.bak`), backupOf(workspace, before), { mode: 0o600, flush: true });
  const journal: Journal = {
    pid: process.pid,
    store: workspace.shown(workspace.storePath),
    files: files.map(({ surface, file, before, after, reversal }) => ({
      surface,
      file,
      before: digestOfBytes(before),
      after: digestOfBytes(after),
      reversal,
    })),
    boards: boards.map(({ file, changes }) => ({ file, changes })),
  };
  replaceFile(join(folder, JOURNAL), JSON.stringify(journal));
}

export function dropJournal(workspace: Workspace, run: string): void {
  rmSync(backupsOf(workspace, run), { recursive: true, force: true });
}

/** Clears up after syncs that were killed, and records each as a run, so that what it did write can be undone. */
export function healInterruptedSyncs(workspace: Workspace, { store, author }: Transaction): void {
  for (const run of existsSync(backupsOf(workspace)) ? readdirSync(backupsOf(workspace)) : []) {
    const journal = hasRun(store, run) ? undefined : readJournal(workspace, run);
    if (journal?.store !== workspace.shown(workspace.storePath) || !isGone(journal.pid)) continue;
    for (const { surface, file } of journal.files) {
      const path = resolve(workspace.root, file);
      if (existsSync(path)) rmSync(stagingPath(realpathSync(path), journal.pid), { force: true });
      if (surface === "planning") clearStaleLocks(path);
    }
    appendRun(store, { ...author, runId: run }, "sync", { interrupted: true }, []);
  }
}

export interface Restoration {
  restored: string[];
  kept: { file: string; why: string }[];
}

/** Puts back what a sync wrote to files and the board, except what has changed since. */
export function restoreSources(workspace: Workspace, run: string): Restoration {
  const journal = readJournal(workspace, run);
  const result: Restoration = { restored: [], kept: [] };
  const attempt = (file: string, restore: () => boolean): void => {
    try {
      if (restore()) result.restored.push(file);
    } catch (error) {
      const why =
        codeOf(error) === "changed" ? "it changed since" : codeOf(error) === "ENOENT" ? "it is gone" : messageOf(error);
      result.kept.push({ file, why });
    }
  };
  if (!journal) result.kept.push({ file: workspace.shown(backupsOf(workspace, run)), why: "the backups are gone" });
  for (const entry of journal?.files ?? []) {
    attempt(entry.file, () => {
      const edited = readFileSync(resolve(workspace.root, entry.file));
      if (digestOfBytes(edited) === entry.before) return false;
      if (digestOfBytes(edited) !== entry.after) throw changedSinceRead();
      const before = reverseEdits(edited, entry.reversal);
      if (digestOfBytes(before) !== entry.before) throw new Error("its backup was altered");
      swapSourceFile(workspace.root, entry, entry.after, before);
      return true;
    });
  }
  for (const { file, changes } of journal?.boards ?? []) {
    attempt(file, () => {
      const rows = restoreRows(resolve(workspace.root, file), changes);
      for (const { id, why } of rows.refused) result.kept.push({ file: `${file} row ${id}`, why });
      return rows.changes.length > 0;
    });
  }
  return result;
}
