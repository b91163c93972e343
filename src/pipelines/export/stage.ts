import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { Loader } from "../../core/store/load.ts";
import { openStore } from "../../core/store/open.ts";
import type { Store } from "../../core/store/store.ts";
import { newDraft } from "../snapshot/shelf.ts";
import type { Workspace } from "../workspace/workspace.ts";

const BATCH_LENGTH = 2 ** 22;

/** Builds the store that an export holds, as a draft on the locked shelf. */
export async function stageExport(workspace: Workspace, path: string): Promise<Store> {
  const staged = openStore(newDraft(workspace));
  const input = createReadStream(path);
  try {
    staged.skipSyncs();
    const loader = new Loader(staged, workspace.shown(path));
    let [batch, length]: [string[], number] = [[], 0];
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      batch.push(line);
      length += line.length + 1;
      if (length < BATCH_LENGTH) continue;
      loader.add(batch);
      [batch, length] = [[], 0];
    }
    loader.add(batch);
    loader.finish();
    return staged;
  } catch (error) {
    staged.close();
    throw error;
  } finally {
    input.destroy();
  }
}
