import { hash } from "node:crypto";
import { type Dirent, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { resolve } from "node:path";
import { groupBy } from "../core/collections.ts";
import { codeOf, messageOf } from "../core/errors.ts";
import type { Problem } from "../core/item.ts";
import { lineExcess, MAX_SOURCE_BYTES } from "./limits.ts";

export interface FolderEntry {
  name: string;
  /** The folder's path as it was asked for, plus the name. */
  path: string;
  isFolder: boolean;
}

/** The root, or one folder under `clients/`. */
export interface Scope {
  client: string | null;
  /** "" or "clients/<name>/". */
  prefix: string;
}

/** Each look at the disk, as [what was asked, path, digest of the answer]. */
export type Observation = [kind: "list" | "text", path: string, digest: string];

/** A list entry, table row or heading behind an escape sequence, whose escape is written ^ here. */
const COLOURED_ENTRY = /^ {0,9}(?:\^\[[\d;]{0,20}m){1,5} {0,9}(?:[-*+#|]|\d{1,9}[.)])/;
const utf8 = new TextDecoder("utf-8", { fatal: true });
const isAbsent = (error: unknown): boolean => ["ENOENT", "ENOTDIR"].includes(codeOf(error));

/**
 * An adapter's only view of the disk. Paths are relative to the root, or absolute.
 * What cannot be read is recorded in `problems`, so it never looks like an empty source.
 */
export class SourceFiles {
  readonly root: string;
  readonly problems: Omit<Problem, "surface">[] = [];
  readonly observations: Observation[] = [];
  /** Every path that was asked about, found or not. */
  readonly visited = new Set<string>();
  private readonly listings = new Map<string, FolderEntry[]>();
  private readonly lowerCaseNames = new Map<string, Map<string, FolderEntry[]>>();
  private readonly overlay: ReadonlyMap<string, Uint8Array>;

  /** `overlay` stands in for files on disk, so that an edit can be parsed back before it is saved. */
  constructor(root: string, overlay: ReadonlyMap<string, Uint8Array> = new Map()) {
    this.root = root;
    this.overlay = overlay;
  }

  absolute(path: string): string {
    this.visited.add(path);
    return resolve(this.root, path);
  }

  /** A folder's files and folders in name order, links followed. Empty if it is absent. "" is the root. */
  list(folder: string): FolderEntry[] {
    const path = folder.replace(/(?<=.)\/$/, "");
    let entries = this.listings.get(path);
    if (!entries) {
      entries = this.readFolder(path);
      this.listings.set(path, entries);
      this.observations.push(["list", path, digestOfListing(entries)]);
    }
    return entries;
  }

  /** The entry at a root-relative path, whatever the letter case of its parts. */
  find(path: string): FolderEntry | undefined {
    let found: FolderEntry | undefined;
    for (const part of path.split(/[\\/]/).filter((name) => name !== "" && name !== ".")) {
      const namesakes = this.namesIn(found?.path ?? "").get(part.toLowerCase());
      found = namesakes?.find(({ name }) => name === part) ?? namesakes?.[0];
      if (!found) return undefined;
    }
    return found;
  }

  /** A file's text with no byte-order mark and LF line ends. Undefined if it is absent or unreadable. */
  text(path: string): string | undefined {
    const bytes = this.readBytes(path);
    this.observations.push(["text", path, digestOfBytes(bytes)]);
    if (!bytes) return undefined;
    let text: string;
    try {
      if (bytes.includes(0)) throw new Error("binary");
      text = utf8.decode(bytes).replace(/\r\n?/g, "\n");
    } catch {
      return this.fail(path, "This is not UTF-8 text. Save it as UTF-8, or move it away if it is a binary file.");
    }
    const coloured = text.includes("\x1b")
      ? text.split("\n").findIndex((line) => COLOURED_ENTRY.test(line.replaceAll("\x1b", "^")))
      : -1;
    if (coloured >= 0) {
      const message = "A terminal's colour codes hide this line, and perhaps others, from being read. Remove them.";
      this.problems.push({ severity: "warning", file: path, line: coloured + 1, message });
    }
    const excess = /\.js(?:on)?$/i.test(path) ? undefined : lineExcess(text);
    return excess ? this.fail(path, excess.message, excess.line) : text;
  }

  /** Not observed: an adapter that calls this cannot have its reading cached. */
  stat(path: string): Stats | undefined {
    try {
      return statSync(this.absolute(path), { throwIfNoEntry: false });
    } catch (error) {
      return this.failUnlessAbsent(path, error);
    }
  }

  scopes(): Scope[] {
    const folder = this.find("clients");
    const clients = folder ? this.list(folder.path).filter(({ isFolder, name }) => isFolder && name[0] !== ".") : [];
    return [{ client: null, prefix: "" }, ...clients.map(({ name, path }) => ({ client: name, prefix: `${path}/` }))];
  }

  /** Whether the disk still gives the same answers. Contents are compared, never sizes or times. */
  stillSees(observations: Observation[]): boolean {
    return observations.every(
      ([kind, path, digest]) =>
        digest === (kind === "list" ? digestOfListing(this.readFolder(path)) : digestOfBytes(this.readBytes(path))),
    );
  }

  private namesIn(folder: string): Map<string, FolderEntry[]> {
    const names = this.lowerCaseNames.get(folder) ?? groupBy(this.list(folder), ({ name }) => name.toLowerCase());
    this.lowerCaseNames.set(folder, names);
    return names;
  }

  private readFolder(folder: string): FolderEntry[] {
    let dirents: Dirent[];
    try {
      dirents = readdirSync(this.absolute(folder), { withFileTypes: true });
    } catch (error) {
      return this.failUnlessAbsent(folder, error) ?? [];
    }
    const entries = dirents.map((dirent): FolderEntry => {
      const path = folder === "" ? dirent.name : `${folder}/${dirent.name}`;
      return {
        name: dirent.name,
        path,
        isFolder: dirent.isSymbolicLink() ? this.leadsToFolder(path) : dirent.isDirectory(),
      };
    });
    return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  private leadsToFolder(link: string): boolean {
    try {
      return statSync(this.absolute(link)).isDirectory();
    } catch (error) {
      // A loop is listed as a folder, so that it is reported by whoever opens it and by nobody else.
      return codeOf(error) === "ELOOP" && !/\.\w+$/.test(link.replace(/(^|\/)\./g, "$1"));
    }
  }

  private readBytes(path: string): Uint8Array | undefined {
    const edited = this.overlay.get(path);
    if (edited) return edited;
    const stats = this.stat(path);
    if (!stats) return undefined;
    if (!stats.isFile()) return this.fail(path, "This is not a regular file. Move it away or rename it.");
    if (stats.size > MAX_SOURCE_BYTES) return this.fail(path, "This file is over the limit of 64 MiB. Split it.");
    try {
      return readFileSync(this.absolute(path));
    } catch (error) {
      return this.failUnlessAbsent(path, error);
    }
  }

  private failUnlessAbsent(path: string, error: unknown): undefined {
    if (isAbsent(error)) return undefined;
    if (codeOf(error) === "ELOOP")
      return this.fail(path, "This symbolic link leads back to itself. Repair or remove it.");
    return this.fail(path, `This cannot be read (${codeOf(error) || messageOf(error)}). Check its permissions.`);
  }

  private fail(file: string, message: string, line: number | null = null): undefined {
    this.problems.push({ severity: "error", file, line, message });
    return undefined;
  }
}

export function digestOfBytes(bytes: Uint8Array | undefined): string {
  return bytes ? hash("sha1", bytes, "base64") : "";
}

function digestOfListing(entries: FolderEntry[]): string {
  const names = entries
    .filter(({ name }) => name !== ".spine")
    .map(({ name, isFolder }) => `${name}${isFolder ? "/" : "|"}`);
  return hash("sha1", names.join(""), "base64");
}
