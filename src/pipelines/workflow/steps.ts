import { compact, sameData } from "../../core/collections.ts";
import { SpineError } from "../../core/errors.ts";
import { nonBlank } from "../../core/rules.ts";
import type { Store } from "../../core/store/store.ts";
import type { Task } from "../../core/task.ts";
import type { Branch } from "../../core/workflow/flow.ts";
import { advanced, nextStep, requireStep, returned, started } from "../../core/workflow/moves.ts";
import { closingCommand, reviewCommand, type StepName, stepOf } from "../../core/workflow/steps.ts";
import { assertStartable } from "../tasks/change.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { assertOnBranch, assertOwnBase, madeBranch, onItsBranch, plannedBranch } from "./branch.ts";
import { checkedIssue } from "./forge.ts";
import { Repository } from "./repository.ts";
import { codeDigest, type Tree, treeOf } from "./tree.ts";

/** Where a task stands, and what to do there. */
export interface StepReceipt extends Pick<Task, "id" | "title" | "status" | "step"> {
  purpose?: string;
  branch?: string;
  next: string[];
}

function receiptOf({ hasReviewers }: Workspace, store: Store, taskId: string): StepReceipt {
  const task = store.task(taskId);
  const { id, title, status, step, flow } = task;
  const next = [
    step === "investigation" && !task.definitionOfDone && `spine dod ${id} "<criterion>" "<another>"`,
    step === "code-review" && reviewCommand(task, hasReviewers),
    closingCommand(task),
  ].filter((command) => command !== false);
  const branch = flow?.branch?.madeAt && flow.branch.name;
  return { id, title, status, step, purpose: stepOf(task)?.purpose, branch, next };
}

/** Gates are checked outside the write lock, since reading a tree can take a while. */
export function assertUnmoved(checked: Task, now: Task): void {
  const facts = ({ step, flow, definitionOfDone, riskTier }: Task) => [step, flow, definitionOfDone, riskTier];
  if (sameData(facts(checked), facts(now))) return;
  throw new SpineError("changed-meanwhile", `${now.id} was changed while this ran.`, "Run this again.");
}

export function startFlow(
  workspace: Workspace,
  input: { id: string; issue?: string | undefined; base?: string | undefined },
): StepReceipt {
  const tree = treeOf(workspace, workspace.readTask(input.id));
  const issue = input.issue === undefined ? undefined : checkedIssue(input.issue);
  if (input.base !== undefined) new Repository(workspace, tree).requireTip(input.base);
  return workspace.writeTask(input.id, (task, { store, author, record }) => {
    assertStartable(store, task);
    const flow = { folder: workspace.shown(tree.top), ...compact({ issue, base: input.base }) };
    record(started(task, flow, author, author.sessionId));
    return receiptOf(workspace, store, task.id);
  });
}

export interface AdvanceInput {
  id: string;
  summary: string;
  base?: string | undefined;
  carryChanges?: boolean | undefined;
}

function branchForWork(workspace: Workspace, task: Task, tree: Tree, input: AdvanceInput, mayChange: boolean): Branch {
  const repository = new Repository(workspace, tree);
  let branch = task.flow?.branch;
  // A reopened task may have had a branch that was merged and deleted.
  if (!branch || (branch.madeAt && !repository.tipOf(branch.name))) {
    const named = input.base ?? task.flow?.base;
    const base = named ?? repository.currentBranch();
    if (!base) throw new SpineError("detached", "No branch is checked out.", "Switch to the branch to merge into.");
    if (!named) workspace.read((store) => assertOwnBase(store, task, base));
    branch = plannedBranch(repository, task, base, !!input.carryChanges);
  } else if (input.base !== undefined) throw baseIsSettled(task);
  if (mayChange) return madeBranch(repository, task, branch);
  assertOnBranch(repository, task, branch);
  return branch;
}

function baseIsSettled({ id }: Task): SpineError {
  return new SpineError("wrong-step", `The base of ${id} is chosen only as its branch is made.`, "Leave out --base.");
}

/** Without `mayChange` the repository is only read, and the branch is left for the next command that may. */
export function advanceFlow(workspace: Workspace, input: AdvanceInput, mayChange: boolean): StepReceipt {
  const summary = nonBlank(input.summary, "summary");
  let task = workspace.readTask(input.id);
  const beginsWork = requireStep(task).name === "investigation";
  const tree = treeOf(workspace, task);
  if (!beginsWork) task = onItsBranch(workspace, task, tree, mayChange);
  if (tree.isRepository) new Repository(workspace, tree).assertResolved();
  const next = nextStep(task, summary, () => codeDigest(workspace, tree));
  const flow = { ...task.flow, folder: workspace.shown(tree.top) };
  if (beginsWork && tree.isRepository) flow.branch = branchForWork(workspace, task, tree, input, mayChange);
  else if (input.base !== undefined) throw baseIsSettled(task);
  return workspace.writeTask(task.id, (now, { store, author, record }) => {
    assertUnmoved(task, now);
    record(...advanced(now, next, summary, flow, author));
    return receiptOf(workspace, store, now.id);
  });
}

export function returnFlow(
  workspace: Workspace,
  input: { id: string; to?: StepName | undefined; reason?: string | undefined },
): StepReceipt {
  return workspace.writeTask(input.id, (task, { store, record }) => {
    record(returned(task, input.to ?? "investigation", input.reason?.trim() || undefined));
    return receiptOf(workspace, store, task.id);
  });
}
