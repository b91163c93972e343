import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { groupBy } from "../../core/collections.ts";
import { SpineError } from "../../core/errors.ts";
import { nonBlank } from "../../core/rules.ts";
import { claimsOf, heldTasks, type LiveClaim, liveClaims } from "../../core/store/session-queries.ts";
import type { Store } from "../../core/store/store.ts";
import type { Page } from "../../core/store/task-queries.ts";
import { isOpen } from "../../core/task.ts";
import { isInside, isOnOtherHost } from "../workspace/paths.ts";
import { locate } from "../workspace/root.ts";
import type { Transaction, Workspace } from "../workspace/workspace.ts";
import type { WorkerNames } from "./caller.ts";
import { actingSession } from "./lifecycle.ts";

/** A claim with those of other work on the same file, or on a folder above or below it. */
export type ClaimRow = LiveClaim & { collidesWith: LiveClaim[] };

/** One name for a file, however it is reached: through a link, in another letter case, or in a git worktree. */
export function claimPath(workspace: Workspace, written: string): string {
  const path = resolve(workspace.cwd, written.replaceAll("\\", "/"));
  if (isOnOtherHost(workspace.root, written, path)) return workspace.shown(path);
  let existing = path;
  while (!existsSync(existing) && dirname(existing) !== existing) existing = dirname(existing);
  const real = realpathSync.native(existing);
  const whole = join(real, relative(existing, path));
  const { root, checkout } = locate(statSync(real).isDirectory() ? real : dirname(real), undefined);
  const inRoot = join(root, relative(checkout, whole));
  return workspace.shown([inRoot, whole, path].find((name) => isInside(workspace.root, name)) ?? whole);
}

function foldersAbove(path: string): string[] {
  const folders = path === "." ? [] : ["."];
  for (let end = path.indexOf("/", 1); end > 0; end = path.indexOf("/", end + 1)) folders.push(path.slice(0, end));
  return folders;
}

function isOtherWork(a: LiveClaim, b: LiveClaim): boolean {
  return a.sessionId !== b.sessionId || (a.taskId !== b.taskId && a.taskId !== "" && b.taskId !== "");
}

function claimRows(store: Store): ClaimRow[] {
  const rows = liveClaims(store).map((claim) => ({ claim, collidesWith: [] as LiveClaim[] }));
  const byPath = groupBy(rows, ({ claim }) => claim.path);
  for (const { claim, collidesWith } of rows) {
    for (const path of [claim.path, ...foldersAbove(claim.path)]) {
      for (const other of byPath.get(path) ?? []) {
        if (!isOtherWork(claim, other.claim)) continue;
        collidesWith.push(other.claim);
        if (path !== claim.path) other.collidesWith.push(claim);
      }
    }
  }
  return rows.map(({ claim, collidesWith }) => ({ ...claim, collidesWith }));
}

/** The claims of other sessions that collide with this one's, each with the path of this one's that it meets. */
export function rivalClaims(store: Store, sessionId: string): (LiveClaim & { meets: string })[] {
  const rivals = claimRows(store)
    .filter((row) => row.sessionId === sessionId)
    .flatMap(({ path, collidesWith }) => collidesWith.map((other) => ({ ...other, meets: path })))
    .filter((other) => other.sessionId !== sessionId);
  return [...new Map(rivals.map((rival) => [`${rival.sessionId} ${rival.path}`, rival])).values()];
}

/** Claims `paths` for a task, or "" for none. A claim that the session made before it had the task gives way. */
export function recordClaims(
  { author, record }: Transaction,
  sessionId: string,
  taskId: string,
  paths: string[],
): void {
  const put = { claims: paths.map((path) => ({ path, taskId, claimedAt: author.ts })) };
  const drop = { claims: paths.map((path) => ({ path, taskId: "" })) };
  record({ type: "claimed", sessionId, change: taskId ? { put, drop } : { put } });
}

/** Drops a session's claims on `paths`, or all of them, for one task or for any. Returns the paths. */
export function dropClaims(
  { store, record }: Transaction,
  sessionId: string,
  taskId?: string,
  paths: string[] = [],
): string[] {
  const named = new Set(paths);
  const claims = claimsOf(store, sessionId)
    .filter((claim) => (taskId ?? claim.taskId) === claim.taskId && (named.size === 0 || named.has(claim.path)))
    .map((claim) => ({ path: claim.path, taskId: claim.taskId }));
  if (claims.length > 0) record({ type: "unclaimed", sessionId, change: { drop: { claims } } });
  return [...new Set(claims.map(({ path }) => path))];
}

export interface ClaimInput extends WorkerNames {
  paths?: string[] | undefined;
  task?: string | undefined;
  release?: boolean | undefined;
}

export interface ClaimReceipt {
  session: string;
  task: string | null;
  claimed: string[];
  released: string[];
  /** The claims of other work that these meet. */
  collisions: LiveClaim[];
}

export function claimFiles(workspace: Workspace, input: ClaimInput): ClaimReceipt {
  const paths = new Set(input.paths?.map((path) => claimPath(workspace, nonBlank(path, "path"))));
  if (paths.size === 0 && !input.release) {
    throw new SpineError("missing-input", 'claim needs "paths".', "Name the files or folders that you will edit.");
  }
  if (input.task && !workspace.hasStore) workspace.reader().task(input.task);
  return workspace.write((transaction) => {
    const { store } = transaction;
    const named = input.task ? store.task(input.task) : undefined;
    const { id: session } = actingSession(workspace, transaction, input);
    if (input.release) {
      const released = dropClaims(transaction, session, named?.id, [...paths]);
      return { session, task: named?.id ?? null, claimed: [], released, collisions: [] };
    }
    if (named && !isOpen(named.status)) {
      throw new SpineError("not-open", `${named.id} is ${named.status}.`, "Claim files for a task that is open.");
    }
    const taskId = (named ?? heldTasks(store, session)[0])?.id ?? "";
    recordClaims(transaction, session, taskId, [...paths]);
    const collisions = claimRows(store)
      .filter((row) => row.sessionId === session && row.taskId === taskId && paths.has(row.path))
      .flatMap(({ collidesWith }) => collidesWith);
    return { session, task: taskId || null, claimed: [...paths], released: [], collisions: [...new Set(collisions)] };
  });
}

export function listClaims(
  workspace: Workspace,
  { collisions, limit = Infinity, offset = 0 }: Page & { collisions?: boolean | undefined },
): { claims: ClaimRow[]; total: number } {
  const rows = workspace.read(claimRows).filter(({ collidesWith }) => !collisions || collidesWith.length > 0);
  return { claims: rows.slice(offset, offset + limit), total: rows.length };
}
