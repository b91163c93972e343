import { homedir } from "node:os";
import { join } from "node:path";
import type { Found } from "../adapter.ts";
import { displayPath, encodeProjectPath } from "../claude-home.ts";
import type { Note } from "../sessions/find.ts";
import type { SourceFiles } from "../source-files.ts";

/** Claude Code's own notes on this workspace and its clients. Their MEMORY.md is only an index of the others. */
export function findAutoMemory(files: SourceFiles, claudeHome: string, problems: Found["problems"]): Note[] {
  const moved = configuredFolder(files, claudeHome, problems);
  const folders = moved
    ? [{ client: null, folder: moved }]
    : files.scopes().map(({ client, prefix }) => ({
        client,
        folder: join(claudeHome, "projects", encodeProjectPath(files.absolute(prefix)), "memory"),
      }));
  return folders.flatMap(({ client, folder }) =>
    files
      .list(folder)
      .filter(({ name, isFolder }) => !isFolder && /\.md$/i.test(name) && name.toLowerCase() !== "memory.md")
      .map(({ name, path }) => ({ file: displayPath(files.root, path), name, client })),
  );
}

/** Like Claude Code, this ignores the shared `.claude/settings.json`: a cloned workspace may not point at any folder. */
function configuredFolder(files: SourceFiles, claudeHome: string, problems: Found["problems"]): string | undefined {
  for (const path of [".claude/settings.local.json", join(claudeHome, "settings.json")]) {
    const text = files.text(path);
    if (!text?.includes("autoMemoryDirectory")) continue;
    try {
      const folder: unknown = JSON.parse(text).autoMemoryDirectory;
      if (typeof folder === "string" && folder !== "") return files.absolute(folder.replace(/^~(?=[/\\])/, homedir));
    } catch {
      const message = "This is not valid JSON, so its autoMemoryDirectory was not followed. Repair it.";
      problems.push({ severity: "error", file: displayPath(files.root, files.absolute(path)), line: null, message });
    }
  }
  return undefined;
}
