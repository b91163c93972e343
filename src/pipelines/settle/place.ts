import { resolve } from "node:path";
import { SpineError } from "../../core/errors.ts";
import { place, rowIdOf, type SourceItem } from "../../core/item.ts";
import type { Entry } from "../../core/merge/entry.ts";
import { firstNames } from "../../core/text.ts";
import type { Workspace } from "../workspace/workspace.ts";

const LISTED_PLACES = 8;

/** What to type for an item: `file:line`, or a database row's own id. */
export function itemAddress(item: SourceItem): string {
  return item.line === null ? rowIdOf(item) : place(item);
}

export function addressList(entries: Entry[]): string {
  return firstNames(
    entries.map(({ item }) => itemAddress(item)),
    LISTED_PLACES,
  );
}

/** The entry that a person means by `file:line`, a row's id, `file:id`, or a file or surface that has only one. */
export function entryAt(workspace: Workspace, entries: Entry[], typed: string): Entry | undefined {
  const text = typed.trim().replaceAll("\\", "/");
  const isInFile = (path: string): ((item: SourceItem) => boolean) => {
    const names = [workspace.root, workspace.cwd].map((from) => workspace.shown(resolve(from, path)).toLowerCase());
    return ({ file }) => names.includes(file.toLowerCase());
  };
  const colon = text.lastIndexOf(":");
  const [inFile, within] = [isInFile(text.slice(0, Math.max(colon, 0))), text.slice(colon + 1)];
  const readings: ((item: SourceItem) => boolean)[] = [
    (item) => inFile(item) && (String(item.line) === within || (item.line === null && itemAddress(item) === within)),
    (item) => inFile(item) && (item.statements ?? []).some(({ line }) => String(line) === within),
    (item) => item.ref === text || itemAddress(item) === text || item.surface === text.toLowerCase(),
    isInFile(text),
  ];
  for (const [rank, matches] of readings.entries()) {
    const found = entries.filter(({ item }) => matches(item));
    // Nothing tells apart the items of one line, so they are taken in turn.
    if (found.length === 1 || (found.length > 1 && rank === 0)) return found[0];
    if (found.length > 1)
      throw new SpineError("ambiguous", `${typed} means more than one item.`, `Name one of: ${addressList(found)}.`);
  }
  return undefined;
}
