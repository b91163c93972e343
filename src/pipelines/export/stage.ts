import { createReadStream } from "node:fs";
import { Loader } from "../../core/store/load.ts";
import { openStore } from "../../core/store/open.ts";
import type { Store } from "../../core/store/store.ts";
import { newDraft } from "../snapshot/shelf.ts";
import type { Workspace } from "../workspace/workspace.ts";

const BATCH_LENGTH = 2 ** 22;

/** Builds the store that an export holds, as a draft on the locked shelf. */
export async function stageExport(workspace: Workspace, path: string): Promise<Store> {
  const staged = openStore(newDraft(workspace));
  const input = createReadStream(path, { encoding: "utf8", highWaterMark: BATCH_LENGTH });
  try {
    staged.skipSyncs();
    const loader = new Loader(staged, workspace.shown(path));
    // Not readline, which from Node 24 also ends a line at the separators that JSON leaves in a text.
    let unfinished = "";
    for await (const chunk of input) {
      const lines = (unfinished + chunk).split("\n");
      unfinished = lines.pop() ?? "";
      loader.add(lines);
    }
    if (unfinished !== "") loader.add([unfinished]);
    loader.finish();
    return staged;
  } catch (error) {
    staged.close();
    throw error;
  } finally {
    input.destroy();
  }
}
