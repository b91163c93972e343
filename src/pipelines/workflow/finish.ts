import { join } from "node:path";
import { SpineError } from "../../core/errors.ts";
import { complete, decidedStatus, nonBlank } from "../../core/rules.ts";
import type { Artifact, Task } from "../../core/task.ts";
import type { Finishing } from "../../core/workflow/flow.ts";
import { folderInRoot } from "../tasks/folder.ts";
import { outcomePatch, withArtifacts } from "../tasks/outcome.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { forkPoint, onItsBranch } from "./branch.ts";
import { type Action, type FinishInput, type FinishPlan, planFinish } from "./finish-plan.ts";
import { closeIssue, openRequest } from "./forge.ts";
import { Handover } from "./handover.ts";
import { assertUnmoved } from "./steps.ts";
import { codeDigest, type Tree, treeOf } from "./tree.ts";

export interface FinishReport extends Pick<Task, "id" | "title" | "status"> {
  how: FinishInput["how"];
  applied: boolean;
  branch: string;
  base: string;
  files: string[];
  actions: FinishPlan["actions"];
  /** The evidence or, after a discard, the commit that the work can be recovered from. */
  commit?: string;
  request?: string;
}

/** Carries out a plan's actions, and records after each what the next attempt would need to know. */
class Finish implements Record<Action, () => void> {
  task: Task;
  commitMade: string | undefined;
  private readonly workspace: Workspace;
  private readonly tree: Tree;
  private readonly plan: FinishPlan;
  private readonly input: FinishInput;
  private readonly handover: Handover;
  private readonly message: string;

  constructor(workspace: Workspace, task: Task, tree: Tree, plan: FinishPlan, input: FinishInput) {
    this.workspace = workspace;
    this.task = task;
    this.tree = tree;
    this.plan = plan;
    this.input = input;
    this.handover = new Handover(plan.repository, plan.branch);
    const written = input.message === undefined ? [task.title, task.planSummary] : [nonBlank(input.message, "message")];
    this.message = `${[...written, `Task: ${task.id}`].filter(Boolean).join("\n\n")}\n`;
    this.commitMade = this.finishing.merged && this.finishing.squash?.commit;
  }

  private get finishing(): Finishing {
    return this.task.flow?.finishing ?? {};
  }

  private get tip(): string {
    return this.plan.repository.requireTip(this.plan.branch.name);
  }

  commit(): void {
    const { id, flow } = this.task;
    this.handover.commit(this.message);
    this.commitMade = this.tip;
    if (codeDigest(this.workspace, this.tree) === flow?.quality?.tree) return;
    throw new SpineError(
      "review-void",
      "The code changed while it was being committed, perhaps by a commit hook, so the review is void.",
      `The work is committed on its branch. Run \`spine flow back ${id} --to code-review\`.`,
    );
  }

  "set-aside"(): void {
    this.handover.commit(`Discarded: ${this.message}`, ["--no-verify"]);
  }

  squash(): void {
    const { repository, branch } = this.plan;
    const [earlier, base] = [this.finishing.squash, repository.requireTip(branch.base)];
    // An earlier attempt may already have pushed its commit, so that one is kept while it still fits.
    const stillFits =
      earlier?.of === this.tip &&
      (repository.commitOf(`${earlier.commit}^`) === base || repository.contains(base, earlier.commit));
    const hint =
      `Run \`spine flow back ${this.task.id} --to implementation\` and \`git merge --no-commit ${branch.base}\`, ` +
      "resolve and `git add` the files, and have the result reviewed.";
    this.commitMade = stillFits ? earlier.commit : this.handover.squash(this.message, hint);
    this.note("squash", { squash: { commit: this.commitMade, of: this.tip } });
  }

  "push-base"(): void {
    const { remote, branch } = this.plan;
    const hint = `If ${remote} is ahead, update ${branch.base} (\`git fetch ${remote} ${branch.base}:${branch.base}\`) and run this again. If it is protected, finish with pr.`;
    this.handover.push(remote, `${this.commitMade}:refs/heads/${branch.base}`, [], hint);
  }

  "advance-base"(): void {
    this.handover.advanceBase(this.commitMade as string);
    this.note("advance-base", { merged: true });
  }

  "push-branch"(): void {
    const ref = `refs/heads/${this.plan.branch.name}`;
    const hint = "Put that right and run this again: it goes on from here.";
    this.handover.push(this.plan.remote, `${ref}:${ref}`, ["--set-upstream"], hint);
  }

  "open-request"(): void {
    if (this.finishing.request) return;
    const { task, plan } = this;
    const [title = "", ...rest] = this.message.split("\n");
    const criteria = (task.definitionOfDone ?? []).map((criterion) => `- [x] ${criterion}`);
    const body = [rest.join("\n").trim(), criteria.join("\n")].join("\n\n");
    const request = { head: plan.branch.name, base: plan.branch.base, title, body };
    this.note("open-request", { request: openRequest(plan.forge, request, this.place) });
  }

  "remove-branch"(): void {
    this.commitMade ??= this.tip;
    this.handover.remove(this.finishing.merged ? (this.finishing.squash?.of as string) : this.commitMade);
  }

  "close-issue"(): void {
    closeIssue(this.plan.forge, this.plan.issue as string, this.place);
    this.note("close-issue", { issueClosed: true });
  }

  archive(): void {
    const { workspace, input } = this;
    const { repository, branch } = this.plan;
    const { merged, request } = this.finishing;
    const commit = this.commitMade as string;
    const since = merged && repository.commitOf(`${commit}^`) ? `${commit}^` : forkPoint(repository, branch);
    const top = folderInRoot(workspace, repository.top);
    const artifacts: Artifact[] = [
      { kind: "commit", value: commit },
      ...(request ? [{ kind: "pr", value: request } as const] : []),
      ...repository
        .pathsBetween(since, commit)
        .map((path): Artifact => ({ kind: "file", value: workspace.shown(join(top, path)) })),
    ];
    this.write((task, { author, record }) => {
      const outcome = outcomePatch(workspace, { ...task, artifacts: withArtifacts(task, artifacts) }, input);
      const extra = {
        ...outcome,
        artifacts: outcome.artifacts ?? withArtifacts(task, artifacts),
        result: input.result,
      };
      // The commit was checked against the verdict when it was made.
      const clearance = { tree: task.flow?.quality?.tree, finished: true };
      record(complete(task, { kind: "commit", value: commit }, author, extra, clearance));
    });
  }

  cancel(): void {
    const reason = `Discarded. The work can be recovered from commit ${this.commitMade}.`;
    this.write((task, { author, record }) => {
      const outcome = { ...outcomePatch(this.workspace, task, this.input), result: this.input.result };
      const set = { ...decidedStatus(task, "cancelled", author), ...outcome, reason, archivedAt: author.ts };
      record({ type: "discarded", taskId: task.id, note: reason, change: { set } });
    });
  }

  private get place(): { cwd: string; env: Workspace["env"] } {
    return { cwd: this.plan.repository.top, env: this.workspace.env };
  }

  private note(action: Action, progress: Finishing): void {
    const flow = { ...this.task.flow, finishing: { ...this.finishing, ...progress } };
    this.write(({ id }, { record }) =>
      record({ type: "finishing", taskId: id, to: action, change: { set: { flow } } }),
    );
  }

  private write(work: Parameters<Workspace["writeTask"]>[1]): void {
    this.task = this.workspace.writeTask(this.task.id, (now, transaction) => {
      assertUnmoved(this.task, now);
      work(now, transaction);
      return transaction.store.task(now.id);
    });
  }
}

export function finishFlow(workspace: Workspace, input: FinishInput): FinishReport {
  let task = workspace.readTask(input.id);
  const tree = treeOf(workspace, task);
  const plan = planFinish(workspace, task, tree, input);
  const { branch, files, actions } = plan;
  const report = ({ id, title, status }: Task): FinishReport => ({
    ...{ id, title, status, how: input.how, applied: !!input.apply },
    ...{ branch: branch.name, base: branch.base, files, actions },
  });
  if (!input.apply) return report(task);
  if (!branch.madeAt) task = onItsBranch(workspace, task, tree, true);
  const finish = new Finish(workspace, task, tree, { ...plan, branch: task.flow?.branch ?? branch }, input);
  for (const { action, does } of actions) {
    workspace.progress(does);
    finish[action]();
  }
  return { ...report(finish.task), commit: finish.commitMade, request: finish.task.flow?.finishing?.request };
}
