import { relative, sep } from "node:path";

/** A folder's name under Claude Code's `projects/`. It cannot be reversed, so encode and compare. */
export function encodeProjectPath(absolutePath: string): string {
  return absolutePath.replace(/[^a-zA-Z0-9]/g, "-");
}

/** A path as reports show it: relative to the root, with forward slashes. */
export function displayPath(root: string, absolutePath: string): string {
  return relative(root, absolutePath).replaceAll(sep, "/");
}
