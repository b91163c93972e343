import { readdirSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { pushTo } from "../../core/collections.ts";
import { clientFolderOf } from "../../core/item.ts";
import type { Store } from "../../core/store/store.ts";
import { evidenceFiles } from "../../core/store/task-rows.ts";
import { readGit } from "../workspace/git.ts";
import { isFile } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

const COMMITS_SEARCHED = 2000;
const ENTRIES_SEARCHED = 200_000;
const NOT_SEARCHED = /^(?:\.git|\.spine|node_modules|\.venv|venv|__pycache__|\.next|worktrees)$/;
/** Names that many unrelated files have. */
const COMMON_NAME =
  /^(?:\d[\da-z.-]{0,20}-)?(?:readme|index|main|summary|verification|plan|brief|notes?|report|output|results?|skill|package|config|mod|lib|__init__)\./i;

/** Old path to new, for staged renames and those of recent commits. The latest rename of a path wins. */
function gitRenames(root: string): Map<string, string> {
  const renames = new Map<string, string>();
  const commits = readGit(root, ["rev-list", `--max-count=${COMMITS_SEARCHED}`, "HEAD", "--"]);
  if (!commits) return renames;
  const options = ["-M", "--diff-filter=R", "--name-status", "--relative", "-z"];
  const staged = readGit(root, ["diff-index", "--cached", ...options, "HEAD", "--"]) ?? "";
  const committed = readGit(root, ["diff-tree", "--stdin", "--no-commit-id", "-r", ...options], commits) ?? "";
  const fields = (staged + committed).split("\0");
  for (let index = 0; index + 2 < fields.length; index += 3) {
    const [from, to] = [fields[index + 1] as string, fields[index + 2] as string];
    if (!renames.has(from)) renames.set(from, to);
  }
  return renames;
}

function lastName(root: string, path: string, renames: Map<string, string>): string | undefined {
  const names = new Set([path]);
  for (const name of names) {
    const next = renames.get(name);
    if (next === undefined) continue;
    if (isFile(resolve(root, next))) return next;
    names.add(next);
  }
  return undefined;
}

/** Where files with these names are. Empty if the workspace is too large to be sure that a name is unique. */
function filesNamed(root: string, names: Set<string>): Map<string, string[]> {
  const found = new Map<string, string[]>();
  const folders = [""];
  let seen = 0;
  for (const folder of folders) {
    try {
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
        if (++seen > ENTRIES_SEARCHED) return new Map();
        if (entry.isDirectory() && !NOT_SEARCHED.test(entry.name)) folders.push(`${folder}${entry.name}/`);
        else if (entry.isFile() && names.has(entry.name)) pushTo(found, entry.name, folder + entry.name);
      }
    } catch {
      // A folder that cannot be listed offers no candidate.
    }
  }
  return found;
}

const folderName = (path: string): string => posix.basename(posix.dirname(path));

function onlyHeir(path: string, namesakes: string[]): string | undefined {
  const candidates = namesakes.filter((other) => [null, clientFolderOf(path)].includes(clientFolderOf(other)));
  const movedWithFolder = candidates.filter((other) => folderName(other) === folderName(path));
  const heirs = movedWithFolder.length > 0 || COMMON_NAME.test(posix.basename(path)) ? movedWithFolder : candidates;
  return heirs.length === 1 ? heirs[0] : undefined;
}

/**
 * The new place of each evidence file in `gone` that was only renamed or moved: by git's record, or else as the one
 * file of that name that proves no other task. Paths are as they are stored. Pass all at once: it searches once.
 */
export function followMovedFiles(workspace: Workspace, store: Store, gone: Iterable<string>): Map<string, string> {
  const moved = new Map<string, string>();
  const paths = [...new Set(gone)];
  if (paths.length === 0) return moved;
  const renames = gitRenames(workspace.root);
  for (const path of paths) {
    const renamed = lastName(workspace.root, path, renames);
    if (renamed) moved.set(path, renamed);
  }
  const lost = paths.filter((path) => !moved.has(path));
  if (lost.length === 0) return moved;
  const namesakes = filesNamed(workspace.root, new Set(lost.map((path) => posix.basename(path))));
  const taken = evidenceFiles(store);
  for (const [name, files] of namesakes)
    namesakes.set(
      name,
      files.filter((file) => !taken.has(file)),
    );
  for (const path of lost) {
    const heir = onlyHeir(path, namesakes.get(posix.basename(path)) ?? []);
    if (heir) moved.set(path, heir);
  }
  return moved;
}
