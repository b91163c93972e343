import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

// A repository's own config must not get to run anything: no monitor, no signature check, no lazy fetch.
const INERT = ["core.fsmonitor=false", "protocol.allow=never", "log.showSignature=false"].flatMap((setting) => [
  "-c",
  setting,
]);

/** Starting git costs as much as the rest of a small report, so the folders are asked first. */
function isInRepository(root: string): boolean {
  for (let folder = root; !existsSync(join(folder, ".git")); folder = dirname(folder))
    if (folder === dirname(folder)) return false;
  return true;
}

/** The output of a git command that only reads, or undefined where there is no git or no repository. */
export function readGit(folder: string, args: string[], input = ""): string | undefined {
  if (!isInRepository(folder)) return undefined;
  const { status, stdout } = process
    .getBuiltinModule("node:child_process")
    .spawnSync("git", ["-C", folder, "--no-pager", ...INERT, ...args], {
      // Windows looks for the program in the current folder first, so that must not be the workspace.
      cwd: dirname(process.execPath),
      env: {
        ...process.env,
        GIT_NO_LAZY_FETCH: "1",
        GIT_ALLOW_PROTOCOL: "",
        GIT_OPTIONAL_LOCKS: "0",
        GIT_TERMINAL_PROMPT: "0",
      },
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 29,
      windowsHide: true,
    });
  return status === 0 ? stdout : undefined;
}

/** The full hashes of those `names` that are commits, in one call of git. Undefined where git cannot say. */
export function resolveCommits(folder: string, names: string[]): Map<string, string> | undefined {
  if (names.length === 0) return new Map();
  const answers = readGit(
    folder,
    ["cat-file", "--batch-check"],
    names.map((name) => `${name}^{commit}\n`).join(""),
  )?.split("\n");
  if (!answers) return undefined;
  const hashes = names.map((name, index) => [name, /^([0-9a-f]+) commit /.exec(answers[index] ?? "")?.[1]]);
  return new Map(hashes.filter((pair): pair is [string, string] => pair[1] !== undefined));
}
