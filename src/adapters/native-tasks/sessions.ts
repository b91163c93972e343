import { closeSync, openSync, readSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { clientFolderOf } from "../../core/item.ts";
import { displayPath, encodeProjectPath } from "../claude-home.ts";
import type { SourceFiles } from "../source-files.ts";
import { listId } from "./items.ts";

const HEAD_BYTES = 256 * 1024;
// Claude Code cuts a longer folder name here and adds a hash.
const MAX_NAME = 200;

export interface Owner {
  client: string | null;
}

const encoded = (path: string): string => encodeProjectPath(path).slice(0, MAX_NAME).toLowerCase();

/** Which of the `wanted` list ids belong to sessions started in this workspace. `home` is the config folder. */
export function ownSessions(files: SourceFiles, home: string, wanted: Set<string>): Map<string, Owner> {
  const owners = new Map<string, Owner>();
  const roots = checkouts(files);
  for (const project of files.list(`${home}/projects`)) {
    const name = encoded(project.name);
    if (!project.isFolder || !roots.some((root) => name.startsWith(encoded(root)))) continue;
    for (const { name: transcript, path } of files.list(project.path)) {
      const id = listId(transcript.replace(/\.jsonl$/, ""));
      if (!transcript.endsWith(".jsonl") || !wanted.has(id)) continue;
      // /code/app-two and /code/app/two share a folder name, so the transcript's own record comes first.
      const started =
        startingFolder(files, path, name) ?? roots.map((root) => folderNamed(files, root, name)).find(Boolean);
      const inside = started ? roots.map((root) => displayPath(root, started)).find(isInside) : undefined;
      if (inside !== undefined)
        owners.set(id, { client: clientFolderOf(`${inside.replace(/^\.claude\/worktrees\/[^/]+\//, "")}/`) });
    }
  }
  return owners;
}

const isInside = (path: string): boolean => path !== ".." && !path.startsWith("../") && !isAbsolute(path);

/** The root, by both its names if it is behind a link, and its repository's other worktrees. */
function checkouts(files: SourceFiles): string[] {
  const worktrees = files.list(".git/worktrees").flatMap(({ path }) => {
    const gitFile = files.text(`${path}/gitdir`)?.trim();
    return gitFile ? dirname(resolve(files.absolute(path), gitFile)) : [];
  });
  return [...new Set([...worktrees, files.root, realpathSync(files.root)])];
}

/** The working folder that a transcript's first records give for its project. Transcripts are too long to read whole. */
function startingFolder(files: SourceFiles, transcript: string, projectName: string): string | undefined {
  if (!files.stat(transcript)?.isFile()) return undefined;
  const head = Buffer.allocUnsafe(HEAD_BYTES);
  let handle: number | undefined;
  try {
    handle = openSync(files.absolute(transcript), "r");
    const text = head.toString("utf8", 0, readSync(handle, head));
    const folders = Array.from(
      text.matchAll(/"cwd":\s?("(?:[^"\\]|\\.){1,4096}")/g),
      ([, json]) => JSON.parse(json ?? "") as string,
    );
    return folders.find((folder) => encoded(folder) === projectName);
  } catch {
    return undefined;
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}

/** The folder at or under `folder` that Claude Code would give this name. */
function folderNamed(files: SourceFiles, folder: string, projectName: string): string | undefined {
  if (encoded(folder) === projectName) return folder;
  if (!projectName.startsWith(`${encoded(folder)}-`)) return undefined;
  for (const { name, isFolder } of files.list(displayPath(files.root, folder))) {
    const found = isFolder && folderNamed(files, join(folder, name), projectName);
    if (found) return found;
  }
  return undefined;
}
