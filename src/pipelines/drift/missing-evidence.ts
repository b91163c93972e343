import type { Finding } from "../../core/finding.ts";
import { evidenceFileIsGone } from "../workspace/evidence.ts";
import { readGit, resolveCommits } from "../workspace/git.ts";
import { followMovedFiles } from "./moved-evidence.ts";
import { itemsOf, locateItems, proofText, raise, standingTasks } from "./raise.ts";
import type { BriefTask, Survey } from "./survey.ts";

const proofOf = ({ evidence }: BriefTask): string => evidence as string;

function withLostFiles({ workspace, store }: Survey, tasks: BriefTask[]): BriefTask[] {
  const gone = tasks.filter((task) => evidenceFileIsGone(workspace, task));
  const moved = followMovedFiles(workspace, store, gone.map(proofOf));
  return gone.filter((task) => !moved.has(proofOf(task)));
}

function withLostCommits({ workspace: { root } }: Survey, tasks: BriefTask[]): BriefTask[] {
  const byCommit = tasks.filter(({ evidenceKind }) => evidenceKind === "commit");
  const found = resolveCommits(root, [...new Set(byCommit.map(proofOf))]);
  // No git, no repository or a shallow clone says nothing of a commit.
  const gone = found ? byCommit.filter((task) => !found.has(proofOf(task))) : [];
  return gone.length > 0 && readGit(root, ["rev-parse", "--is-shallow-repository"])?.trim() === "true" ? [] : gone;
}

export function* missingEvidence(survey: Survey): Generator<Finding> {
  const done = [...standingTasks(survey)].filter(({ status }) => status === "done");
  for (const task of [...withLostFiles(survey, done), ...withLostCommits(survey, done)]) {
    yield raise(survey, "missing-evidence", task, {
      locations: locateItems(itemsOf(survey, task.id)),
      message: `It was proved by ${proofText(task)}, which is gone.`,
    });
  }
}
