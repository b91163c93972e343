import { groupBy } from "../../core/collections.ts";
import type { SourceItem } from "../../core/item.ts";
import type { Found } from "../adapter.ts";
import { outlineOf } from "../markdown/outline.ts";
import { unlessRefused } from "../markdown/refusal.ts";
import type { SourceFiles } from "../source-files.ts";
import type { StatusWords } from "../status-words.ts";
import { skipCommentary } from "./commentary.ts";
import { applyPreamble, entriesByLabel, entriesNamedIn, skipRepeats } from "./cross-references.ts";
import { entriesOf } from "./entries.ts";
import type { Registry } from "./find.ts";
import { identify, type Named } from "./identity.ts";
import { itemOf, type Warn } from "./item.ts";

const MAX_WARNINGS = 20;
const INLINE_DEPENDENCY =
  /\b(?:depends on|blocked (?:by|on)|requires|waiting (?:on|for)|after)[:*_]* ([^.;()\n]{1,80})/i;

export function readRegistries(
  files: SourceFiles,
  registries: Registry[],
  statusWords: StatusWords,
  problems: Found["problems"],
): SourceItem[] {
  const read = registries.map((registry) => {
    const text = files.text(registry.file);
    if (text === undefined) return [];
    return unlessRefused(registry.file, problems, () => readRegistry(text, registry, statusWords, problems)) ?? [];
  });
  for (const ofClient of groupBy(read.flat(), ({ item }) => item.client).values()) identify(ofClient);
  for (const named of read) link(named);
  return read.flat().map(({ item }) => item);
}

function readRegistry(
  text: string,
  registry: Registry,
  statusWords: StatusWords,
  problems: Found["problems"],
): Named[] {
  const page = { outline: outlineOf(text), statusWords };
  const warned = new Set<string>();
  const warn: Warn = (line, message) => {
    if (warned.has(message) || warned.size === MAX_WARNINGS) return;
    warned.add(message);
    problems.push({ severity: "warning", file: registry.file, line, message });
  };
  const { unclosedFence, lines } = page.outline;
  if (unclosedFence) warn(unclosedFence, "This code fence is never closed, so no task below it was read. Close it.");
  const entries = entriesOf(page);
  if (entries.length === 0 && lines.filter((line) => /^[^\s#]/.test(line)).length > 3)
    warn(1, "No task was recognised in this file. Write each as a list item, a table row or a heading.");
  skipRepeats(entries);
  applyPreamble(entries, page);
  skipCommentary(entries);
  return entries.map((entry) => itemOf(entry, registry, page, warn));
}

/** Dependencies between the tasks of one file. */
function link(all: Named[]): void {
  const labels = entriesByLabel(all.map(({ entry }) => entry));
  if (labels.size === 0) return;
  const items = new Map(all.map(({ entry, item }) => [entry, item]));
  const linked = new Set<string>();
  const add = (blocked: SourceItem | undefined, blocker: SourceItem | undefined): void => {
    if (!blocked || !blocker || blocked === blocker || linked.has(blocked.key + blocker.key)) return;
    linked.add(blocked.key + blocker.key);
    blocked.links ??= [];
    blocked.links.push({ type: "blocked_by", key: blocker.key });
  };
  for (const { entry, item } of all) {
    if (item.skip) continue;
    for (const { name, text } of [{ name: "status", text: entry.headline.written }, ...entry.fields]) {
      const named =
        name === "dependsOn" || name === "blocks"
          ? text
          : name === "status" || name === "note"
            ? INLINE_DEPENDENCY.exec(text)?.[1]
            : undefined;
      for (const other of named ? entriesNamedIn(named, labels) : []) {
        if (name === "blocks") add(items.get(other), item);
        else add(item, items.get(other));
      }
    }
  }
}
