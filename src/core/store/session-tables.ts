import type { FileClaim, Session } from "../session.ts";
import type { Codec, Table } from "./table.ts";

export const SESSION_SCHEMA = `
  CREATE TABLE sessions (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, owner TEXT NOT NULL, agent TEXT NOT NULL, status TEXT NOT NULL,
    created_at TEXT NOT NULL, updated_at TEXT NOT NULL, ended_at TEXT,
    transcript_id TEXT, name TEXT, cwd TEXT, pid INTEGER, host TEXT, ide TEXT, known_by TEXT
  );
  CREATE UNIQUE INDEX one_active_session ON sessions (owner, agent) WHERE status = 'active';

  CREATE TABLE claims (
    session_id TEXT NOT NULL, path TEXT NOT NULL, task_id TEXT NOT NULL, claimed_at TEXT NOT NULL,
    PRIMARY KEY (session_id, path, task_id)
  ) WITHOUT ROWID;
`;

export const SESSIONS: Table = {
  name: "sessions",
  subjectColumn: "id",
  fields: {
    id: "plain",
    seq: "plain",
    owner: "plain",
    agent: "plain",
    status: "plain",
    createdAt: "plain",
    updatedAt: "plain",
    endedAt: "plain",
    transcriptId: "plain",
    name: "plain",
    cwd: "plain",
    pid: "plain",
    host: "plain",
    ide: "json",
    knownBy: "json",
  } satisfies Record<keyof Session, Codec>,
};

export const CLAIMS_TABLE: Table = {
  name: "claims",
  subjectColumn: "session_id",
  fields: { path: "plain", taskId: "plain", claimedAt: "plain" } satisfies Record<keyof FileClaim, Codec>,
};
