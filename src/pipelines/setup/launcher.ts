import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { SpineError } from "../../core/errors.ts";

/** How Claude Code starts this installation: as a line for a shell, and as a program with arguments. */
export interface Launcher {
  line: string;
  command: string;
  args: string[];
}

/** Matches a line that any installation's launcher made, and names its command. */
export const OWN_LINE = /^(?:spine|node (?:".*spine\.cjs"|'.*spine\.cjs')) (hook|statusline|flow guard)$/;

function isOnPath(script: string, searchPath: string): boolean {
  // npm puts node_modules/.bin on the PATH only for the length of one command.
  const folders = searchPath.split(delimiter).filter((folder) => folder && !folder.includes("node_modules"));
  const first = folders.map((folder) => join(folder, "spine")).find(existsSync);
  return first !== undefined && realpathSync(first) === script;
}

/** A path as sh, Git Bash and PowerShell all read it. */
function quoted(path: string): string {
  if (!/["$`\\“”„]/.test(path)) return `"${path}"`;
  if (!/['‘’‚‛]/.test(path)) return `'${path}'`;
  throw new SpineError("bad-path", `${path} cannot be quoted for every shell.`, "Install Spine in a plainer folder.");
}

/** Plain `spine` where that is this script, so that the settings suit a whole team. Otherwise its full path. */
export function launcherOf(script: string, searchPath: string, platform: string = process.platform): Launcher {
  // On Windows `spine` is a .cmd file, which only a shell can start, and Git Bash drops backslashes.
  if (platform !== "win32" && isOnPath(script, searchPath)) return { line: "spine", command: "spine", args: [] };
  const path = platform === "win32" ? script.replaceAll("\\", "/") : script;
  return { line: `node ${quoted(path)}`, command: "node", args: [path] };
}
