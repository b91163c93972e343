import type { Sqlite } from "../../core/sqlite.ts";
import { DEFAULT_WAIT_MS } from "../../core/store/open.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { lockShelf, newDraft, shelfBusy, shelve } from "./shelf.ts";

/** Opening a store is synchronous and the online backup is not, so this copy is made with VACUUM INTO. */
export function snapshotBeforeUpgrade(workspace: Workspace): (db: Sqlite) => void {
  return (db) => {
    const release = lockShelf(workspace, DEFAULT_WAIT_MS);
    if (!release) throw shelfBusy();
    try {
      const draft = newDraft(workspace);
      db.prepare("VACUUM INTO ?").run(draft);
      shelve(workspace, draft, "before-upgrade");
    } finally {
      release();
    }
  };
}
