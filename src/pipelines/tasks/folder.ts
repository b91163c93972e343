import { realpathSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { SpineError } from "../../core/errors.ts";
import type { Task } from "../../core/task.ts";
import { isInside, isOnOtherHost } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

function realFolder(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

/** A worktree is removed in the end, so its folders go by the names that they have in the root. */
export function folderInRoot({ root, checkout }: Workspace, real: string): string {
  const realCheckout = realFolder(checkout) ?? checkout;
  const isInThisCheckout =
    isInside(realCheckout, real) || (root !== checkout && isInside(real, realCheckout) && !isInside(real, root));
  return isInThisCheckout ? join(root, relative(realCheckout, real)) : real;
}

/** The stored form of a folder that a person names: its real path, as it is called in the root. */
export function findFolder(workspace: Workspace, written: string): string | undefined {
  const { root, checkout, cwd } = workspace;
  if (isOnOtherHost(root, written)) return undefined;
  const real = (isInside(checkout, cwd) ? [cwd, checkout] : [checkout, cwd])
    .map((from) => realFolder(resolve(from, written.replaceAll("\\", "/"))))
    .find(Boolean);
  return real && workspace.shown(folderInRoot(workspace, real));
}

export function requireFolder(workspace: Workspace, written: string): string {
  const folder = written.trim() && findFolder(workspace, written.trim());
  if (folder) return folder;
  throw new SpineError("no-folder", `There is no folder "${written}".`, "Name a folder that exists.");
}

/** Where a task's work is done, in the worktree that the caller is in. */
export function folderOf({ checkout }: Workspace, task: Pick<Task, "workspace">): string {
  return resolve(checkout, task.workspace ?? ".");
}

/** A sub-task works in its parent's folder or below it, unless the config approves another. */
export function assertWithinParent(workspace: Workspace, folder: string, parent: Task): void {
  const real = (path: string): string => realFolder(resolve(workspace.root, path)) ?? resolve(workspace.root, path);
  const bound = parent.workspace ?? ".";
  const allowed = [bound, ...(workspace.config.approvedWorkspaces ?? [])];
  if (allowed.some((outer) => isInside(real(outer), real(folder)))) return;
  throw new SpineError(
    "wider-workspace",
    `${folder} is outside the workspace of ${parent.id}, which is ${bound === "." ? workspace.root : bound}.`,
    'Choose that folder or one inside it, or add this one to "approvedWorkspaces" in .spine/config.json.',
  );
}
