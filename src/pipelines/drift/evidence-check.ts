import { resolve } from "node:path";
import { groupBy } from "../../core/collections.ts";
import type { Store } from "../../core/store/store.ts";
import type { Task } from "../../core/task.ts";
import { evidenceFileIsGone } from "../workspace/evidence.ts";
import { readGit, resolveCommits } from "../workspace/git.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { followMovedFiles } from "./moved-evidence.ts";

export type Proved = Pick<Task, "id" | "evidence" | "evidenceKind" | "workspace">;
/** `unknown` is a commit that git cannot speak for. */
export type EvidenceCheck = { found: "present" | "missing" | "unknown" } | { found: "moved"; to: string };
type Checks = Map<string, EvidenceCheck>;

const proofOf = ({ evidence }: Proved): string => evidence as string;

function checkFiles(workspace: Workspace, store: Store, tasks: Proved[], checks: Checks): void {
  const gone = new Set(tasks.filter((task) => evidenceFileIsGone(workspace, task)));
  const moved = followMovedFiles(workspace, store, Array.from(gone, proofOf));
  for (const task of tasks) {
    const to = moved.get(proofOf(task));
    checks.set(task.id, to ? { found: "moved", to } : { found: gone.has(task) ? "missing" : "present" });
  }
}

/** Asks the repository of `folder`, and returns the tasks whose commit it does not have. */
function checkCommitsIn(folder: string, tasks: Proved[], checks: Checks): Proved[] {
  const found = resolveCommits(folder, [...new Set(tasks.map(proofOf))]);
  // No git or no repository says nothing of a commit.
  if (!found) return tasks;
  const absent = tasks.filter((task) => !found.has(proofOf(task)));
  // A shallow clone may have it beyond its depth, whatever another repository says.
  const isShallow = absent.length > 0 && readGit(folder, ["rev-parse", "--is-shallow-repository"])?.trim() === "true";
  for (const task of tasks) {
    if (found.has(proofOf(task))) checks.set(task.id, { found: "present" });
    else if (isShallow || !checks.has(task.id)) checks.set(task.id, { found: isShallow ? "unknown" : "missing" });
  }
  return absent;
}

function checkCommits({ root }: Workspace, tasks: Proved[], checks: Checks): void {
  const elsewhere = checkCommitsIn(root, tasks, checks).filter(({ workspace }) => workspace);
  for (const [folder, group] of groupBy(elsewhere, ({ workspace = "." }) => resolve(root, workspace)))
    checkCommitsIn(folder, group, checks);
  for (const { id } of tasks) if (!checks.has(id)) checks.set(id, { found: "unknown" });
}

/** Looks again for each file and commit that proved a task, by task id. Pass all at once: it searches once. */
export function checkEvidence(workspace: Workspace, store: Store, tasks: Proved[]): Checks {
  const byKind = groupBy(tasks, ({ evidenceKind }) => evidenceKind);
  const checks: Checks = new Map();
  checkFiles(workspace, store, byKind.get("file") ?? [], checks);
  checkCommits(workspace, byKind.get("commit") ?? [], checks);
  return checks;
}
