import { chmodSync, copyFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  blankFirstPage,
  copyDatabase,
  dataVersion,
  flushCopy,
  isWorkingDatabase,
  makeSelfContained,
  pageDamage,
} from "../../core/store/copy.ts";
import { damageOf } from "../../core/store/failures.ts";
import { schemaDamage } from "../../core/store/schema-check.ts";
import type { Store } from "../../core/store/store.ts";
import { staleConfirmation } from "../bulk-gate.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { fileTime, hasSnapshots, newDraft, shelfOf } from "./shelf.ts";

export const DAMAGED_PREFIX = "damaged_";

/** The store that a restore would replace. */
export type Present =
  | { state: "sound"; store: Store }
  /** SQLite opens it, but not all of it can be read. */
  | { state: "damaged"; store: Store }
  | { state: "unreadable" | "missing" };

export function presentOf(workspace: Workspace): Present {
  if (!workspace.hasStore) return { state: "missing" };
  let store: Store | undefined;
  try {
    store = workspace.reader();
    const isSound = !pageDamage(store.db) && !schemaDamage(store).some(({ table }) => table);
    return { state: isSound ? "sound" : "damaged", store };
  } catch (error) {
    const wasAStore = hasSnapshots(workspace) && !isWorkingDatabase(workspace.storePath);
    if (damageOf(error, wasAStore) === undefined) throw error;
    return store ? { state: "damaged", store } : { state: "unreadable" };
  }
}

/** Keeps a present that is not fit to be a snapshot on the locked shelf, and returns the file. */
async function keepDamaged(workspace: Workspace, present: Present): Promise<string | null> {
  if (present.state === "sound" || present.state === "missing") return null;
  const draft = newDraft(workspace);
  const kept = join(shelfOf(workspace), `${DAMAGED_PREFIX}${fileTime(workspace)}_${process.pid}.db`);
  if (present.state === "damaged") await copyDatabase(present.store.db, draft);
  else {
    copyFileSync(workspace.storePath, draft);
    chmodSync(draft, 0o600);
    if (existsSync(`${workspace.storePath}-wal`)) copyFileSync(`${workspace.storePath}-wal`, `${kept}-wal`);
  }
  renameSync(draft, kept);
  return workspace.shown(kept);
}

/** Something that changes whenever another process writes to a damaged store. */
function versionOf(present: Present): unknown {
  return present.state === "damaged" && dataVersion(present.store.db);
}

/**
 * Writes `staged` over the present as one transaction of the same file, which every process that has it open sees.
 * `onceLocked` runs when no one else can write. It must save a sound present, and may still change `staged`.
 * Returns the file in which a damaged present is kept.
 */
export async function overwrite(
  workspace: Workspace,
  present: Present,
  staged: Store,
  onceLocked?: () => void,
): Promise<string | null> {
  const { storePath } = workspace;
  const version = versionOf(present);
  const kept = await keepDamaged(workspace, present);
  makeSelfContained(staged.db);
  mkdirSync(dirname(storePath), { recursive: true, mode: 0o700 });
  // SQLite writes only to a file that it can open, and those who have this one open would not see a new one.
  if (present.state === "unreadable") writeFileSync(storePath, blankFirstPage(staged.db), { flag: "r+" });
  else if (present.state === "missing") writeFileSync(storePath, "", { flag: "a", mode: 0o600 });
  await copyDatabase(staged.db, storePath, () => {
    // No copy would hold these writes.
    if (versionOf(present) !== version || (present.state === "missing" && workspace.hasStore))
      throw staleConfirmation();
    onceLocked?.();
  });
  flushCopy(workspace.writer().db);
  return kept;
}
