import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isGone } from "../../core/process.ts";
import { type KnownIds, type SessionIds, withIds } from "../../core/session.ts";
import { isInside } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isPid } from "./process.ts";

/** One of Claude Code's own files. They only add detail, so one that is missing or half written counts as empty. */
export function jsonIn(path: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(readFileSync(path, "utf8").trim()));
  } catch {
    return {};
  }
}

function filesIn(folder: string, ending: string): string[] {
  try {
    return readdirSync(folder).filter((name) => name.endsWith(ending));
  } catch {
    return [];
  }
}

const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** What a running Claude Code says of itself in `sessions/<pid>.json`. */
export function claudeProcess({ claudeHome }: Workspace, pid: number): KnownIds {
  if (!isPid(pid) || isGone(pid)) return {};
  const { sessionId, name } = jsonIn(join(claudeHome, "sessions", `${pid}.json`));
  return textOf(sessionId)
    ? withIds({}, "session-file", { transcriptId: textOf(sessionId), name: textOf(name), pid })
    : {};
}

/** The editor window that holds `cwd`. Its lock file also has a token, which goes no further than this function. */
function ideWindow({ claudeHome, env }: Workspace, cwd: string): SessionIds["ide"] {
  const folder = join(claudeHome, "ide");
  const locks = filesIn(folder, ".lock");
  const own = locks.filter((name) => name === `${env.CLAUDE_CODE_SSE_PORT}.lock`);
  const windows = (own.length > 0 ? own : locks).flatMap((name) => {
    const { pid, workspaceFolders } = jsonIn(join(folder, name));
    const folders: unknown[] = Array.isArray(workspaceFolders) ? workspaceFolders : [];
    const workspace = folders.map(textOf).find((path) => path && isInside(path, cwd));
    return workspace && isPid(pid) && !isGone(pid) ? [{ pid, workspace }] : [];
  });
  // With two windows on one folder, either would be a guess.
  return windows.length === 1 ? windows[0] : undefined;
}

/** `ids` with all else that Claude Code's files say of the same conversation. */
export function withClaudeIds(workspace: Workspace, ids: KnownIds): KnownIds {
  if (!ids.transcriptId) return ids;
  const listed = filesIn(join(workspace.claudeHome, "sessions"), ".json").map((name) => Number.parseInt(name, 10));
  const running = (ids.pid ? [ids.pid] : listed)
    .map((pid) => claudeProcess(workspace, pid))
    .find(({ transcriptId }) => transcriptId === ids.transcriptId);
  const named = withIds(ids, "session-file", { pid: running?.pid, name: running?.name });
  return withIds(named, "ide-lock", { ide: ideWindow(workspace, ids.cwd ?? workspace.cwd) });
}
