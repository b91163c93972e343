import { createHash } from "node:crypto";
import { closeSync, existsSync, lstatSync, openSync, readdirSync, readlinkSync, readSync, realpathSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { SpineError } from "../../core/errors.ts";
import type { Task } from "../../core/task.ts";
import { isDocumentation } from "../../core/workflow/docs.ts";
import { folderOf } from "../tasks/folder.ts";
import { readGit } from "../workspace/git.ts";
import { isInside, pathIn } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

const MAX_LOOSE_FILES = 200_000;
const NEVER_WALKED = new Set([".git", "node_modules", "__pycache__", ".venv", ".DS_Store"]);

/** The files that a task's work is in: a repository's, or else a plain folder's. */
export interface Tree {
  top: string;
  isRepository: boolean;
}

export function treeOf(workspace: Workspace, task: Task): Tree {
  const folder = folderOf(workspace, task);
  if (!existsSync(folder))
    throw new SpineError("no-folder", `${folder}, the workspace of ${task.id}, is gone.`, "Restore that folder.");
  const top = readGit(folder, ["rev-parse", "--show-toplevel"])?.replace(/\r?\n$/, "");
  const repository = top && realpathSync.native(top);
  // A repository knows nothing of a folder that it ignores.
  const isRepository = !!repository && (repository === folder || readGit(folder, ["check-ignore", "-q", "."]) !== "");
  return { top: isRepository ? repository : folder, isRepository };
}

/** Spine's own files in a tree, which are no part of anyone's work. */
export function ownPaths({ checkout, storePath }: Workspace, { top }: Tree): string[] {
  return [join(checkout, ".spine"), ...["", "-wal", "-shm"].map((ending) => storePath + ending)]
    .filter((path) => isInside(top, dirname(path)))
    .map((path) => pathIn(top, path));
}

export function entriesOf(output: string | undefined): string[] {
  return output?.split("\0").filter(Boolean) ?? [];
}

function namesIn(folder: string, inRepository: boolean): string[] {
  if (!inRepository) return readdirSync(folder).filter((name) => !NEVER_WALKED.has(name));
  const listed = readGit(folder, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  if (listed === undefined)
    throw new SpineError("git-failed", `git cannot list the files of ${folder}.`, "Run `git status` there to see why.");
  return entriesOf(listed).map((name) => name.replace(/\/$/, ""));
}

/** Every file that is tracked, or untracked and not ignored, also in nested repositories. */
export function filesOf(workspace: Workspace, tree: Tree): Map<string, "link" | "program" | "file"> {
  const own = ownPaths(workspace, tree);
  const files = new Map<string, "link" | "program" | "file">();
  const folders = [{ prefix: "", inRepository: tree.isRepository }];
  for (const { prefix, inRepository } of folders) {
    for (const name of namesIn(join(tree.top, prefix), inRepository)) {
      const path = prefix + name;
      if (own.some((excluded) => `${path}/`.startsWith(`${excluded}/`))) continue;
      const stats = lstatOf(join(tree.top, path));
      if (stats?.isSymbolicLink()) files.set(path, "link");
      else if (stats?.isFile()) files.set(path, stats.mode & 0o100 ? "program" : "file");
      else if (stats?.isDirectory()) {
        const isNested = existsSync(join(tree.top, path, ".git"));
        if (isNested || !inRepository) folders.push({ prefix: `${path}/`, inRepository: isNested });
      }
    }
    if (!tree.isRepository && files.size + folders.length > MAX_LOOSE_FILES) {
      throw new SpineError(
        "too-many-files",
        `${tree.top} is no repository and holds over 200,000 files.`,
        "Make it a repository, with a .gitignore for what is not its work.",
      );
    }
  }
  return files;
}

/** A tracked path may be gone, or lie below what is now a file. */
function lstatOf(path: string): (ReturnType<typeof lstatSync> & { mode: number }) | undefined {
  return existsSync(dirname(path) + sep) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
}

function contentDigest(path: string, buffer: Buffer): string {
  const digest = createHash("sha256");
  const file = openSync(path, "r");
  try {
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer))
      digest.update(buffer.subarray(0, size));
  } finally {
    closeSync(file);
  }
  return digest.digest("hex");
}

/**
 * Identifies all of a tree but its docs, by content. The files are read here rather than by git,
 * which would write to the repository and run its filters.
 */
export function codeDigest(workspace: Workspace, tree: Tree): string {
  const files = filesOf(workspace, tree);
  const digest = createHash("sha256");
  const buffer = Buffer.allocUnsafe(2 ** 20);
  for (const path of [...files.keys()].sort()) {
    if (isDocumentation(path, workspace.config.workflow?.docs)) continue;
    const [kind, whole] = [files.get(path), join(tree.top, path)];
    digest.update(`${path}\0${kind}\0${kind === "link" ? readlinkSync(whole) : contentDigest(whole, buffer)}\0`);
  }
  return digest.digest("hex");
}
