import { localDay } from "../../core/time.ts";
import { readGit } from "../workspace/git.ts";

const COMMITS_SEARCHED = 1000;

export interface Commit {
  hash: string;
  /** When it was written, in milliseconds. */
  at: number;
  /** The local day. */
  date: string;
  /** Its subject. */
  text: string;
  body: string;
}

/** The latest commits, newest first. Empty without git or a repository. */
export function recentCommits(root: string): Commit[] {
  const log = readGit(root, ["log", "-z", `--max-count=${COMMITS_SEARCHED}`, "--format=%H%n%at%n%s%n%b", "HEAD", "--"]);
  return (log?.split("\0") ?? []).filter(Boolean).map((record) => {
    const [hash = "", seconds, text = "", ...body] = record.split("\n");
    const at = Number(seconds) * 1000;
    return { hash, at, date: localDay(new Date(at)), text, body: body.join("\n") };
  });
}

/** The files that each commit changed: root-relative, or null for one outside the root. */
export function changedFiles(root: string, hashes: string[]): Map<string, (string | null)[]> {
  const files = new Map<string, (string | null)[]>(hashes.map((hash) => [hash, []]));
  if (hashes.length === 0) return files;
  const prefix = readGit(root, ["rev-parse", "--show-prefix"])?.replace(/\n$/, "") ?? "";
  const input = hashes.map((hash) => `${hash}\n`).join("");
  const output = readGit(root, ["diff-tree", "--stdin", "-r", "--root", "--name-only", "-z"], input) ?? "";
  let current: (string | null)[] | undefined;
  for (const field of output.split("\0").filter(Boolean)) {
    if (files.has(field)) current = files.get(field);
    else current?.push(field.startsWith(prefix) ? field.slice(prefix.length) : null);
  }
  return files;
}
