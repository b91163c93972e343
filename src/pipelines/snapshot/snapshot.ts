import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { SpineError } from "../../core/errors.ts";
import { contradicting } from "../../core/store/anchors.ts";
import { logFault } from "../../core/store/audit.ts";
import { copyDatabase } from "../../core/store/copy.ts";
import { DEFAULT_WAIT_MS } from "../../core/store/open.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { hasSnapshots, listSnapshots, lockShelf, newDraft, type Snapshot, shelfBusy, shelve } from "./shelf.ts";

const DEFAULT_KEEP_SNAPSHOTS = 20;

export function requireStore(workspace: Workspace): void {
  if (workspace.hasStore) return;
  const hint = hasSnapshots(workspace)
    ? "Run `spine restore` to bring it back from a snapshot."
    : "Run `spine import` or `spine create` first.";
  throw new SpineError("no-store", `There is no store at ${workspace.shown(workspace.storePath)}.`, hint);
}

/** Runs `work` as the only snapshot, restore or removal in the workspace. Open the store first: an upgrade locks too. */
export async function withShelf<Result>(workspace: Workspace, work: () => Promise<Result>): Promise<Result> {
  for (const deadline = Date.now() + DEFAULT_WAIT_MS; Date.now() < deadline; await pause(20)) {
    const release = lockShelf(workspace, 0);
    if (release) return work().finally(release);
  }
  throw shelfBusy();
}

/** Adds a snapshot to a shelf that is locked. */
export async function addSnapshot(workspace: Workspace, reason: string): Promise<Snapshot> {
  workspace.progress("Taking a snapshot");
  const draft = newDraft(workspace);
  await copyDatabase(workspace.reader().db, draft);
  return shelve(workspace, draft, reason);
}

/** Deletes the oldest snapshots, but none that may be the last good copy of a log that was altered, cut or rewritten. */
export function pruneSnapshots(workspace: Workspace): void {
  const surplus = listSnapshots(workspace).slice(workspace.config.keepSnapshots ?? DEFAULT_KEEP_SNAPSHOTS);
  if (surplus.length === 0) return;
  const spared = workspace.read((store) => (logFault(store) ? surplus : contradicting(store, surplus)));
  for (const snapshot of surplus) if (!spared.includes(snapshot)) rmSync(resolve(workspace.root, snapshot.file));
}

/** Copies the store, checks the copy, and applies retention. `reason` is a word or two for the name, never free text. */
export async function takeSnapshot(workspace: Workspace, reason: string): Promise<Snapshot> {
  requireStore(workspace);
  workspace.reader();
  return withShelf(workspace, async () => {
    const snapshot = await addSnapshot(workspace, reason);
    pruneSnapshots(workspace);
    return snapshot;
  });
}
