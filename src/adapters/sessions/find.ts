import { clientFolderOf } from "../../core/item.ts";
import type { Found } from "../adapter.ts";
import type { SourceFiles } from "../source-files.ts";

export interface Note {
  file: string;
  name: string;
  client: string | null;
}

/**
 * The files at the usual places of every scope, or at the configured places instead.
 * A place is a file, or a folder whose files are taken if their names fit.
 */
export function findNotes(
  files: SourceFiles,
  configured: string[] | undefined,
  usual: string[],
  fittingName: RegExp,
): { notes: Note[]; problems: Found["problems"] } {
  const notes = new Map<string, Note>();
  const problems: Found["problems"] = [];
  for (const place of configured ?? files.scopes().flatMap(({ prefix }) => usual.map((path) => prefix + path))) {
    const found = files.find(place);
    if (!found) {
      const message = "Nothing is at this configured path. Correct it in .spine/config.json.";
      if (configured) problems.push({ severity: "warning", file: place, line: null, message });
      continue;
    }
    const client = clientFolderOf(`${found.path}${found.isFolder ? "/" : ""}`);
    const entries = found.isFolder ? files.list(found.path).filter(({ name }) => fittingName.test(name)) : [found];
    for (const { path, name, isFolder } of entries) if (!isFolder) notes.set(path, { file: path, name, client });
  }
  return { notes: [...notes.values()], problems };
}
