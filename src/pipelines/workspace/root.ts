import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { SpineError } from "../../core/errors.ts";

const OS_MARKERS = ["AGENTS.md", "CLAUDE.md", ".command-centre", ".spine"];
const MARKERS = [...OS_MARKERS, ".planning", "pending-tasks-registry.md", "pending-tasks.md", ".git"];

const holds = (folder: string, names: string[]): boolean => names.some((name) => existsSync(join(folder, name)));
const hasStore = (folder: string): boolean => holds(folder, [".spine/tasks.db"]);
const isSetUp = (folder: string): boolean => holds(folder, [".spine"]);

export interface Location {
  /** The workspace, whose sources are read and whose store is used. */
  root: string;
  /** The same folder in the git worktree that the caller is in. It is the root outside a linked worktree. */
  checkout: string;
  /** The folder that holds `.spine`, where that is not the root: a bare repository keeps it for all its worktrees. */
  keeper?: string;
}

/** The workspace that `named`, or else `cwd`, belongs to. Its client folders and git worktrees all lead to it. */
export function locate(cwd: string, named: string | undefined): Location {
  const here = named === undefined ? realpathSync(cwd) : existingFolder(resolve(cwd, named));
  const workspaceAt = (folder: string): string => {
    const start = named === undefined ? nearestWorkspace(folder) : folder;
    return hasStore(start) ? start : (enclosingWorkspace(start) ?? start);
  };
  const checkout = workspaceAt(here);
  // A folder that is named outright is taken at its word, unless it is a worktree itself.
  const above = named === undefined ? ancestors(here) : [here, checkout];
  const top = above.find((folder) => holds(folder, [".git"]));
  const repository = top && sharedGitFolder(top);
  if (!repository || (hasStore(checkout) && checkout.startsWith(top))) return { root: checkout, checkout };
  if (basename(repository) !== ".git") return { root: top, checkout: top, keeper: repository };

  // The main worktree decides, since only it holds the store. This folder may not exist there yet.
  const main = dirname(repository);
  const root = workspaceAt(ancestors(join(main, relative(top, here))).find(existsSync) ?? main);
  return { root, checkout: root.startsWith(main) ? join(top, relative(main, root)) : root };
}

export function existingFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path);
  throw new SpineError("no-workspace", `There is no folder ${path}.`, "Check the path of the workspace's folder.");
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
  return within.find(hasStore) ?? within.find(isSetUp) ?? within.find((folder) => holds(folder, MARKERS)) ?? cwd;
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

/** The git folder that the linked worktree at `top` shares with the others, read from git's own files so that nothing is run. */
function sharedGitFolder(top: string): string | undefined {
  if (!statSync(join(top, ".git"), { throwIfNoEntry: false })?.isFile()) return undefined;
  const gitDir = resolve(
    top,
    readFileSync(join(top, ".git"), "utf8")
      .replace(/^gitdir:/, "")
      .trim(),
  );
  if (!holds(gitDir, ["commondir"])) return undefined;
  const common = resolve(gitDir, readFileSync(join(gitDir, "commondir"), "utf8").trim());
  return existsSync(common) ? realpathSync(common) : undefined;
}
