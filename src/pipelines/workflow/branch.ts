import { SpineError } from "../../core/errors.ts";
import { ancestorsOf } from "../../core/store/plan-queries.ts";
import type { Store } from "../../core/store/store.ts";
import { taskOnBranch } from "../../core/store/workflow-tasks.ts";
import type { Task } from "../../core/task.ts";
import { firstNames } from "../../core/text.ts";
import { branchNameOf } from "../../core/workflow/branch-name.ts";
import type { Branch } from "../../core/workflow/flow.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Repository } from "./repository.ts";
import type { Tree } from "./tree.ts";

export function repositoryOf(workspace: Workspace, task: Task, tree: Tree): Repository {
  if (tree.isRepository) return new Repository(workspace, tree);
  throw new SpineError(
    "git-failed",
    `${task.id} has a branch, but git finds no repository at ${tree.top}.`,
    "Run `git status` there to see why.",
  );
}

/** Work that is merged into another task's branch would never reach the real base, unless it is part of that task. */
export function assertOwnBase(store: Store, task: Task, base: string): void {
  const owner = taskOnBranch(store, base);
  if (!owner || [task, ...ancestorsOf(store, task)].some(({ id }) => id === owner.id)) return;
  throw new SpineError(
    "wrong-branch",
    `${base} is checked out, and is the branch of ${owner.id}. The work of ${task.id} would be merged into it.`,
    `Run \`git switch ${owner.flow?.branch?.base}\` first. To build on that work, run \`spine flow advance\` with --base ${base}.`,
  );
}

/** The branch for work that begins now, which starts from a clean tree so that its commit holds nothing else. */
export function plannedBranch(repository: Repository, task: Task, base: string, carryChanges: boolean): Branch {
  const head = repository.commitOf("HEAD");
  if (!head) throw new SpineError("no-commit", "The repository has no commit to branch from.", "Make a first commit.");
  const changed = carryChanges ? [] : repository.uncommitted();
  if (changed.length > 0) {
    throw new SpineError(
      "dirty-tree",
      `The tree has uncommitted changes: ${firstNames(changed)}.`,
      "Commit or stash them. If they belong to this task, run `spine flow advance` with --carry-changes.",
    );
  }
  const wanted = branchNameOf(task);
  let name = wanted;
  for (let count = 2; repository.tipOf(name) || name === base; count++) name = `${wanted}-${count}`;
  return { name, base, from: repository.ask("merge-base", repository.requireTip(base), head) ?? head };
}

export function assertOnBranch(repository: Repository, { id }: Task, { name, madeAt, from }: Branch): void {
  const current = repository.currentBranch();
  if (current === name || (!madeAt && repository.contains("HEAD", from))) return;
  throw new SpineError(
    "wrong-branch",
    `The work of ${id} is on ${madeAt ? name : from}, but ${current ?? "a detached HEAD"} is checked out.`,
    `Run \`git switch ${madeAt ? name : `-c ${name} ${from}`}\`, or work in the worktree that has it.`,
  );
}

/** Makes the branch if it is only planned. Uncommitted work comes along. */
export function madeBranch(repository: Repository, task: Task, branch: Branch): Branch {
  assertOnBranch(repository, task, branch);
  if (branch.madeAt) return branch;
  if (repository.currentBranch() !== branch.name)
    repository.run(`make the branch ${branch.name}`, ["switch", "--no-track", "-c", branch.name]);
  return { ...branch, madeAt: repository.requireTip(branch.name) };
}

/** The task, on its branch, for a command that is about to look at its work. */
export function onItsBranch(workspace: Workspace, task: Task, tree: Tree, mayChange: boolean): Task {
  const planned = task.flow?.branch;
  if (!planned) return task;
  const repository = repositoryOf(workspace, task, tree);
  if (planned.madeAt || !mayChange) {
    assertOnBranch(repository, task, planned);
    return task;
  }
  const branch = madeBranch(repository, task, planned);
  return workspace.writeTask(task.id, (now, { store, record }) => {
    record({ type: "branched", taskId: now.id, note: branch.name, change: { set: { flow: { ...now.flow, branch } } } });
    return store.task(now.id);
  });
}

/** The commit that the task's work is measured against. It moves when the base is merged into the branch. */
export function forkPoint(repository: Repository, { base, from, madeAt }: Branch): string {
  const heads = ["HEAD", "MERGE_HEAD"].flatMap((name) => repository.commitOf(name) ?? []);
  const shared = madeAt && repository.ask("merge-base", `refs/heads/${base}`, ...heads);
  return shared && shared !== madeAt ? shared : from;
}
