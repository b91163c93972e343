import { posix } from "node:path";
import { displayPath } from "../claude-home.ts";
import { isObject, readJson, textIn } from "../json-file.ts";
import type { SourceFiles } from "../source-files.ts";
import { isSessionList, listId } from "./items.ts";
import { type Owner, ownSessions } from "./sessions.ts";

/** A folder of task files, or one todos file. */
export interface Source extends Owner {
  path: string;
  /** The list's name, or the session of a todos file. */
  list: string;
  agent?: string | undefined;
}

export interface Sources {
  lists: Source[];
  todos: Source[];
}

/** Leftover temporary files end in something else, or start with a dot. */
export const isJsonFile = (name: string): boolean => /^[^.].*(?<!\.tmp)\.json$/i.test(name);

export function todoSource(path: string): Source {
  const [list = "", agent] = posix
    .basename(path)
    .replace(/\.json$/i, "")
    .split("-agent-");
  return { path, list, agent, client: null };
}

const listSource = (path: string): Source => ({ path, list: posix.basename(path), client: null });

/** This workspace's lists in Claude Code's config folder, which holds every project's. */
export function findOwnSources(files: SourceFiles, claudeHome: string): Sources {
  const home = displayPath(files.root, claudeHome) || ".";
  const lists = files.list(`${home}/tasks`).flatMap(({ path, isFolder }) => (isFolder ? listSource(path) : []));
  const todos = files.list(`${home}/todos`).flatMap(({ path, name }) => (isJsonFile(name) ? todoSource(path) : []));
  if (lists.length + todos.length === 0) return { lists, todos };

  const sessionOf = new Map(todos.map(({ list }) => [list, listId(list)]));
  for (const { list } of lists)
    sessionOf.set(list, listId(isSessionList(list) ? list : (teamLead(files, home, list) ?? list)));
  const sessions = ownSessions(files, home, new Set(sessionOf.values()));
  const named = namedLists(files);
  const owned = (source: Source): Source[] => {
    const owner = named.get(source.list) ?? sessions.get(sessionOf.get(source.list) ?? "");
    return owner ? [{ ...source, ...owner }] : [];
  };
  return { lists: lists.flatMap(owned), todos: todos.flatMap(owned) };
}

/** Configured paths are all taken as this workspace's: todos files, list folders, or folders of either. */
export function findConfiguredSources(files: SourceFiles, paths: string[]): Sources {
  const sources: Sources = { lists: [], todos: [] };
  for (const path of new Set(paths.map((given) => displayPath(files.root, files.absolute(given))))) {
    if (files.stat(path)?.isFile()) sources.todos.push(todoSource(path));
    else sources.lists.push(listSource(path));
    for (const entry of files.list(path)) {
      if (entry.isFolder) sources.lists.push(listSource(entry.path));
      else if (isTodoFile(entry.name)) sources.todos.push(todoSource(entry.path));
    }
  }
  return sources;
}

export const isTodoFile = (name: string): boolean => isJsonFile(name) && name.includes("-agent-");

// Settings and team files are only hints about ownership, so a broken one is not this surface's problem.
function teamLead(files: SourceFiles, home: string, team: string): string | undefined {
  const config = readJson(files, `${home}/teams/${team}/config.json`, []);
  return (isObject(config) && textIn(config.leadSessionId)) || undefined;
}

/** The shared lists that the workspace's Claude Code settings name. */
function namedLists(files: SourceFiles): Map<string, Owner> {
  const named = new Map<string, Owner>();
  for (const { client, prefix } of files.scopes()) {
    for (const name of ["settings.json", "settings.local.json"]) {
      const settings = readJson(files, `${prefix}.claude/${name}`, []);
      const list = isObject(settings) && isObject(settings.env) ? textIn(settings.env.CLAUDE_CODE_TASK_LIST_ID) : "";
      if (list && !named.has(list)) named.set(list, { client });
    }
  }
  return named;
}
