import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createPatch } from "diff";
import { isObject, type JsonObject, textIn } from "../../adapters/json-file.ts";
import { sameData } from "../../core/collections.ts";
import { jsonIn } from "../sessions/claude-ids.ts";
import { requireFolder } from "../tasks/folder.ts";
import { isInside } from "../workspace/paths.ts";
import { replaceFile } from "../workspace/replace-file.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { JsonDocument } from "./json-document.ts";
import { type Launcher, launcherOf, OWN_LINE } from "./launcher.ts";
import { EDIT_TOOLS, SHELL_TOOLS, TASK_TOOLS } from "./tools.ts";

const SERVER = "spine";
const HOOK_TIMEOUT_SECONDS = 10;

export interface SetupInput {
  apply?: boolean | undefined;
  remove?: boolean | undefined;
  guard?: boolean | undefined;
  local?: boolean | undefined;
  project?: string | undefined;
}

export interface SetupReport {
  applied: boolean;
  edits: { file: string; diff: string }[];
  notes: string[];
}

const ownCommand = (entry: unknown): string | undefined =>
  isObject(entry) ? OWN_LINE.exec(textIn(entry.command))?.[1] : undefined;
const hooksIn = (group: unknown): unknown[] => (isObject(group) && Array.isArray(group.hooks) ? group.hooks : []);

/** The group of hooks that Spine wants for each event. */
function wantedHooks({ line }: Launcher, guard: boolean): Record<string, JsonObject | undefined> {
  const group = (command: string, tools?: string[]): JsonObject => ({
    ...(tools && { matcher: tools.join("|") }),
    hooks: [{ type: "command", command: `${line} ${command}`, timeout: HOOK_TIMEOUT_SECONDS }],
  });
  return {
    SessionStart: group("hook"),
    PreToolUse: guard ? group("flow guard", [...EDIT_TOOLS, ...SHELL_TOOLS]) : undefined,
    // TaskCreated and TaskCompleted come before another hook's veto, so only this event says what really happened.
    PostToolUse: group("hook", [...TASK_TOOLS, ...EDIT_TOOLS]),
    SessionEnd: group("hook"),
  };
}

function withoutOwnHooks(groups: unknown[]): unknown[] {
  return groups.flatMap((group) => {
    const others = hooksIn(group).filter((hook) => !ownCommand(hook));
    if (others.length === hooksIn(group).length) return [group];
    return others.length > 0 ? [{ ...(group as JsonObject), hooks: others }] : [];
  });
}

function editHooks(settings: JsonDocument, launcher: Launcher, { remove, guard }: SetupInput): void {
  settings.edit("hooks", (hooks) => {
    const hasGuard = [hooks.PreToolUse]
      .flat()
      .flatMap(hooksIn)
      .some((hook) => ownCommand(hook) === "flow guard");
    const wanted = remove ? {} : wantedHooks(launcher, guard || hasGuard);
    for (const event of Object.keys(remove ? hooks : wanted)) {
      const [groups, group] = [hooks[event] ?? [], wanted[event]];
      if (!group && !remove) continue;
      if (!Array.isArray(groups)) {
        if (remove) continue;
        throw settings.refusal(`"hooks.${event}" is not a list`);
      }
      if (group && groups.some((present) => sameData(present, group))) continue;
      const merged = [...withoutOwnHooks(groups), ...(group ? [group] : [])];
      if (merged.length > 0) hooks[event] = merged;
      else if (groups.length > 0) delete hooks[event];
    }
  });
}

/** Someone's own status line stays, also where it is in a file that this one would override. */
function editStatusLine(settings: JsonDocument, others: string[], { line }: Launcher, remove?: boolean): string[] {
  const { data } = settings;
  const command = `${line} statusline`;
  if (ownCommand(data.statusLine)) {
    if (remove) delete data.statusLine;
    else Object.assign(data.statusLine as JsonObject, { command });
  } else if (!remove) {
    const lines = [data.statusLine, ...others.map((path) => jsonIn(path).statusLine)];
    if (lines.some((entry) => entry && !ownCommand(entry))) {
      return [`Your own status line stays. To show the active task in it, pass its input to: ${command}`];
    }
    data.statusLine = { type: "command", command };
  }
  return [];
}

function editServer(document: JsonDocument, { command, args }: Launcher, remove?: boolean): string[] {
  const notes: string[] = [];
  document.edit("mcpServers", (servers) => {
    const entry = servers[SERVER];
    const line = isObject(entry) ? [entry.command, entry.args].flat().join(" ") : "";
    if (entry !== undefined && !/^(spine|node .*spine\.cjs) mcp$/.test(line)) {
      notes.push(`.mcp.json has a server "${SERVER}" that setup did not write. It stays as it is.`);
    } else if (remove) delete servers[SERVER];
    else servers[SERVER] = { ...(entry as JsonObject | undefined), command, args: [...args, "mcp"] };
  });
  return notes;
}

/** A file that held nothing but Spine's entries goes with them. */
function save(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  // Settings are often a link into someone's dotfiles, which must stay a link.
  if (!existsSync(path)) replaceFile(path, text, 0o644);
  else if (text.trim() === "{}" && lstatSync(path).isFile()) rmSync(path);
  else replaceFile(realpathSync(path), text, statSync(path).mode & 0o777);
}

/** Plans the edits that connect Claude Code to the store, or disconnect it, and with `apply` makes them. */
export function setUpClaude(workspace: Workspace, input: SetupInput, script: string): SetupReport {
  const { apply = false, remove, local } = input;
  const project = resolve(workspace.checkout, input.project ? requireFolder(workspace, input.project) : ".");
  const [shared, personal] = ["settings.json", "settings.local.json"].map((name) => join(project, ".claude", name)) as [
    string,
    string,
  ];
  const launcher = launcherOf(realpathSync(script), workspace.env.PATH ?? "");
  // Claude Code runs the hooks of both files, so a removal from one alone could leave them on.
  const settings = (local ? [personal] : remove ? [shared, personal] : [shared]).map((path) => new JsonDocument(path));
  const servers = new JsonDocument(join(project, ".mcp.json"));

  for (const document of settings) editHooks(document, launcher, input);
  const otherSettings = [local ? shared : personal, join(workspace.claudeHome, "settings.json")];
  const notes = [
    ...settings.flatMap((document) => editStatusLine(document, otherSettings, launcher, remove)),
    ...editServer(servers, launcher, remove),
  ];
  const changes = [...settings, servers].flatMap((document) => {
    const change = document.change();
    return change ? [{ ...change, path: document.path, file: workspace.shown(document.path) }] : [];
  });
  if (changes.length > 0 && !remove && launcher.args.length > 0) {
    notes.push(
      "These commands name Spine's place on this machine. Run setup again if it moves, and on each other machine.",
    );
  }
  if (!input.project && workspace.cwd !== project && isInside(project, workspace.cwd))
    notes.push(`This is for Claude Code started in ${project}. If you start it in this folder, add \`--project .\`.`);
  if (apply) {
    // Hooks record only where this folder is.
    if (!remove) workspace.dataFolder();
    for (const { path, after } of changes) save(path, after);
  }
  const edits = changes.map(({ file, before, after }) => {
    const patch = createPatch(file, before, after, undefined, undefined, { context: 2 });
    return { file, diff: patch.slice(patch.indexOf("--- ")) };
  });
  return { applied: apply, edits, notes };
}
