import { SpineError } from "../../core/errors.ts";
import { firstNames } from "../../core/text.ts";
import type { Branch } from "../../core/workflow/flow.ts";
import { outputOf } from "../workspace/programs.ts";
import type { Repository } from "./repository.ts";

/** The changes that finishing makes to a repository. None is forced, and each is safe to repeat. */
export class Handover {
  private readonly repository: Repository;
  private readonly branch: Branch;

  constructor(repository: Repository, branch: Branch) {
    this.repository = repository;
    this.branch = branch;
  }

  commit(message: string, options: string[] = []): void {
    const { repository } = this;
    if (repository.uncommitted().length === 0 && !repository.commitOf("MERGE_HEAD")) return;
    this.repository.run("stage the work", ["add", "--all"]);
    // Spine's own files are taken out afterwards, since `add` refuses to exclude a path that is ignored.
    if (repository.own.length > 0)
      this.repository.run("stage the work", ["--literal-pathspecs", "reset", "-q", "--", ...repository.own]);
    this.repository.run("commit the work", ["commit", "--file=-", "--cleanup=whitespace", ...options], {
      input: message,
    });
  }

  /** One commit on top of the base with all of the branch's work. No file and no branch changes. */
  squash(message: string, resolveHint: string): string {
    const { repository, branch } = this;
    const [base, tip] = [repository.requireTip(branch.base), repository.requireTip(branch.name)];
    if (repository.contains(base, tip)) return tip;
    const tree = repository.contains(tip, base) ? `${tip}^{tree}` : this.mergedTree(base, tip, resolveHint);
    const signing = repository.ask("config", "--type=bool", "commit.gpgSign") === "true" ? ["-S"] : [];
    return this.repository.run("make the squashed commit", ["commit-tree", ...signing, "-p", base, tree], {
      input: message,
    });
  }

  private mergedTree(base: string, tip: string, hint: string): string {
    const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", base, tip];
    const merge = this.repository.attempt(args);
    const [tree = "", ...conflicts] = merge.stdout.split("\0").filter(Boolean);
    if (!merge.failure) return tree;
    const { name, base: target } = this.branch;
    const cause =
      merge.status === 1 && conflicts.length > 0
        ? `${name} conflicts with ${target} in ${firstNames(conflicts)}.`
        : `${target} has moved on, and this git cannot try the merge aside (2.38 can).`;
    throw new SpineError("merge-conflict", `${cause} The work is committed on its branch.`, hint);
  }

  push(remote: string, refspec: string, options: string[], hint: string): void {
    const pushed = this.repository.attempt(["push", ...options, "--", remote, refspec]);
    outputOf(pushed, "push-rejected", `push to ${remote}`, `The work is committed on ${this.branch.name}. ${hint}`);
  }

  /** Moves the base forward to `commit`, with its files if a worktree has it checked out. */
  advanceBase(commit: string): void {
    const { base } = this.branch;
    const tip = this.repository.requireTip(base);
    if (this.repository.contains(tip, commit)) return;
    const worktree = this.repository.worktreeOf(base);
    const attempt = `move ${base} to the squashed commit`;
    if (worktree) this.repository.run(attempt, ["-C", worktree, "merge", "--ff-only", "--no-autostash", commit]);
    else
      this.repository.run(attempt, [
        "update-ref",
        "-m",
        "spine: squash-merge",
        `refs/heads/${base}`,
        commit,
        `${commit}^`,
      ]);
  }

  /** Leaves the branch for its base, and deletes it if it is still at `tip`. */
  remove(tip: string): void {
    const { name, base } = this.branch;
    if (this.repository.currentBranch() === name) {
      const target = this.repository.worktreeOf(base) ? ["--detach", `refs/heads/${base}`] : ["--", base];
      this.repository.run(`switch to ${base}`, ["switch", ...target]);
    }
    if (this.repository.tipOf(name) === tip) this.repository.run(`delete ${name}`, ["branch", "-D", "--", name]);
  }
}
