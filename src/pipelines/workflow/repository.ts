import { dirname } from "node:path";
import { SpineError } from "../../core/errors.ts";
import { firstNames } from "../../core/text.ts";
import { readGit } from "../workspace/git.ts";
import { type Ended, outputOf, type Place, runProgram } from "../workspace/programs.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { entriesOf, ownPaths, type Tree } from "./tree.ts";

const TRY_AGAIN = "Nothing is lost. Put that right and run this again: it goes on from here.";

/** A task's repository. Only `attempt` and `run` can change it or run anything that it configures. */
export class Repository {
  readonly top: string;
  readonly own: string[];
  /** The pathspec of all that is work. */
  readonly work: string[];
  private readonly env: Place["env"];

  constructor(workspace: Workspace, tree: Tree) {
    this.top = tree.top;
    this.env = workspace.env;
    this.own = ownPaths(workspace, tree);
    this.work = [".", ...this.own.map((path) => `:(exclude,literal)${path}`)];
  }

  /** Git with the user's own hooks, filters and credentials. */
  attempt(args: string[], { env, input }: Partial<Place> = {}): Ended {
    // Windows looks for the program in the current folder first, so that must not be the workspace.
    return runProgram(["git", "-C", this.top, ...args], {
      cwd: dirname(process.execPath),
      env: { ...this.env, ...env },
      input,
    });
  }

  /** The same, where a failure stops the command. */
  run(purpose: string, args: string[], place?: Partial<Place>): string {
    return outputOf(this.attempt(args, place), "git-failed", purpose, TRY_AGAIN);
  }

  ask(...args: string[]): string | undefined {
    return readGit(this.top, args)?.trim();
  }

  /** Undefined on a detached HEAD. */
  currentBranch(): string | undefined {
    return this.ask("symbolic-ref", "-q", "HEAD")?.replace(/^refs\/heads\//, "");
  }

  commitOf(revision: string): string | undefined {
    return this.ask("rev-parse", "-q", "--verify", `${revision}^{commit}`);
  }

  tipOf(branch: string): string | undefined {
    return this.commitOf(`refs/heads/${branch}`);
  }

  requireTip(branch: string): string {
    const tip = this.tipOf(branch);
    if (tip) return tip;
    throw new SpineError("no-branch", `There is no branch ${branch}.`, "Make or restore it, then run this again.");
  }

  contains(descendant: string, ancestor: string): boolean {
    return this.ask("merge-base", "--is-ancestor", ancestor, descendant) !== undefined;
  }

  /** The other worktree that has `branch` checked out. */
  worktreeOf(branch: string): string | undefined {
    if (this.currentBranch() === branch) return undefined;
    return this.ask("for-each-ref", "--format=%(worktreepath)", `refs/heads/${branch}`) || undefined;
  }

  pathsBetween(from: string, to: string): string[] {
    return entriesOf(readGit(this.top, ["diff-tree", "-r", "-z", "--name-only", from, to]));
  }

  assertResolved(): void {
    const entries = entriesOf(readGit(this.top, ["ls-files", "-z", "--unmerged"]));
    const paths = [...new Set(entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
    if (paths.length === 0) return;
    const hint = "Resolve the files and `git add` them, or abort the merge.";
    throw new SpineError("merge-conflict", `A merge is unresolved in ${firstNames(paths)}.`, hint);
  }

  uncommitted(): string[] {
    // To compare a file, git would first run the filters that the repository names.
    const filters = entriesOf(this.ask("config", "-z", "--name-only", "--get-regexp", "^filter\\."));
    const options = ["-z", "--porcelain", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"];
    const status = readGit(this.top, [
      ...filters.flatMap((key) => ["-c", `${key}=`]),
      ...["status", ...options, "--", ...this.work],
    ]);
    if (status === undefined)
      throw new SpineError("git-failed", `git cannot read ${this.top}.`, "Run `git status` there to see why.");
    return entriesOf(status).map((entry) => entry.slice(3));
  }
}
