import type { SourceItem } from "../../core/item.ts";
import type { Adapter, Found, ReadContext } from "../adapter.ts";
import { displayPath } from "../claude-home.ts";
import { bodyOf, titleOf } from "../item-text.ts";
import { isObject, readJson, textIn } from "../json-file.ts";
import { findOwnSources, isJsonFile, todoSource } from "../native-tasks/find.ts";
import { isSessionList, nativeStatuses } from "../native-tasks/items.ts";
import { type Bridge, mirrorsOf, NativeLists, namesIn } from "../native-tasks/lists.ts";

export const read: Adapter = (context) => {
  const found: Found = { files: [], items: [], problems: [] };
  const { paths } = context.settings;
  const bridges = paths ? configuredBridges(context, paths, found) : usualBridges(context, found);
  const items = bridges.flatMap((bridge) => itemOf(bridge) ?? []);
  found.items = [...new Map(items.map((item) => [item.key, item])).values()];
  return found;
};

function usualBridges({ files, claudeHome }: ReadContext, found: Found): Bridge[] {
  const sources = findOwnSources(files, claudeHome);
  if (sources.todos.length === 0) return [];
  const { bridges } = new NativeLists(files, sources, nativeStatuses());
  found.files = bridges.map(({ source }) => source.path);
  return bridges;
}

function configuredBridges({ files, settings }: ReadContext, paths: string[], found: Found): Bridge[] {
  for (const given of paths) {
    const path = displayPath(files.root, files.absolute(given));
    if (files.stat(path)?.isFile()) found.files.push(path);
    else for (const entry of files.list(path)) if (isJsonFile(entry.name)) found.files.push(entry.path);
  }
  const claimOf = nativeStatuses(settings.statusWords);
  return found.files.flatMap((path) => {
    // A bridge is emptied when nothing is active.
    if (!files.text(path)?.trim()) return [];
    const entries = [readJson(files, path, found.problems)].flat().filter(isObject);
    const entry =
      entries.length === 1 ? entries[0] : entries.find(({ status }) => claimOf(textIn(status)) === "active");
    return entry ? { source: todoSource(path), entry } : [];
  });
}

function itemOf({ source, entry }: Bridge): SourceItem | undefined {
  const [name] = namesIn(entry);
  if (!name) return undefined;
  const session = textIn(entry.session_id ?? entry.sessionId) || (isSessionList(source.list) ? source.list : undefined);
  const mirrors = mirrorsOf(entry, session);
  const title = titleOf(name);
  return {
    surface: "statusline",
    file: source.path,
    line: 1,
    kind: "task",
    ref: null,
    key: mirrors[0] as string,
    title,
    body: bodyOf(title, name, ""),
    claim: "active",
    standing: "mention",
    client: source.client,
    workstream: source.client,
    mirrors,
  };
}
