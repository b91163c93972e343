import { SpineError } from "../../core/errors.ts";
import type { Task } from "../../core/task.ts";
import { plural } from "../../core/text.ts";
import type { Branch } from "../../core/workflow/flow.ts";
import { completionRefusal } from "../../core/workflow/gates.ts";
import { alreadyMerged, requireStep } from "../../core/workflow/moves.ts";
import type { OutcomeInput } from "../tasks/outcome.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { assertOnBranch, forkPoint, repositoryOf } from "./branch.ts";
import { checkedIssue, FORGES, type Forge } from "./forge.ts";
import type { Repository } from "./repository.ts";
import { codeDigest, type Tree } from "./tree.ts";

export interface FinishInput extends Pick<OutcomeInput, "cost" | "ran"> {
  id: string;
  how: "merge" | "pr" | "keep" | "discard";
  apply?: boolean | undefined;
  push?: boolean | undefined;
  issue?: string | undefined;
  message?: string | undefined;
  result?: string | undefined;
}

export type Action =
  | "commit"
  | "set-aside"
  | "squash"
  | "push-base"
  | "advance-base"
  | "push-branch"
  | "open-request"
  | "remove-branch"
  | "close-issue"
  | "archive"
  | "cancel";

export interface FinishPlan {
  repository: Repository;
  branch: Branch;
  remote: string;
  forge: Forge;
  issue: string | undefined;
  /** The files that the work touches. */
  files: string[];
  actions: { action: Action; does: string }[];
}

function requireBranch(task: Task, how: FinishInput["how"]): Branch {
  if (task.flow?.branch) return task.flow.branch;
  const instead = how === "discard" ? `update ${task.id} --status cancelled` : `done ${task.id} --evidence <proof>`;
  throw new SpineError("no-branch", `${task.id} has no branch to finish.`, `Run \`spine ${instead}\`.`);
}

function assertReady(workspace: Workspace, task: Task, tree: Tree, repository: Repository): void {
  repository.assertResolved();
  const refusal = completionRefusal(task, { tree: codeDigest(workspace, tree), finished: true });
  if (refusal) throw refusal;
}

/** What finishing would do from where the task stands now. It changes nothing. */
export function planFinish(workspace: Workspace, task: Task, tree: Tree, input: FinishInput): FinishPlan {
  const { how, push } = input;
  const isEarly = requireStep(task).name !== "completion";
  if (isEarly && how !== "discard") throw completionRefusal(task);
  const branch = requireBranch(task, how);
  const { name, base } = branch;
  const repository = repositoryOf(workspace, task, tree);
  const finishing = task.flow?.finishing;
  const merged = finishing?.merged && finishing.squash;
  if (merged && how !== "merge") throw alreadyMerged(task);
  if (!merged) {
    assertOnBranch(repository, task, branch);
    repository.requireTip(base);
    if (how !== "discard") assertReady(workspace, task, tree, repository);
  }

  const uncommitted = merged ? [] : repository.uncommitted();
  const committed = merged ? [] : repository.pathsBetween(forkPoint(repository, branch), "HEAD");
  const files = [...new Set([...committed, ...uncommitted])].sort();
  if (!merged && how !== "discard" && files.length === 0) {
    throw new SpineError(
      "no-changes",
      `${name} has no change, so there is no commit to show for ${task.id}.`,
      `Run \`spine flow back ${task.id} --to implementation\`, or \`spine flow finish ${task.id} discard\`.`,
    );
  }

  const remote = workspace.config.workflow?.remote ?? "origin";
  const address = repository.ask("remote", "get-url", remote);
  const pushes = how === "pr" || (push && how !== "discard");
  if (pushes && !address)
    throw new SpineError("no-remote", `There is no remote ${remote}.`, "Add it, or set workflow.remote in the config.");
  const issue = input.issue === undefined ? task.flow?.issue : input.issue.trim() && checkedIssue(input.issue);
  const host = /^(?:\w+:\/\/)?(?:[^@/]*@)?([^/:]*)/.exec(address ?? issue ?? "")?.[1] ?? "";
  const forge = FORGES[workspace.config.workflow?.forge ?? (/gitlab/i.test(host) ? "glab" : "gh")];

  const [merges, discards] = [how === "merge", how === "discard"];
  const changes = plural(uncommitted.length, "changed file");
  const unpushed =
    merges && push
      ? Number(repository.ask("rev-list", "--count", `refs/remotes/${remote}/${base}..refs/heads/${base}`))
      : 0;
  const steps: [Action, unknown, string][] = [
    ["commit", !discards, uncommitted.length > 0 ? `Commit ${changes} on ${name}` : `Take ${name} as it is committed`],
    ["set-aside", discards && uncommitted.length > 0, `Set aside ${changes}, in a commit that no branch keeps`],
    ["squash", merges, `Squash ${name} into one commit on top of ${base}`],
    [
      "push-base",
      merges && push,
      `Push that commit to ${base} on ${remote}${unpushed > 0 ? `, with ${plural(unpushed, "earlier commit")} not yet there` : ""}`,
    ],
    ["advance-base", merges, `Move ${base} to it`],
    ["push-branch", pushes && !merges, `Push ${name} to ${remote}`],
    ["open-request", how === "pr", `Open a ${forge.noun} into ${base} with ${forge.program}, unless one is open`],
    ["remove-branch", merges || discards, `Switch to ${base} and delete ${name}`],
    ["close-issue", issue && !discards && !finishing?.issueClosed, `Close issue ${issue} with ${forge.program}`],
    ["archive", !discards, `Mark ${task.id} done, with the commit as its evidence, and archive it`],
    ["cancel", discards, `Cancel ${task.id} and archive it`],
  ];
  const left = merged ? steps.slice(steps.findIndex(([action]) => action === "remove-branch")) : steps;
  const actions = left.filter(([, applies]) => applies).map(([action, , does]) => ({ action, does }));
  return { repository, branch, remote, forge, issue: issue || undefined, files, actions };
}
