import { isAbsolute } from "node:path";
import type { SourceItem } from "../../core/item.ts";
import type { Sqlite } from "../../core/sqlite.ts";
import { displayPath } from "../claude-home.ts";
import { type Cell, Table } from "../foreign-database/table.ts";

const MAX_PROOFS = 20;

/** Offers the files that a finished row's run changed as its proof. The evidence gate checks that they exist. */
export function addOutputs(db: Sqlite, root: string, items: SourceItem[]): void {
  const outputs = Table.find(db, "task_outputs");
  let finished: Map<Cell, SourceItem> | undefined;
  outputs?.scan(["taskId", "filePath", "relativePath"], (id, filePath, relativePath) => {
    finished ??= finishedById(items);
    const item = finished.get(id);
    if (!item) return;
    item.proof ??= [];
    if (item.proof.length >= MAX_PROOFS) return;
    const path = outputPath(root, item.client, filePath, relativePath);
    if (path && !item.proof.includes(path)) item.proof.push(path);
  });
}

function finishedById(items: SourceItem[]): Map<Cell, SourceItem> {
  const finished = items.filter(({ claim, skip, standing }) => claim === "done" && !skip && !standing);
  return new Map(finished.map((item) => [item.key, item]));
}

/** The absolute path is exact until the workspace moves. The relative one starts at the root or at the client. */
function outputPath(root: string, client: string | null, filePath: Cell, relativePath: Cell): string | undefined {
  if (filePath && isAbsolute(filePath)) {
    const path = displayPath(root, filePath);
    if (!path.startsWith("../") && !isAbsolute(path)) return path;
  }
  const path = (relativePath || filePath)?.replaceAll("\\", "/");
  const inClient = `clients/${client}/${path}`;
  return client && filePath?.replaceAll("\\", "/").endsWith(inClient) ? inClient : path;
}
