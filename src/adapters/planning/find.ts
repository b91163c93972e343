import { isAbsolute, relative } from "node:path";
import { clientFolderOf } from "../../core/item.ts";
import type { FolderEntry, SourceFiles } from "../source-files.ts";

/** A `.planning` folder, or one workstream inside it. */
export interface PlanningFolder {
  path: string;
  client: string | null;
  workstream: string | null;
}

/** The entry of a folder with this name, given in lower case, whatever its own case. */
export function childOf(files: SourceFiles, folder: string, name: string): FolderEntry | undefined {
  return files.list(folder).find((entry) => entry.name.toLowerCase() === name);
}

export function foldersIn(files: SourceFiles, folder: FolderEntry | undefined): FolderEntry[] {
  return folder?.isFolder ? files.list(folder.path).filter(({ isFolder, name }) => isFolder && name[0] !== ".") : [];
}

export function findPlanningFolders(files: SourceFiles, paths: string[] | undefined): PlanningFolder[] {
  const found = paths ? paths.flatMap((path) => configuredFolder(files, path) ?? []) : usualFolders(files);
  const withStreams = found.flatMap((folder) => [
    folder,
    ...foldersIn(files, childOf(files, folder.path, "workstreams")).map(({ name, path }) => ({
      path,
      client: folder.client,
      workstream: folder.workstream ? `${folder.workstream}/${name}` : name,
    })),
  ]);
  return [...new Map(withStreams.map((folder) => [folder.path, folder])).values()];
}

function usualFolders(files: SourceFiles): PlanningFolder[] {
  return files.scopes().flatMap(({ client, prefix }) => {
    const projects = ["projects", "projects/briefs"].flatMap((path) => foldersIn(files, files.find(prefix + path)));
    return [{ path: prefix, name: null }, ...projects].flatMap(({ path, name }) => {
      const folder = childOf(files, path, ".planning");
      return folder?.isFolder ? [{ path: folder.path, client, workstream: name }] : [];
    });
  });
}

/** A configured path may name the planning folder, the project that holds it, or its ROADMAP.md or STATE.md. */
export function configuredFolder(files: SourceFiles, written: string): PlanningFolder | undefined {
  const named = (isAbsolute(written) ? relative(files.root, written) : written)
    .replaceAll("\\", "/")
    .replace(/(?:^|\/)(?:(?:roadmap|state)\.md)?$/i, "");
  const isOutside = named.startsWith("..") && files.list(named).length > 0;
  const folder = isOutside ? named : /^\.?$/.test(named) ? "" : files.find(named)?.path;
  if (folder === undefined) return undefined;
  const path = childOf(files, folder, ".planning")?.path ?? folder;
  const client = clientFolderOf(path);
  return { path, client, workstream: /(?:^|\/)projects\/(?:briefs\/)?([^/]+)\//i.exec(path)?.[1] ?? null };
}
