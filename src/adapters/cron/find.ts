import { posix } from "node:path";
import { clientFolderOf } from "../../core/item.ts";
import type { ReadContext } from "../adapter.ts";
import { displayPath } from "../claude-home.ts";

/** Job files that the runtime loads together. */
export interface JobFolder {
  client: string | null;
  statusFolder: string;
  jobFiles: string[];
}

const isJobFile = (path: string): boolean => /\.md$/i.test(path);

export function findJobFolders({ files, settings }: ReadContext): JobFolder[] {
  const paths =
    settings.paths?.map((path) => displayPath(files.root, files.absolute(path))) ??
    files.scopes().flatMap(({ prefix }) => files.find(`${prefix}cron/jobs`)?.path ?? []);
  const folders = [...new Set(paths)].map((path): JobFolder => {
    const folder = isJobFile(path) ? posix.dirname(path) : path;
    const jobs = files.list(folder).filter((entry) => !entry.isFolder && isJobFile(entry.name));
    return {
      client: clientFolderOf(path),
      statusFolder: posix.join(folder, "../status"),
      jobFiles:
        folder === path
          ? jobs.map((job) => job.path)
          : jobs.some(({ name }) => name === posix.basename(path))
            ? [path]
            : [],
    };
  });
  return folders.filter(({ jobFiles }) => jobFiles.length > 0);
}

export function jobKey(client: string | null, slug: string): string {
  return client ? `${client}/${slug}` : slug;
}
