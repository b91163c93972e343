import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { Phrases } from "../../core/erasure/phrases.ts";
import { codeOf } from "../../core/errors.ts";
import { sealCopy } from "../../core/store/copy.ts";
import { applyErasure, purgeFreeSpace } from "../../core/store/erase.ts";
import { distinctMarks, erasureMarks } from "../../core/store/erasure-queries.ts";
import type { Store } from "../../core/store/store.ts";
import type { Mark } from "../../core/task.ts";
import { DAMAGED_PREFIX } from "../snapshot/present.ts";
import { LOCK_FILE, listSnapshots, shelfOf } from "../snapshot/shelf.ts";
import { readingCopy, stage } from "../snapshot/stage.ts";
import { isInside } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Removal's own records, which hold no task's text. */
const OWN_RECORD = /^(?:removals.*\.json|admin\.json|admin\.log|\.gitignore)$/;

const isDatabase = (path: string, bytes: Buffer): boolean =>
  /-(?:wal|journal)$/.test(path) || bytes.toString("latin1", 0, 15) === "SQLite format 3";

/** What to look for, beside the phrases that `marks` describe. The words are known only until the store forgets them. */
export interface Sought {
  marks: Mark[];
  ids: string[];
  words: string[];
}

export interface SweptFiles {
  deleted: string[];
  /** The settings, and other stores with their snapshots. They hold the text, and are not this removal's to delete. */
  kept: string[];
}

/** Deletes each file in `.spine` that holds the text, apart from this store and its snapshots, which are rewritten. */
export function sweepFiles(workspace: Workspace, { marks, ids, words }: Sought): SweptFiles {
  const { spineDir, storePath } = workspace;
  const phrases = new Phrases(marks);
  // Closing a file of an open database would drop this process's locks on it.
  const spared = new Set([
    join(spineDir, LOCK_FILE),
    ...["", "-wal", "-shm", "-journal"].map((ending) => storePath + ending),
    ...listSnapshots(workspace).map(({ file }) => resolve(workspace.root, file)),
  ]);
  const holdsText = (path: string, bytes: Buffer): boolean => {
    // A damaged store may have the text in pieces, and a report may have cut the title short.
    const isReport = isInside(join(spineDir, "reports"), path) || basename(path) === "TASKS.md";
    if (basename(path).startsWith(DAMAGED_PREFIX) && isInside(shelfOf(workspace), path)) return true;
    // A short title such as "files" is also a key in journals and waiting events, which cannot be made again.
    const sought = isReport ? [...words, ...ids] : path.endsWith(".json") ? [] : words;
    if (sought.some((text) => bytes.includes(text))) return true;
    return !bytes.includes(0) && phrases.spansInDocument(bytes.toString()).length > 0;
  };
  const sweep: SweptFiles = { deleted: [], kept: [] };
  for (const entry of readdirSync(spineDir, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (!entry.isFile() || spared.has(path) || (entry.parentPath === spineDir && OWN_RECORD.test(entry.name))) continue;
    const bytes = readUnlessGone(path);
    if (!bytes || !holdsText(path, bytes)) continue;
    const isCopy = [shelfOf(workspace), join(spineDir, "backups")].some((folder) => isInside(folder, path));
    const isKept = path === join(spineDir, "config.json") || (!isCopy && isDatabase(path, bytes));
    if (!isKept) rmSync(path, { force: true });
    sweep[isKept ? "kept" : "deleted"].push(workspace.shown(path));
  }
  return sweep;
}

function readUnlessGone(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Repeats the removal in every snapshot on the locked shelf. Returns those too damaged for that, which it deletes. */
export async function eraseFromSnapshots(workspace: Workspace, marks: Mark[]): Promise<string[]> {
  const hasAll = (copy: Store): boolean => {
    const known = erasureMarks(copy);
    return distinctMarks([...known, ...marks]).length === known.length;
  };
  const deleted: string[] = [];
  for (const { number, file } of listSnapshots(workspace)) {
    workspace.progress(`Rewriting snapshot ${number}`);
    const path = resolve(workspace.root, file);
    if (await readingCopy(path, hasAll).catch(() => false)) continue;
    try {
      const staged = await stage(workspace, path);
      try {
        applyErasure(staged, workspace.author(), marks);
        purgeFreeSpace(staged, 0);
      } finally {
        staged.close();
      }
      sealCopy(staged.path, path);
      renameSync(staged.path, path);
    } catch (error) {
      // A log whose JSON or rows were tampered with cannot be rewritten either.
      const isDamage =
        error instanceof SyntaxError ||
        /^(?:bad-snapshot|store-damaged|SQLITE_(?:CONSTRAINT|ERROR))/.test(codeOf(error));
      if (!isDamage) throw error;
      rmSync(path);
      deleted.push(file);
    }
  }
  return deleted;
}
