import { hash } from "node:crypto";
import { existsSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SpineError } from "../../core/errors.ts";
import type { Sqlite } from "../../core/sqlite.ts";
import { type Anchor, anchorOf } from "../../core/store/anchors.ts";
import { copyDatabaseAtOnce, sealCopy } from "../../core/store/copy.ts";
import { tryLock } from "../../core/store/lock.ts";
import { pathIn } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Snapshot {
  /** Counts up from 1, whatever the clock does. */
  number: number;
  at: string;
  reason: string;
  /** Relative to the root. */
  file: string;
  bytes: number;
  anchor: Anchor;
}

export const LOCK_FILE = "safekeeping.lock";
const DRAFT_PREFIX = "unfinished-";

// The name is the whole record: it appears with the file in one rename, and outlives a removal's rewrite of the file.
const NAME = /^(\d+)_(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d)Z_([a-z0-9-]+)_(\d+)-([0-9a-f]{16})\.db$/;

/** Tells this store's files from those of the workspace's other stores. Empty for the default store. */
export function storeSuffix(workspace: Workspace): string {
  const path = pathIn(workspace.spineDir, workspace.storePath);
  return path === "tasks.db" ? "" : `-${hash("sha256", path).slice(0, 10)}`;
}

const shelfName = (workspace: Workspace): string => `snapshots${storeSuffix(workspace)}`;

/** The folder of this store's snapshots, which may not exist. */
export function shelfOf(workspace: Workspace): string {
  return join(workspace.spineDir, shelfName(workspace));
}

/** This store's snapshots, newest first. */
export function listSnapshots(workspace: Workspace): Snapshot[] {
  const shelf = shelfOf(workspace);
  const snapshots = (existsSync(shelf) ? readdirSync(shelf) : []).flatMap((name): Snapshot[] => {
    const [, number, time = "", reason = "", eventId, hash = ""] = NAME.exec(name) ?? [];
    const stats = number && statSync(join(shelf, name), { throwIfNoEntry: false });
    if (!stats) return [];
    const at = `${time.slice(0, 11)}${time.slice(11).replaceAll("-", ":")}.000Z`;
    const file = workspace.shown(join(shelf, name));
    return [
      { number: Number(number), at, reason, file, bytes: stats.size, anchor: { eventId: Number(eventId), hash } },
    ];
  });
  return snapshots.sort((a, b) => b.number - a.number);
}

export function hasSnapshots(workspace: Workspace): boolean {
  return listSnapshots(workspace).length > 0;
}

/** Gives one process at a time the shelf. Returns the release, or undefined if it is still taken after `waitMs`. */
export function lockShelf(workspace: Workspace, waitMs: number): (() => void) | undefined {
  const release = tryLock(join(workspace.dataFolder(), LOCK_FILE), waitMs);
  if (!release) return undefined;
  const discardDrafts = (): void => {
    const shelf = workspace.dataFolder(shelfName(workspace));
    for (const name of readdirSync(shelf)) if (name.startsWith(DRAFT_PREFIX)) rmSync(join(shelf, name));
  };
  const finish = (): void => {
    try {
      discardDrafts();
    } finally {
      release();
    }
  };
  try {
    discardDrafts();
  } catch (error) {
    release();
    throw error;
  }
  return finish;
}

export function shelfBusy(): SpineError {
  const message = "Another process has been taking a snapshot, restoring or removing for minutes.";
  return new SpineError("store-busy", message, "Let it finish or stop it, then try again.");
}

let drafts = 0;

/** A new, empty, private file on the locked shelf. It is deleted with the lock's release, or by the next holder. */
export function newDraft(workspace: Workspace): string {
  const path = join(shelfOf(workspace), `${DRAFT_PREFIX}${++drafts}`);
  writeFileSync(path, "", { mode: 0o600 });
  return path;
}

export function fileTime(workspace: Workspace): string {
  return `${workspace.now().toISOString().slice(0, 19).replaceAll(":", "-")}Z`;
}

/** Checks a finished copy of the store, and names it as the newest snapshot. */
export function shelve(workspace: Workspace, draft: string, reason: string): Snapshot {
  const { eventId, hash } = anchorOf(sealCopy(draft, workspace.storePath));
  const number = String((listSnapshots(workspace)[0]?.number ?? 0) + 1).padStart(4, "0");
  const label =
    reason
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-")
      .slice(0, 40) || "manual";
  renameSync(draft, join(shelfOf(workspace), `${number}_${fileTime(workspace)}_${label}_${eventId}-${hash}.db`));
  return listSnapshots(workspace)[0] as Snapshot;
}

/** Adds a snapshot to the locked shelf where the online backup, which is asynchronous, cannot be awaited. */
export function snapshotAtOnce(workspace: Workspace, db: Sqlite, reason: string): Snapshot {
  const draft = newDraft(workspace);
  copyDatabaseAtOnce(db, draft);
  return shelve(workspace, draft, reason);
}
