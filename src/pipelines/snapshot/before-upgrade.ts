import { join } from "node:path";
import type { Sqlite } from "../../core/sqlite.ts";
import type { Workspace } from "../workspace/workspace.ts";

export function snapshotBeforeUpgrade(workspace: Workspace): (db: Sqlite) => void {
  return (db) => {
    const path = join(workspace.dataFolder("snapshots"), `before-upgrade-${Date.now()}-${process.pid}.db`);
    db.prepare("VACUUM INTO ?").run(path);
  };
}
