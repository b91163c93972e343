import { createHash } from "node:crypto";
import { SpineError } from "../core/errors.ts";
import type { Draft } from "../core/events.ts";
import type { Author } from "../core/store/append.ts";
import { appendRun } from "../core/store/runs.ts";
import type { Store } from "../core/store/store.ts";
import type { Task } from "../core/task.ts";
import { takeSnapshot } from "./snapshot/snapshot.ts";
import type { Workspace } from "./workspace/workspace.ts";

/** A task as it is now, and in a few words what would happen to it. */
export type Affected = Pick<Task, "id" | "title" | "status"> & { change?: string };

export interface BulkPlan {
  tasks: Affected[];
  drafts: Draft[];
  /** Matching tasks that it passes over, and why. */
  left?: { task: string; why: string }[];
}

export interface GateResult extends Required<Omit<BulkPlan, "drafts">> {
  applied: boolean;
  /** The token that applies this preview. Null once applied, and when there is nothing to do. */
  confirm: string | null;
  run: string | null;
  /** The file of the snapshot taken first. */
  snapshot: string | null;
}

/** A token for exactly these facts. Any `moment` in them is left out, as is an expiry: both move with the clock. */
export function tokenOf(kind: string, facts: Iterable<unknown>, moment?: string): string {
  const digest = createHash("sha256").update(kind);
  for (const fact of facts) {
    const text = JSON.stringify(fact);
    digest.update(`\n${moment ? text.replaceAll(moment, "").replace(/"expiresAt":"[^"]*"/, "") : text}`);
  }
  return digest.digest("hex").slice(0, 10);
}

export function staleConfirmation(): SpineError {
  return new SpineError(
    "stale-confirmation",
    "That confirmation is not for what this would do now. Nothing was changed.",
    "Run the command without --confirm to see the preview and its token.",
  );
}

export function assertConfirms(given: string, token: string | null): void {
  if (given.trim().toLowerCase() !== token) throw staleConfirmation();
}

/**
 * The one gate for bulk and destructive changes. Without `confirm` it previews. With the preview's token it takes a
 * snapshot and appends one run of `kind`, which `undo` takes back.
 * `plan` is called inside a transaction, more than once: it must not write, draw random ids, or use a time but `author.ts`.
 */
export async function gated(
  workspace: Workspace,
  kind: string,
  confirm: string | undefined,
  plan: (store: Store, author: Author) => BulkPlan,
): Promise<GateResult> {
  const planned = (store: Store, author: Author): Required<BulkPlan> & { token: string | null } => {
    const { tasks, drafts, left = [] } = plan(store, author);
    const token = drafts.length > 0 ? tokenOf(kind, [tasks, drafts].flat(), author.ts) : null;
    return { tasks, drafts, left, token };
  };
  const { tasks, left, token } = workspace.read((store) => planned(store, workspace.author()));
  if (confirm === undefined) return { applied: false, confirm: token, run: null, snapshot: null, tasks, left };
  assertConfirms(confirm, token);
  const snapshot = workspace.hasStore ? (await takeSnapshot(workspace, `before-${kind}`)).file : null;
  return workspace.write(({ store, author }) => {
    const now = planned(store, author);
    assertConfirms(confirm, now.token);
    const run = appendRun(store, author, kind, { tasks: now.tasks.length }, now.drafts);
    return { applied: true, confirm: null, run, snapshot, tasks: now.tasks, left: now.left };
  });
}
