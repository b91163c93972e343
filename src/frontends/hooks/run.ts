import { existsSync, fstatSync } from "node:fs";
import { type JsonObject, textIn } from "../../adapters/json-file.ts";
import { deliverOrLeave } from "../../pipelines/capture/inbox.ts";
import { briefFor, statusOf } from "../../pipelines/sessions/brief.ts";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../../pipelines/workspace/workspace.ts";
import { warn, write } from "../cli/output.ts";
import { refusalOf } from "../invoke.ts";
import { briefText, collisionText, statusLine } from "../text/agent-notes.ts";
import { happeningsIn, objectIn, workerIn } from "./payload.ts";

// Claude Code gives the hooks of a session's end 1.5 seconds in all.
const STORE_WAIT_MS = 300;
const INPUT_WAIT_MS = 1000;
const MAX_INPUT_BYTES = 64 * 2 ** 20;

async function readPayload(): Promise<JsonObject> {
  if (fstatSync(0).isCharacterDevice()) return {};
  const chunks: Buffer[] = [];
  let size = 0;
  await new Promise((finish) => {
    const timer = setTimeout(() => process.stdin.destroy(), INPUT_WAIT_MS).unref();
    process.stdin.on("end", finish).on("close", finish).on("error", finish);
    process.stdin.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_INPUT_BYTES) chunks.push(chunk);
      timer.refresh();
    });
  });
  if (size > MAX_INPUT_BYTES) throw new Error("The input is over the limit of 64 MiB.");
  try {
    return objectIn(JSON.parse(Buffer.concat(chunks).toString().trim() || "{}"));
  } catch {
    throw new Error("The input is not JSON.");
  }
}

function answerHook(workspace: Workspace, payload: JsonObject): string {
  // Hooks in a user's own settings run in every folder, and most of those are no workspace of ours.
  if (!workspace.hasStore && !existsSync(workspace.spineDir)) return "";
  const happenings = happeningsIn(workspace, payload);
  if (happenings.length === 0) return "";
  const worker = workerIn(workspace, payload);
  const collisions = deliverOrLeave(workspace, { at: workspace.now().toISOString(), worker, happenings });
  const hookEventName = payload.hook_event_name;
  const additionalContext =
    hookEventName === "SessionStart" ? briefText(briefFor(workspace, worker)) : collisionText(collisions);
  return additionalContext && JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } });
}

async function answerGuard(workspace: Workspace, payload: JsonObject): Promise<string> {
  const reason = (await import("../../pipelines/workflow/guard.ts")).guardRefusal(workspace, payload);
  const decision = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason };
  // Silence leaves the decision to Claude Code's own permissions.
  return reason ? JSON.stringify({ hookSpecificOutput: decision }) : "";
}

function answerStatusLine(workspace: Workspace, payload: JsonObject, json?: boolean): string {
  return (json ? JSON.stringify : statusLine)(statusOf(workspace, workerIn(workspace, payload)));
}

const ANSWERS = { hook: answerHook, statusline: answerStatusLine, "flow guard": answerGuard };
export type HookCommand = keyof typeof ANSWERS;

export interface HookOptions extends Pick<WorkspaceOptions, "root" | "db" | "actor"> {
  json?: boolean | undefined;
}

async function workspaceFor(command: HookCommand, payload: JsonObject, options: HookOptions): Promise<Workspace> {
  const open = (cwd?: string) => openWorkspace({ ...options, cwd, waitMs: STORE_WAIT_MS, hurried: true });
  if (options.root) return open();
  // The guard judges paths in the worktree that the agent is in, unless it has left the workspace.
  const here = command === "flow guard" ? await open([textIn(payload.cwd)].find(existsSync)) : undefined;
  if (here?.hasStore) return here;
  // The agent's own folder changes with every `cd`, while the project's does not.
  const folders = [process.env.CLAUDE_PROJECT_DIR, objectIn(payload.workspace).project_dir, payload.cwd].map(textIn);
  return open(folders.find(existsSync));
}

/** Answers Claude Code. Whatever goes wrong is one line on stderr, and the exit status stays 0. */
export async function runHook(command: HookCommand, options: HookOptions): Promise<void> {
  let workspace: Workspace | undefined;
  try {
    const payload = await readPayload();
    workspace = await workspaceFor(command, payload, options);
    const answer = await ANSWERS[command](workspace, payload, options.json);
    if (answer || options.json) write("stdout", `${answer || "{}"}\n`);
  } catch (error) {
    const refusal = refusalOf(error);
    if (options.json) write("stdout", `${JSON.stringify(refusal)}\n`);
    else warn([`spine ${command}: ${refusal.error.message}`]);
  } finally {
    workspace?.close();
  }
}
