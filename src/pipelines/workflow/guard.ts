import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { activeInWorkflow } from "../../core/store/workflow-tasks.ts";
import type { Task } from "../../core/task.ts";
import { isDocumentation } from "../../core/workflow/docs.ts";
import { selfReviewRefusal } from "../../core/workflow/gates.ts";
import { effectsOf, type ShellEffect } from "../../core/workflow/shell.ts";
import { closingCommand, type Step, stepOf } from "../../core/workflow/steps.ts";
import { EDIT_TOOLS, SHELL_TOOLS } from "../setup/tools.ts";
import { folderInRoot } from "../tasks/folder.ts";
import { readGit } from "../workspace/git.ts";
import { isInside, pathIn } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

const MAX_COMMAND_LENGTH = 200_000;

/** A path with its links resolved, as far as it exists. */
function realPath(path: string): string {
  let [known, rest] = [path, ""];
  for (; !existsSync(known) && dirname(known) !== known; known = dirname(known)) rest = join(basename(known), rest);
  return join(realpathSync.native(known), rest);
}

/** Undefined where the shell would first have to expand it. */
function located(cwd: string, steps: string[]): string | undefined {
  let path: string | undefined = cwd;
  for (const step of steps) {
    const written = step.replace(/^~(?=\/|$)/, homedir());
    // Git Bash calls drive C /c.
    const native = process.platform === "win32" ? written.replace(/^\/([a-z])\//i, "$1:/") : written;
    path = path === undefined || /^\$|^[\\/]{2}/.test(step) ? undefined : resolve(path, native);
  }
  return path && realPath(path);
}

/** Whether `path` is in `folder`, and not in a worktree that is kept inside it. */
function isWorkOf(folder: string, path: string): boolean {
  if (!isInside(folder, path)) return false;
  for (let above = path; above.length > folder.length; above = dirname(above)) {
    const marker = join(above, ".git");
    if (existsSync(marker) && statSync(marker).isFile() && /[\\/]worktrees[\\/]/.test(readFileSync(marker, "utf8")))
      return false;
  }
  return true;
}

function taskAt(workspace: Workspace, active: Task[], path: string): { task: Task; folder: string } | undefined {
  const here = active
    .map((task) => ({ task, folder: resolve(workspace.root, task.flow?.folder ?? ".") }))
    .filter(({ folder }) => isWorkOf(folder, path));
  const [first] = here;
  if (!first || (here.length === 1 && !first.task.flow?.branch?.madeAt)) return first;
  const current = readGit(first.folder, ["symbolic-ref", "-q", "--short", "HEAD"])?.trim();
  return here.find(({ task }) => current && task.flow?.branch?.name === current) ?? first;
}

function editRefusal(workspace: Workspace, task: Task, step: Step, folder: string, path: string): string | undefined {
  const file = pathIn(folder, path) || ".";
  if (isInside(workspace.spineDir, path)) return `${file} is Spine's own, and is changed by a person or through spine.`;
  const confined = task.workspace && resolve(workspace.root, task.workspace);
  const isConfined = !confined || isInside(confined, path) || isInside(confined, folderInRoot(workspace, path));
  const mayEdit =
    step.edits === "any" || (step.edits === "docs" && isDocumentation(file, workspace.config.workflow?.docs));
  // What git ignores, such as a build or a log, is no part of the work.
  if ((mayEdit && isConfined) || readGit(folder, ["check-ignore", "-q", "--", path]) === "") return undefined;
  if (mayEdit) return `${task.id} is confined to ${task.workspace}, and ${file} is outside it.`;
  return modeRefusal(task, step, `${file} cannot be changed`);
}

function modeRefusal(task: Task, step: Step, consequence: string): string {
  const mode = step.edits === "docs" ? "allows edits to docs only" : "is read-only";
  const way =
    step.name === "investigation"
      ? `Once the plan and the success criteria are settled, run: ${closingCommand(task)}`
      : `To change code, run: spine flow back ${task.id} --to implementation`;
  return `${task.id} is at ${step.name}, which ${mode}, so ${consequence}. ${way}`;
}

function verdictRefusal(workspace: Workspace, words: string[]): string | undefined {
  const tasks = words.flatMap((word) => {
    try {
      return workspace.reader().task(word);
    } catch {
      // Most words of the command name no task.
      return [];
    }
  });
  const refusal = tasks.map((task) => selfReviewRefusal(task, workspace.hasReviewers)).find(Boolean);
  return refusal && `${refusal.message} ${refusal.hint}`;
}

function refusalOf(workspace: Workspace, active: Task[], cwd: string, effect: ShellEffect): string | undefined {
  if (effect.does === "record-verdict") return verdictRefusal(workspace, effect.words);
  const path = active.length > 0 && located(cwd, effect.does === "write" ? [...effect.via, effect.path] : effect.via);
  const found = path && taskAt(workspace, active, path);
  const step = found && stepOf(found.task);
  if (!step) return undefined;
  const { task, folder } = found;
  if (effect.does === "write") return editRefusal(workspace, task, step, folder, path);
  if (effect.does === "change-files")
    return step.edits === "any" ? undefined : modeRefusal(task, step, `${effect.what} cannot be run`);
  if (step.commits) return undefined;
  return `${task.id} is at ${step.name}, and ${effect.what} waits for completion, after the review. When this step is done, run: ${closingCommand(task)}`;
}

/** Why the step of the task being worked on forbids a tool call, given as Claude Code describes it to a hook. */
export function guardRefusal(workspace: Workspace, call: Record<string, unknown>): string | undefined {
  const input = (call.tool_input ?? {}) as Record<string, unknown>;
  const [tool, path, command] = [String(call.tool_name), input.file_path ?? input.notebook_path, input.command];
  let effects: ShellEffect[] = [];
  if (EDIT_TOOLS.includes(tool) && typeof path === "string") effects = [{ does: "write", path, via: [] }];
  if (SHELL_TOOLS.includes(tool) && typeof command === "string")
    effects = effectsOf(command.slice(0, MAX_COMMAND_LENGTH));
  if (effects.length === 0 || !workspace.hasStore) return undefined;
  const active = workspace.read(activeInWorkflow);
  const cwd = typeof call.cwd === "string" ? call.cwd : workspace.cwd;
  for (const effect of effects) {
    const refusal = refusalOf(workspace, active, cwd, effect);
    if (refusal) return refusal;
  }
  return undefined;
}
