import type { SourceItem } from "../../core/item.ts";
import type { Found } from "../adapter.ts";
import { isObject, type JsonObject, readJson, textIn } from "../json-file.ts";
import type { SourceFiles } from "../source-files.ts";
import { type ClaimOf, unknownStatus } from "../stored-status.ts";
import { isJsonFile, isTodoFile, type Source, type Sources } from "./find.ts";
import { handleOf, listId, type Origin, taskItem, todoItems } from "./items.ts";

/** A todos file that only repeats the active task for the statusline. */
export interface Bridge {
  source: Source;
  entry: JsonObject;
}

/** Reads task lists and then todos files, setting aside those that are bridges. */
export class NativeLists {
  readonly found: Found = { files: [], items: [], problems: [] };
  readonly bridges: Bridge[] = [];
  private readonly files: SourceFiles;
  private readonly claimOf: ClaimOf;
  private readonly listsWithRemovals = new Set<string>();

  constructor(files: SourceFiles, { lists, todos }: Sources, claimOf: ClaimOf) {
    this.files = files;
    this.claimOf = claimOf;
    for (const list of lists) this.readList(list);
    const handles = new Set(this.found.items.flatMap((item) => item.handles ?? []));
    for (const source of todos) this.readTodos(source, handles);
    this.found.items = [...new Map(this.found.items.map((item) => [item.key, item])).values()];
  }

  private readList(source: Source): void {
    const entries = this.files.list(source.path);
    const taskFiles = entries.filter(({ name, isFolder }) => !isFolder && isJsonFile(name) && !isTodoFile(name));
    if (entries.some(({ name }) => name === ".highwatermark")) this.listsWithRemovals.add(listId(source.list));
    const byId = new Map<string, { task: JsonObject; item: SourceItem }>();
    for (const { path, name } of taskFiles.sort((a, b) => a.name.length - b.name.length)) {
      this.found.files.push(path);
      const task = readJson(this.files, path, this.found.problems);
      if (task === undefined || !this.isEntry(task, "subject", path)) continue;
      const id = textIn(task.id) || name.slice(0, -".json".length);
      const item = taskItem({ ...task, id }, this.originOf(source, path));
      this.found.items.push(item);
      byId.set(id, { task, item });
    }
    const itemsOf = (ids: unknown): SourceItem[] =>
      Array.isArray(ids) ? ids.flatMap((id) => byId.get(textIn(id))?.item ?? []) : [];
    const blockers = new Map([...byId.values()].map(({ task, item }) => [item, new Set(itemsOf(task.blockedBy))]));
    for (const { task, item } of byId.values())
      for (const other of itemsOf(task.blocks)) blockers.get(other)?.add(item);
    for (const [item, others] of blockers) {
      if (others.size > 0) item.links = Array.from(others, ({ key }) => ({ type: "blocked_by", key }));
    }
  }

  private readTodos(source: Source, taskHandles: Set<string>): void {
    const value = readJson(this.files, source.path, this.found.problems);
    const entries: unknown[] = value === undefined ? [] : Array.isArray(value) ? value : [value];
    const [only] = entries;
    if (entries.length === 1 && isObject(only)) {
      // A bridge outlives the task that it mirrored, since a list is wiped when its last task ends.
      const isBridge =
        mirrorsOf(only, source.list).some((handle) => taskHandles.has(handle)) ||
        this.listsWithRemovals.has(listId(source.list)) ||
        source.agent?.includes("bridge");
      if (isBridge) return void this.bridges.push({ source, entry: only });
    }
    this.found.files.push(source.path);
    const todos = entries.filter((entry) => this.isEntry(entry, "content", source.path));
    for (const item of todoItems(todos, this.originOf(source, source.path))) this.found.items.push(item);
  }

  private isEntry(entry: unknown, textKey: string, file: string): entry is JsonObject {
    const warn = (message: string): void =>
      void this.found.problems.push({ severity: "warning", file, line: null, message });
    if (!isObject(entry) || !textIn(entry[textKey]).trim()) {
      warn(`An entry has no "${textKey}" and was not read. Repair or remove it.`);
      return false;
    }
    const status = textIn(entry.status);
    if (!this.claimOf(status)) warn(`In this file, ${unknownStatus(status)}`);
    return true;
  }

  private originOf({ list, agent, client }: Source, file: string): Origin {
    return { list, agent, client, file, seenAt: this.files.stat(file)?.mtime ?? new Date(0), claimOf: this.claimOf };
  }
}

/** The texts by which a bridge entry may name its task, best first. */
export function namesIn(entry: JsonObject): string[] {
  return [entry.subject, entry.content, entry.activeForm].map(textIn).filter((text) => text.trim());
}

/** The handles of the native task that a bridge entry repeats. */
export function mirrorsOf(entry: JsonObject, session: string | undefined): string[] {
  const scopes = session ? [session, "named"] : ["any"];
  return scopes.flatMap((scope) => namesIn(entry).map((name) => handleOf(scope, name)));
}
