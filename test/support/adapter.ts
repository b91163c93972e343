import { join } from "node:path";
import { SourceFiles } from "../../src/adapters/source-files.ts";

/** Runs one adapter on a folder, as the import pipeline does. */
export async function readWith(adapter, root, overrides = {}) {
  const files = new SourceFiles(root);
  const found = await adapter({
    files,
    settings: {},
    claudeHome: join(root, ".claude-home"),
    boardPaths: [".command-centre/data.db"],
    historyCursor: () => undefined,
    ...overrides,
  });
  return { ...found, problems: [...files.problems, ...found.problems] };
}
