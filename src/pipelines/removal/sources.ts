import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { Phrases } from "../../core/erasure/phrases.ts";
import { place, type Reading, type SourceItem } from "../../core/item.ts";
import { erasureTest } from "../../core/merge/erased.ts";
import type { Mark } from "../../core/task.ts";

/** A source's text. A database has none: its rows are among the items. */
function textOf(root: string, file: string): string {
  const path = resolve(root, file);
  const bytes = statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
  return bytes && !bytes.includes(0) ? bytes.toString() : "";
}

/** An item's first line as it is written, with the markup and tags that its title leaves out. */
export function sourceLineOf(root: string, { file, line }: SourceItem): string | undefined {
  return line === null ? undefined : textOf(root, file).split("\n")[line - 1];
}

/** Where the sources still hold erased text, as `file:line`, or the file alone for a database. */
export function sourcesHolding(root: string, readings: Reading[], marks: Mark[]): string[] {
  const [isErased, phrases] = [erasureTest({ marks: () => marks }), new Phrases(marks)];
  const places = new Set<string>();
  for (const { files, items } of readings) {
    for (const item of items)
      if (isErased(item) || (item.line === null && phrases.redact(item) !== item)) places.add(place(item));
    for (const file of files) {
      const text = textOf(root, file);
      for (const [start] of phrases.spansInDocument(text))
        places.add(place({ file, line: text.slice(0, start).split("\n").length }));
    }
  }
  return [...places].sort(new Intl.Collator("en", { numeric: true }).compare);
}
