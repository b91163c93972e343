import { dirname, join, relative, resolve } from "node:path";
import { SpineError } from "../../core/errors.ts";
import { commitNameIn, EVIDENCE_HINT, type Evidence, judgeEvidence } from "../../core/evidence.ts";
import type { SourceItem } from "../../core/item.ts";
import type { Task } from "../../core/task.ts";
import { resolveCommits } from "./git.ts";
import { isFile, isInside, isOnOtherHost } from "./paths.ts";
import type { Workspace } from "./workspace.ts";

function findFile(workspace: Workspace, written: string, folders: string[]): string | undefined {
  if (isOnOtherHost(workspace.root, written)) return undefined;
  const path = folders.map((folder) => resolve(folder, written.replaceAll("\\", "/"))).find(isFile);
  if (!path) return undefined;
  // A worktree is removed once its work is merged, so its file goes by the name it will have in the root.
  const inWorktree = workspace.checkout !== workspace.root && isInside(workspace.checkout, path);
  return workspace.shown(inWorktree ? join(workspace.root, relative(workspace.checkout, path)) : path);
}

/** The evidence that a person offers, or a refusal that says why it is none. */
export function requireEvidence(workspace: Workspace, offered: string): Evidence {
  const { root, checkout, cwd } = workspace;
  const verdict = judgeEvidence(offered, {
    file: (path) => findFile(workspace, path, isInside(checkout, cwd) ? [cwd, checkout, root] : [checkout, root, cwd]),
    commit: (name) => resolveCommits(checkout, [name])?.get(name),
  });
  if ("refusal" in verdict) throw new SpineError("bad-evidence", verdict.refusal, EVIDENCE_HINT);
  return verdict;
}

/** For each item, the first of its proofs that passes the gate. */
export function harvestEvidence(
  workspace: Workspace,
  items: Pick<SourceItem, "proof" | "client" | "file">[],
): (Evidence | undefined)[] {
  const { root } = workspace;
  let commits: Map<string, string> | undefined;
  const commit = (name: string): string | undefined => {
    const names = () => items.flatMap(({ proof = [] }) => proof.flatMap((text) => commitNameIn(text.trim()) ?? []));
    commits ??= resolveCommits(root, [...new Set(names())]) ?? new Map();
    return name === "HEAD" ? undefined : commits.get(name);
  };
  return items.map(({ proof = [], client, file }) => {
    const folders = [...(client ? [join(root, "clients", client)] : []), root, dirname(resolve(root, file))];
    for (const text of proof) {
      const verdict = judgeEvidence(text, { file: (path) => findFile(workspace, path, folders), commit });
      if (!("refusal" in verdict)) return verdict;
    }
    return undefined;
  });
}

export function evidenceFileIsGone(
  workspace: Workspace,
  { evidence, evidenceKind }: Pick<Task, "evidence" | "evidenceKind">,
): boolean {
  return (
    evidenceKind === "file" &&
    ![workspace.root, workspace.checkout].some((folder) => isFile(resolve(folder, evidence ?? "")))
  );
}
