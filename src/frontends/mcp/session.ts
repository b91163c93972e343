import { withIds } from "../../core/session.ts";
import { activeSessions, heldTasks, type LiveClaim } from "../../core/store/session-queries.ts";
import type { Store } from "../../core/store/store.ts";
import { shorten } from "../../core/text.ts";
import { sessionOf, type Worker, workerOf } from "../../pipelines/sessions/caller.ts";
import { rivalClaims } from "../../pipelines/sessions/claims.ts";
import { claudeProcess } from "../../pipelines/sessions/claude-ids.ts";
import { endSession, joinSession } from "../../pipelines/sessions/lifecycle.ts";
import { thisHost } from "../../pipelines/sessions/process.ts";
import type { Workspace } from "../../pipelines/workspace/workspace.ts";

/** The session of the agent that started this server: the one its hooks opened, or else one opened at its first write. */
export class ServedAgent {
  private readonly workspace: Workspace;
  private readonly clientName: () => string | undefined;
  private readonly host = thisHost();
  private told = new Set<string>();

  constructor(workspace: Workspace, clientName: () => string | undefined) {
    this.workspace = workspace;
    this.clientName = clientName;
    workspace.creditTo = (transaction) => joinSession(workspace, transaction, this.worker(transaction.store)).id;
  }

  /** The collisions that other sessions have caused since this was last asked. */
  newCollisions(): LiveClaim[] {
    const rivals = this.workspace.read((store) => {
      const session = sessionOf(store, this.worker(store));
      return session ? rivalClaims(store, session.id) : [];
    });
    const nameOf = ({ sessionId, path }: LiveClaim): string => `${sessionId} ${path}`;
    const news = rivals.filter((rival) => !this.told.has(nameOf(rival)));
    this.told = new Set(rivals.map(nameOf));
    return news;
  }

  /** Closes a session that was this server's own. One with work in hand is left for its agent's return, or for reap. */
  leave(): void {
    const finished = (store: Store) => {
      const session = sessionOf(store, this.worker(store));
      const isOwn = session?.pid === process.pid && session.host === this.host;
      return isOwn && heldTasks(store, session.id).length === 0 ? session : undefined;
    };
    this.workspace.creditTo = undefined;
    if (!this.workspace.read(finished)) return;
    this.workspace.write((transaction) => {
      const session = finished(transaction.store);
      if (session) endSession(transaction, session, "closed");
    });
  }

  private worker(store: Store): Worker {
    // After /clear the server lives on with the old conversation's id in its environment, so its parent is asked first.
    const hooked = activeSessions(store).find(({ pid, host }) => pid === process.ppid && host === this.host);
    const parent = withIds(claudeProcess(this.workspace, process.ppid), "process", {
      transcriptId: hooked?.transcriptId,
    });
    const worker = workerOf(this.workspace, {}, parent);
    const isClaude = worker.ids.transcriptId !== undefined;
    const name = `${shorten(this.clientName() ?? "mcp", 40)}-${process.pid}`;
    // The server lives as long as its agent does, so its own pid can stand in for the agent's.
    const ids = withIds(worker.ids, "process", { pid: process.pid });
    return { ...worker, agent: worker.agent ?? (isClaude ? undefined : name), ids };
  }
}
