/** The ids that identify a session once its process is gone. */
export interface SessionIds {
  /** Claude Code's session id, which names its transcript. */
  transcriptId?: string;
  name?: string;
  cwd?: string;
  pid?: number;
  /** The machine on which `pid` has meaning. */
  host?: string;
  ide?: { pid: number; workspace: string };
}

/** Where an id came from. */
export type IdSource = "given" | "hook" | "environment" | "process" | "session-file" | "ide-lock";

export interface KnownIds extends SessionIds {
  knownBy?: Partial<Record<keyof SessionIds, IdSource>>;
}

/** One stretch of work by one agent. `reaped` says that it died, and nothing about its work. */
export interface Session extends KnownIds {
  id: string;
  seq: number;
  owner: string;
  agent: string;
  status: "active" | "closed" | "reaped";
  createdAt: string;
  updatedAt: string;
  endedAt?: string;
}

/** A session's notice that it is editing a file or a folder. It is no lock. */
export interface FileClaim {
  path: string;
  /** "" while the session has no task. */
  taskId: string;
  claimedAt: string;
}

/** `ids` with those of `more` that it lacks, each noted as coming from `source`. */
export function withIds(
  ids: KnownIds,
  source: IdSource,
  more: { [Id in keyof SessionIds]?: SessionIds[Id] | undefined },
): KnownIds {
  const added = Object.entries(more).filter(([id, value]) => value && !(id in ids));
  if (added.length === 0) return ids;
  const sources = Object.fromEntries(added.map(([id]) => [id, source]));
  return { ...ids, ...Object.fromEntries(added), knownBy: { ...ids.knownBy, ...sources } };
}
