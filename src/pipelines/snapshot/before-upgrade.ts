import type { Sqlite } from "../../core/sqlite.ts";
import { DEFAULT_WAIT_MS } from "../../core/store/open.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { lockShelf, shelfBusy, snapshotAtOnce } from "./shelf.ts";

export function snapshotBeforeUpgrade(workspace: Workspace): (db: Sqlite) => void {
  return (db) => {
    const release = lockShelf(workspace, DEFAULT_WAIT_MS);
    if (!release) throw shelfBusy();
    try {
      snapshotAtOnce(workspace, db, "before-upgrade");
    } finally {
      release();
    }
  };
}
