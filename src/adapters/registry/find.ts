import { isAbsolute, posix, relative } from "node:path";
import { clientFolderOf } from "../../core/item.ts";
import type { Found } from "../adapter.ts";
import type { FolderEntry, SourceFiles } from "../source-files.ts";

export interface Registry {
  file: string;
  client: string | null;
}

const NAME = /^pending[-_ ]tasks(?:[-_ ]registry)?\.md$/i;
const FOLDERS = [
  "context",
  "context/memory",
  "memory",
  ".claude",
  ".claude/memory",
  ".claude/context",
  "docs",
  "notes",
  "tasks",
  "projects",
  ".planning",
];

/** The registries in the usual places of the root and of each client, or at the configured `paths`. */
export function findRegistries(
  files: SourceFiles,
  paths?: string[],
): { registries: Registry[]; problems: Found["problems"] } {
  const problems: Found["problems"] = [];
  const inFolder = (folder: string): string[] =>
    files
      .list(folder)
      .filter(({ name }) => NAME.test(name))
      .map(({ path }) => path);
  const usual = (prefix: string): string[] => [
    ...inFolder(prefix),
    ...FOLDERS.map((folder) => files.find(prefix + folder)).flatMap((entry) =>
      entry?.isFolder ? inFolder(entry.path) : [],
    ),
  ];
  const configured = (path: string): string[] => {
    const entry = entryAt(files, path);
    const found = entry?.isFolder ? inFolder(entry.path) : entry ? [entry.path] : [];
    const message =
      "The config names a registry here, but there is none. Correct the path, or remove it from the config.";
    if (found.length === 0) problems.push({ severity: "error", file: path, line: null, message });
    return found;
  };
  const found = paths ? paths.flatMap(configured) : files.scopes().flatMap(({ prefix }) => usual(prefix));
  const registries = [...new Set(found)].map((file) => ({ file, client: clientFolderOf(file) }));
  return { registries, problems };
}

function entryAt(files: SourceFiles, written: string): FolderEntry | undefined {
  const path = posix.normalize((isAbsolute(written) ? relative(files.root, written) : written).replaceAll("\\", "/"));
  if (path === "." || path === "./") return { name: "", path: "", isFolder: true };
  if (!path.startsWith("../") && !isAbsolute(path)) return files.find(path);
  return files.list(posix.dirname(path)).find(({ name }) => name === posix.basename(path));
}
