import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { SpineError } from "../../core/errors.ts";

const OS_MARKERS = ["AGENTS.md", "CLAUDE.md", ".command-centre", ".spine"];
const MARKERS = [...OS_MARKERS, ".planning", "pending-tasks-registry.md", "pending-tasks.md", ".git"];

const holds = (folder: string, names: string[]): boolean => names.some((name) => existsSync(join(folder, name)));
const hasStore = (folder: string): boolean => holds(folder, [".spine/tasks.db"]);

export interface Location {
  /** The workspace, whose sources are read and whose store is used. */
  root: string;
  /** The same folder in the git worktree that the caller is in. It is the root outside a linked worktree. */
  checkout: string;
}

/** The workspace that `named`, or else `cwd`, belongs to. Its client folders and git worktrees all lead to it. */
export function locate(cwd: string, named: string | undefined): Location {
  const start = named === undefined ? nearestWorkspace(realpathSync(cwd)) : existingFolder(resolve(cwd, named));
  if (hasStore(start)) return { root: start, checkout: start };
  const checkout = enclosingWorkspace(start) ?? start;
  // A folder that is named outright is taken at its word, unless it is a worktree itself.
  const top = named === undefined ? ancestors(checkout).find((folder) => holds(folder, [".git"])) : checkout;
  const main = top && mainWorktree(top);
  const root = main && join(main, relative(top, checkout));
  return { root: root && existsSync(root) ? root : checkout, checkout };
}

function existingFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path);
  throw new SpineError("no-workspace", `There is no folder ${path}.`, "Give --root the folder of your workspace.");
}

/** `folder` and those above it, short of the home folder, whose own notes belong to no project. */
function ancestors(folder: string): string[] {
  const home = homedir();
  const folders = [folder];
  for (let up = dirname(folder); up !== folders.at(-1) && up !== home && folder !== home; up = dirname(up))
    folders.push(up);
  return folders;
}

function nearestWorkspace(cwd: string): string {
  const above = ancestors(cwd);
  const repository = above.findIndex((folder) => holds(folder, [".git"]));
  const within = repository < 0 ? above : above.slice(0, repository + 1);
  return within.find(hasStore) ?? within.find((folder) => holds(folder, MARKERS)) ?? cwd;
}

/** The Agentic OS workspace that `folder` is a client or a project of. They carry marker files of their own. */
function enclosingWorkspace(folder: string): string | undefined {
  const isPart = (path: string): boolean =>
    basename(path) === "clients" || (basename(path) === "briefs" && basename(dirname(path)) === "projects");
  const owners = ancestors(folder)
    .slice(1)
    .filter(isPart)
    .map((part) => dirname(basename(part) === "briefs" ? dirname(part) : part));
  return owners.findLast((owner) => owner !== homedir() && holds(owner, OS_MARKERS));
}

/** The main worktree of the linked one at `top`, read from git's own files so that nothing is run. */
function mainWorktree(top: string): string | undefined {
  if (!statSync(join(top, ".git"), { throwIfNoEntry: false })?.isFile()) return undefined;
  const gitDir = resolve(
    top,
    readFileSync(join(top, ".git"), "utf8")
      .replace(/^gitdir:/, "")
      .trim(),
  );
  if (!holds(gitDir, ["commondir"])) return undefined;
  const common = resolve(gitDir, readFileSync(join(gitDir, "commondir"), "utf8").trim());
  return basename(common) === ".git" ? realpathSync(dirname(common)) : undefined;
}
