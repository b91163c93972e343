/** Claude Code's task objects as items. Hooks build the same items from their payloads, so this loads no library. */
import { hash } from "node:crypto";
import type { Claim, SourceItem } from "../../core/item.ts";
import { normalise } from "../../core/text.ts";
import { daysLater } from "../../core/time.ts";
import type { SurfaceSettings } from "../adapter.ts";
import { bodyOf, titleOf } from "../item-text.ts";
import { type JsonObject, textIn } from "../json-file.ts";
import { type ClaimOf, storedStatuses } from "../stored-status.ts";

const LIFETIME_DAYS = 7;
const SESSION = /^(?:session-([0-9a-f]{8})|([0-9a-f]{8})(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/i;

/** Where and when a task was seen. */
export interface Origin {
  /** The list's name or, from a hook, the session id. */
  list: string;
  /** For todos: the agent that owns them, if not the session itself. */
  agent?: string | undefined;
  file: string;
  client: string | null;
  seenAt: Date;
  claimOf?: ClaimOf;
}

export function nativeStatuses(statusWords?: SurfaceSettings["statusWords"]): ClaimOf {
  const builtIn: Record<string, Claim> = {
    pending: "open",
    in_progress: "active",
    completed: "done",
    deleted: "cancelled",
  };
  return storedStatuses(builtIn, statusWords);
}

const digestOf = (text: string): string => hash("sha1", normalise(text), "base64url").slice(0, 10);

/** One name for a list, whether it is known by a session's UUID or as `session-<first 8>`. */
export function listId(listOrSession: string): string {
  const [, short, long] = SESSION.exec(listOrSession) ?? [];
  return (short ?? long)?.toLowerCase() ?? listOrSession;
}

export function isSessionList(name: string): boolean {
  return SESSION.test(name);
}

/** How the key of every task that ever had this id starts. An update that names only an id means the newest. */
export function taskKeyPrefix(list: string, id: string): string {
  return `task:${listId(list)}:${id}:`;
}

/** The subject is part of the key, because a wiped list can hand out an id again. */
export function taskKey(list: string, id: string, subject: string): string {
  return taskKeyPrefix(list, id) + digestOf(subject);
}

/** Names a task by its subject or active form, within a list. `scope` may also be "named" or "any". */
export function handleOf(scope: string, text: string): string {
  return `native:${listId(scope)}:${digestOf(text)}`;
}

/** A task of the current format: `{id, subject, description, activeForm, status, owner}`. Links are the caller's. */
export function taskItem(task: JsonObject, origin: Origin): SourceItem {
  const [id, subject, description] = [textIn(task.id), textIn(task.subject), textIn(task.description)];
  const item = itemOf(task, taskKey(origin.list, id, subject), subject, origin);
  item.ref = id;
  // A new subject under the same id is the same task if the rest of its words stayed.
  const rest = [description, textIn(task.activeForm)].filter((text) => text.trim());
  item.aliases = rest.map((text) => `${taskKeyPrefix(origin.list, id)}~${digestOf(text)}`);
  return item;
}

/** The entries of one `TodoWrite` list: `{content, activeForm, status}`. Each write replaces it, so text is identity. */
export function todoItems(todos: JsonObject[], origin: Origin): SourceItem[] {
  const list = listId(origin.list);
  const agent = origin.agent && listId(origin.agent) !== list ? origin.agent : "";
  const copies = new Map<string, number>();
  return todos.map((todo) => {
    const content = textIn(todo.content);
    const key = `todo:${list}:${agent}:${digestOf(content)}`;
    const copy = (copies.get(key) ?? 0) + 1;
    copies.set(key, copy);
    return itemOf(todo, copy === 1 ? key : `${key}:${copy}`, content, origin);
  });
}

function itemOf(entry: JsonObject, key: string, text: string, origin: Origin): SourceItem {
  const title = titleOf(text);
  const names = [text, textIn(entry.activeForm)].filter(Boolean);
  const scopes = [isSessionList(origin.list) ? origin.list : "named", "any"];
  return {
    surface: "native-tasks",
    file: origin.file,
    line: 1,
    kind: "task",
    ref: null,
    key,
    title,
    body: bodyOf(title, text, textIn(entry.description)),
    claim: (origin.claimOf ?? nativeStatuses())(textIn(entry.status)) ?? "open",
    client: origin.client,
    workstream: origin.client,
    details: {
      tier: "ephemeral",
      expiresAt: daysLater(origin.seenAt, LIFETIME_DAYS).toISOString(),
      owner: textIn(entry.owner) || undefined,
    },
    handles: scopes.flatMap((scope) => names.map((name) => handleOf(scope, name))),
  };
}
