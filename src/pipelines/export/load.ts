import { resolve } from "node:path";
import { SpineError } from "../../core/errors.ts";
import { chainHead } from "../../core/store/append.ts";
import { readLedger } from "../removal/ledger.ts";
import { overwrite } from "../snapshot/present.ts";
import { type RestoreResult, restore } from "../snapshot/restore.ts";
import { hasSnapshots } from "../snapshot/shelf.ts";
import { withShelf } from "../snapshot/snapshot.ts";
import { isFile } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isExport } from "./file-start.ts";
import { stageExport } from "./stage.ts";

/** An export that became the workspace's first store. */
export interface Loaded {
  applied: true;
  from: string;
  events: number;
}

/** Whether the workspace ever had a store that a load could undo something of. */
function hasPast(workspace: Workspace): boolean {
  return workspace.hasStore || hasSnapshots(workspace) || readLedger(workspace).marks.length > 0;
}

/** Makes the store what an export holds: at once where there never was one, and otherwise as a restore. */
export async function loadExport(
  workspace: Workspace,
  file: string,
  confirm?: string,
): Promise<Loaded | RestoreResult> {
  const path = resolve(workspace.cwd, file);
  const hint = "Name a file that `spine export --out <file>` wrote.";
  if (!isFile(path)) throw new SpineError("not-found", `There is no file ${file}.`, hint);
  if (!isExport(path))
    throw new SpineError("bad-export", `${file}: line 1 is not the header of a JSONL export in UTF-8.`, hint);
  if (hasPast(workspace)) return restore(workspace, path, confirm);
  return withShelf(workspace, async () => {
    workspace.progress(`Checking ${file}`);
    const staged = await stageExport(workspace, path);
    try {
      await overwrite(workspace, { state: "missing" }, staged);
      return { applied: true, from: workspace.shown(path), events: chainHead(staged).eventId };
    } finally {
      staged.close();
    }
  });
}
