import { SpineError } from "../../core/errors.ts";
import { openSqlite } from "../../core/sqlite.ts";
import { copyDatabase, sealCopy } from "../../core/store/copy.ts";
import { damageOf, explainStoreError, notAStore } from "../../core/store/failures.ts";
import { openStore, storeExists } from "../../core/store/open.ts";
import { Store } from "../../core/store/store.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { newDraft } from "./shelf.ts";

/** Runs `read` on a copy of a store, which it leaves as it is. */
export async function readingCopy<Result>(
  path: string,
  read: (copy: Store) => Result | Promise<Result>,
): Promise<Result> {
  if (!storeExists(path)) throw notAStore(path);
  const copy = new Store(openSqlite(path, { readonly: true }), path);
  try {
    return await read(copy);
  } finally {
    copy.close();
  }
}

export function badSnapshot(file: string, cause: string): SpineError {
  return new SpineError(
    "bad-snapshot",
    `${file} cannot be used: ${cause}.`,
    "Run `spine snapshots` and choose another.",
  );
}

/** Opens a checked and upgraded working copy of a snapshot, as a draft on the locked shelf. */
export async function stage(workspace: Workspace, path: string): Promise<Store> {
  const draft = newDraft(workspace);
  try {
    await readingCopy(path, ({ db }) => copyDatabase(db, draft));
    sealCopy(draft, path);
    return openStore(draft);
  } catch (error) {
    const cause = damageOf(error, true);
    throw cause === undefined ? explainStoreError(error, path) : badSnapshot(workspace.shown(path), cause);
  }
}
