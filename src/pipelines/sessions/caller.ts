import { isGone } from "../../core/process.ts";
import { type KnownIds, type Session, withIds } from "../../core/session.ts";
import { activeSessions } from "../../core/store/session-queries.ts";
import type { Store } from "../../core/store/store.ts";
import { oneLine } from "../../core/text.ts";
import { osUser, type Workspace } from "../workspace/workspace.ts";
import { isPid } from "./process.ts";

/** The agent of a person or a script that gives no name. */
const UNNAMED_AGENT = "terminal";

export interface WorkerNames {
  owner?: string | undefined;
  agent?: string | undefined;
}

/** Who is calling: enough to find their session, or to open one. */
export interface Worker {
  owner: string;
  /** Absent where nobody named it, so that its conversation decides. */
  agent?: string | undefined;
  ids: KnownIds;
}

/** The caller as `ids`, the given names and the environment describe it, in that order. It reads no file. */
export function workerOf({ env, cwd }: Workspace, names: WorkerNames = {}, ids: KnownIds = {}): Worker {
  const pid = Number(env.CLAUDE_PID);
  // A shell can outlive Claude Code, and a sandbox cannot see it. Neither may pass its pid off as a live one.
  const inherited = { transcriptId: env.CLAUDE_CODE_SESSION_ID, pid: isPid(pid) && !isGone(pid) ? pid : undefined };
  return {
    owner: oneLine(names.owner ?? "") || oneLine(env.SPINE_OWNER ?? "") || osUser(),
    agent: oneLine(names.agent ?? "") || oneLine(env.SPINE_AGENT ?? "") || undefined,
    ids: withIds(withIds(ids, "environment", inherited), "process", { cwd }),
  };
}

export function sessionOf(store: Store, { owner, agent, ids }: Worker): Session | undefined {
  const own = activeSessions(store).filter((session) => session.owner === owner);
  if (agent || !ids.transcriptId) return own.find((session) => session.agent === (agent ?? UNNAMED_AGENT));
  // Named workers inside a conversation share its id, so its own session comes first.
  const inConversation = own.filter(({ transcriptId }) => transcriptId === ids.transcriptId);
  return inConversation.find((session) => session.agent.startsWith("claude-")) ?? inConversation.at(-1);
}

/** The name for a worker's new session. */
export function agentName(store: Store, { agent, ids: { transcriptId } }: Worker): string {
  if (agent || !transcriptId) return agent ?? UNNAMED_AGENT;
  const short = `claude-${transcriptId.slice(0, 8)}`;
  return activeSessions(store).some((session) => session.agent === short) ? `claude-${transcriptId}` : short;
}

/** Credits the workspace's writes to the caller's session, whenever one is open. Returns a test of whether any began. */
export function creditCaller(workspace: Workspace): () => boolean {
  let hasWritten = false;
  workspace.creditTo = ({ store }) => {
    hasWritten = true;
    return sessionOf(store, workerOf(workspace))?.id;
  };
  return () => hasWritten;
}
