import { displayPath } from "../claude-home.ts";
import type { SourceFiles } from "../source-files.ts";

/** Those of `paths` that exist, each once and relative to the root. Loads no database library. */
export function findDatabases(files: SourceFiles, paths: string[]): string[] {
  const relative = new Set(paths.map((path) => displayPath(files.root, files.absolute(path))));
  return [...relative].filter((path) => files.stat(path) !== undefined);
}
