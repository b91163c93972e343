/** Reads the JSON that Claude Code gives a hook. Any field may be missing or of another type. */
import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { displayPath } from "../../adapters/claude-home.ts";
import { isObject, type JsonObject, textIn } from "../../adapters/json-file.ts";
import { compact } from "../../core/collections.ts";
import { clientFolderOf } from "../../core/item.ts";
import { withIds } from "../../core/session.ts";
import type { Happening, NativePlace, TaskSeen } from "../../pipelines/capture/event.ts";
import { type Worker, workerOf } from "../../pipelines/sessions/caller.ts";
import { claimPath } from "../../pipelines/sessions/claims.ts";
import { jsonIn } from "../../pipelines/sessions/claude-ids.ts";
import { EDIT_TOOLS } from "../../pipelines/setup/tools.ts";
import type { Workspace } from "../../pipelines/workspace/workspace.ts";

const MAX_TODOS = 500;
const MAX_TEXT = 100_000;

export const objectIn = (value: unknown): JsonObject => (isObject(value) ? value : {});
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value.slice(0, MAX_TODOS) : []);
/** An id, if it is safe as part of a file's name. */
const idIn = (value: unknown): string => (/^\w[\w@.-]{0,199}$/.test(textIn(value)) ? textIn(value) : "");

/** The named fields of `source` that hold text. */
function textsIn(source: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(
    names.flatMap((name) => (textIn(source[name]).trim() ? [[name, textIn(source[name]).slice(0, MAX_TEXT)]] : [])),
  );
}

export function workerIn(workspace: Workspace, payload: JsonObject): Worker {
  const ids = { transcriptId: idIn(payload.session_id), cwd: textIn(payload.cwd) };
  return workerOf(workspace, {}, withIds({}, "hook", ids));
}

function placeOf(workspace: Workspace, list: string, path: string): NativePlace {
  const client = clientFolderOf(`${displayPath(workspace.checkout, workspace.cwd)}/`);
  return { list, file: displayPath(workspace.root, path), client };
}

/** What is known of native task `id`: its file, while Claude Code has not wiped it, under what the hook was told. */
function taskSeen(workspace: Workspace, payload: JsonObject, id: string, said: JsonObject): TaskSeen[] {
  if (!id) return [];
  const { claudeHome, env } = workspace;
  const session = idIn(payload.session_id);
  const named = env.CLAUDE_CODE_TASK_LIST_ID || textIn(payload.team_name) || env.CLAUDE_CODE_TEAM_NAME;
  const lists = named ? [named.replace(/[^\w-]/g, "-")] : [session, `session-${session.slice(0, 8)}`];
  const list = lists.find((name) => existsSync(join(claudeHome, "tasks", name))) ?? (lists[0] as string);
  const path = join(claudeHome, "tasks", list, `${id}.json`);
  const saved = jsonIn(path);
  const fields = ["subject", "description", "activeForm", "status", "owner"];
  const blockedBy = [...listIn(saved.blockedBy), ...listIn(said.addBlockedBy)].map(idIn);
  const task = { ...textsIn(saved, fields), ...textsIn(said, fields), id, blockedBy };
  return [{ kind: "task", ...placeOf(workspace, list, path), task }];
}

function toolHappenings(workspace: Workspace, payload: JsonObject): Happening[] {
  const [input, response] = [objectIn(payload.tool_input), objectIn(payload.tool_response)];
  const tool = textIn(payload.tool_name);
  if (response.success === false) return [];
  if (tool === "TaskCreate") return taskSeen(workspace, payload, idIn(objectIn(response.task).id), input);
  if (tool === "TaskUpdate") {
    const id = idIn(input.taskId);
    return [
      ...taskSeen(workspace, payload, id, input).map((seen) => ({ ...seen, renamed: input.subject !== undefined })),
      ...listIn(input.addBlocks).flatMap((other) => taskSeen(workspace, payload, idIn(other), { addBlockedBy: [id] })),
    ];
  }
  if (tool === "TodoWrite") {
    const [session, agent] = [idIn(payload.session_id), idIn(payload.agent_id) || undefined];
    const path = join(workspace.claudeHome, "todos", `${session}-agent-${agent ?? session}.json`);
    const todos = listIn(input.todos).map((todo) => textsIn(objectIn(todo), ["content", "activeForm", "status"]));
    return [
      { kind: "todos", ...placeOf(workspace, session, path), agent, todos: todos.filter(({ content }) => content) },
    ];
  }
  const written = textIn(input.file_path ?? input.notebook_path);
  if (!EDIT_TOOLS.includes(tool) || !written) return [];
  const path = claimPath(workspace, isAbsolute(written) ? written : resolve(textIn(payload.cwd), written));
  // Scratch files and Claude Code's own notes are no part of the shared tree.
  return isAbsolute(path) ? [] : [{ kind: "edit", path }];
}

export function happeningsIn(workspace: Workspace, payload: JsonObject): Happening[] {
  if (!idIn(payload.session_id)) return [];
  const event = payload.hook_event_name;
  if (event === "SessionStart") return [{ kind: "start" }];
  if (event === "SessionEnd") return [{ kind: "end" }];
  if (event === "PostToolUse") return toolHappenings(workspace, payload);
  if (event !== "TaskCreated" && event !== "TaskCompleted") return [];
  const status = event === "TaskCompleted" ? "completed" : undefined;
  const said = compact({ subject: payload.task_subject, description: payload.task_description, status });
  return taskSeen(workspace, payload, idIn(payload.task_id), said ?? {});
}
