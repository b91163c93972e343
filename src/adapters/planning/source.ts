import { hash } from "node:crypto";
import { compact } from "../../core/collections.ts";
import type { SourceItem } from "../../core/item.ts";
import { normalise, shorten } from "../../core/text.ts";
import type { Found } from "../adapter.ts";
import { bodyOf } from "../item-text.ts";
import { type Outline, outlineOf } from "../markdown/outline.ts";
import { unlessRefused } from "../markdown/refusal.ts";
import type { FolderEntry, SourceFiles } from "../source-files.ts";
import type { StatusWords } from "../status-words.ts";
import { childOf, foldersIn, type PlanningFolder } from "./find.ts";

type Required = "file" | "line" | "kind" | "key" | "title" | "claim";
export type Draft = Pick<SourceItem, Required> & Partial<Omit<SourceItem, Required>>;

/** Stands for a text in a key, so that keys hold no free text that erasure would miss. */
export const digest = (text: string): string => hash("sha1", normalise(text), "base64url").slice(0, 12);

/** One planning folder while it is read: its files in, its items out. */
export class PlanningSource {
  readonly files: SourceFiles;
  readonly folder: PlanningFolder;
  readonly words: StatusWords;
  private readonly found: Found;
  private readonly keyUses = new Map<string, number>();

  constructor(files: SourceFiles, folder: PlanningFolder, words: StatusWords, found: Found) {
    this.files = files;
    this.folder = folder;
    this.words = words;
    this.found = found;
  }

  child(name: string): FolderEntry | undefined {
    return childOf(this.files, this.folder.path, name);
  }

  /** The folders in `name`/ and in its archives, such as `milestones/v1.0-phases/`. */
  workFolders(name: "phases" | "quick"): (FolderEntry & { archive?: string })[] {
    const archives = foldersIn(this.files, this.child("milestones")).flatMap((archive) => {
      const holder = archive.name.toLowerCase().includes(`-${name}`)
        ? archive
        : childOf(this.files, archive.path, name);
      return foldersIn(this.files, holder).map((folder) => ({ ...folder, archive: archive.name }));
    });
    return [...archives, ...foldersIn(this.files, this.child(name))];
  }

  text(file: string): string | undefined {
    this.found.files.push(file);
    return this.files.text(file)?.replaceAll("\u00a0", " ");
  }

  /** Undefined if the file cannot be read, which is then among the problems. */
  outline(file: string): Outline | undefined {
    const text = this.text(file);
    const outline = text === undefined ? undefined : this.guarded(file, () => outlineOf(text));
    if (outline?.unclosedFence)
      this.warn(
        file,
        outline.unclosedFence,
        "This code fence is never closed, so nothing below it was read. Close it.",
      );
    return outline;
  }

  guarded<T>(file: string, read: () => T): T | undefined {
    return unlessRefused(file, this.found.problems, read);
  }

  warn(file: string, line: number, message: string): void {
    this.found.problems.push({ severity: "warning", file, line, message });
  }

  /** A key or alias that belongs to this folder. */
  name(...parts: string[]): string {
    return `${this.folder.path}:${parts.join(":")}`;
  }

  add({ title: whole, body = "", ...draft }: Draft): SourceItem {
    const uses = (this.keyUses.get(draft.key) ?? 0) + 1;
    this.keyUses.set(draft.key, uses);
    const title = shorten(whole) || "(empty)";
    const { client, workstream } = this.folder;
    const key = uses === 1 ? draft.key : `${draft.key}#${uses}`;
    const base = {
      surface: "planning",
      line: null,
      ref: null,
      client,
      workstream,
      title,
      body: bodyOf(title, whole, body),
    };
    const item = { ...base, ...compact(draft), key } as SourceItem;
    this.found.items.push(item);
    return item;
  }
}
