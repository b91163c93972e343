import { SESSION_SCHEMA } from "./session-tables.ts";

/** "Spin" in ASCII, in the file's header. */
export const APPLICATION_ID = 0x5370696e;

// A permit exists only inside one of Spine's own transactions.
const guard = (table: string, action: "INSERT" | "UPDATE" | "DELETE"): string => `
  CREATE TRIGGER ${table}_${action.toLowerCase()}_guard BEFORE ${action} ON ${table}
  WHEN NOT EXISTS (SELECT 1 FROM write_permit)
  BEGIN SELECT RAISE(FAIL, '${table} is written only through spine'); END;`;

const guardAll = (tables: string[]): string =>
  tables.map((table) => guard(table, "INSERT") + guard(table, "UPDATE") + guard(table, "DELETE")).join("");

/** Most tasks have one of these. Only the others are indexed by status, so that an import hardly pays for it. */
export const COMMON_STATUSES: readonly string[] = ["pending", "reported_done", "done"];
export const RARE_STATUS = COMMON_STATUSES.map((status) => `status <> '${status}'`).join(" AND ");

const FIRST_SCHEMA = `
  CREATE TABLE write_permit (held INTEGER PRIMARY KEY);

  CREATE TABLE task_events (
    event_id INTEGER PRIMARY KEY, task_id TEXT, session_id TEXT, ts TEXT NOT NULL, actor TEXT NOT NULL,
    event_type TEXT NOT NULL, from_value TEXT, to_value TEXT, run_id TEXT,
    note TEXT, evidence TEXT, data TEXT, salt TEXT, digest TEXT, hash TEXT NOT NULL,
    CONSTRAINT done_needs_evidence CHECK (to_value IS NOT 'done' OR evidence IS NOT NULL OR salt IS NULL),
    CONSTRAINT done_is_left_by_reopening CHECK (from_value IS NOT 'done' OR to_value IS 'done'
      OR event_type = 'reopened' OR event_type = 'undone' OR event_type = 'erased')
  );
  CREATE INDEX events_by_task ON task_events (task_id);
  CREATE INDEX events_by_session ON task_events (session_id) WHERE session_id IS NOT NULL;
  ${guard("task_events", "INSERT")}
  CREATE TRIGGER task_events_update_guard BEFORE UPDATE ON task_events
  WHEN NOT EXISTS (SELECT 1 FROM write_permit)
    OR coalesce(NEW.note, NEW.evidence, NEW.data, NEW.salt) IS NOT NULL
    OR (NEW.event_id, NEW.task_id, NEW.session_id, NEW.ts, NEW.actor, NEW.event_type, NEW.from_value, NEW.to_value, NEW.run_id, NEW.hash)
    IS NOT (OLD.event_id, OLD.task_id, OLD.session_id, OLD.ts, OLD.actor, OLD.event_type, OLD.from_value, OLD.to_value, OLD.run_id, OLD.hash)
  BEGIN SELECT RAISE(ABORT, 'task_events is append-only'); END;
  CREATE TRIGGER task_events_delete_guard BEFORE DELETE ON task_events
  BEGIN SELECT RAISE(ABORT, 'task_events is append-only'); END;

  CREATE TABLE tasks (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, status TEXT NOT NULL, kind TEXT NOT NULL, tier TEXT NOT NULL,
    origin TEXT NOT NULL, title TEXT NOT NULL, created_at TEXT NOT NULL, updated_at TEXT NOT NULL,
    workstream TEXT, client TEXT, parent TEXT, due TEXT, last_mentioned TEXT, decided_at TEXT, merged_into TEXT,
    risk_tier TEXT, verification_status TEXT, last_verified_at TEXT, completed_at TEXT, evidence TEXT, evidence_kind TEXT,
    body TEXT, workspace TEXT, ordinal INTEGER, complexity TEXT, domain TEXT, owner TEXT, gate_status TEXT,
    market TEXT, brand TEXT, expires_at TEXT, definition_of_done TEXT, started_at TEXT, completed_by TEXT, reason TEXT,
    session_id TEXT, result TEXT, notes TEXT, state TEXT, cost REAL, plan_summary TEXT, criteria_results TEXT,
    artifacts TEXT, step TEXT, flow TEXT, archived_at TEXT, erased_at TEXT,
    CONSTRAINT known_status CHECK (status = 'pending' OR instr(
      ' in_progress blocked escalated deferred done reported_done failed cancelled reaped ', ' ' || status || ' ')),
    CONSTRAINT known_tier CHECK (tier = 'durable' OR tier = 'ephemeral'),
    CONSTRAINT done_needs_evidence CHECK (status <> 'done' OR trim(coalesce(evidence, '')) <> '')
  );
  CREATE INDEX tasks_by_parent ON tasks (parent) WHERE parent IS NOT NULL;
  CREATE INDEX tasks_in_workflow ON tasks (status) WHERE step IS NOT NULL;
  CREATE INDEX tasks_by_rare_status ON tasks (status) WHERE ${RARE_STATUS};
  CREATE INDEX mentioned_tasks ON tasks (seq) WHERE last_mentioned IS NOT NULL;
  CREATE INDEX settled_tasks ON tasks (coalesce(decided_at, completed_at)) WHERE status = 'done' OR decided_at IS NOT NULL;
  CREATE INDEX closed_tasks ON tasks (completed_at) WHERE completed_at IS NOT NULL;
  CREATE INDEX own_open_tasks ON tasks (seq) WHERE origin = 'store' AND parent IS NULL AND completed_at IS NULL;
  CREATE INDEX tasks_by_session ON tasks (session_id) WHERE session_id IS NOT NULL;

  CREATE TABLE task_links (
    from_task TEXT NOT NULL, link_type TEXT NOT NULL, to_task TEXT NOT NULL,
    PRIMARY KEY (from_task, link_type, to_task)
  ) WITHOUT ROWID;
  CREATE INDEX links_by_target ON task_links (to_task);

  CREATE TABLE bindings (
    task_id TEXT NOT NULL, surface TEXT NOT NULL, key TEXT NOT NULL, digest TEXT NOT NULL, line INTEGER,
    file TEXT NOT NULL, ref TEXT, title TEXT NOT NULL, claim TEXT NOT NULL, leads INTEGER, proven INTEGER, seen TEXT,
    PRIMARY KEY (task_id, surface, key)
  ) WITHOUT ROWID;
  CREATE INDEX native_bindings_by_key ON bindings (key) WHERE surface = 'native-tasks';

  CREATE TABLE marks (
    task_id TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT,
    PRIMARY KEY (task_id, kind, key)
  ) WITHOUT ROWID;
  CREATE INDEX marks_by_kind ON marks (kind);

  CREATE TABLE runs (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, at TEXT NOT NULL, actor TEXT NOT NULL,
    first_event INTEGER NOT NULL, events INTEGER NOT NULL, receipt TEXT NOT NULL, undone_by TEXT
  );

  CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE reading_cache (surface TEXT PRIMARY KEY, inputs TEXT NOT NULL, reading TEXT NOT NULL);
  ${SESSION_SCHEMA}
  ${guardAll(["tasks", "task_links", "bindings", "marks", "runs", "counters", "reading_cache", "sessions", "claims"])}
`;

/** Forward only. A released entry is never edited, and none rewrites an event. `user_version` counts those applied. */
export const MIGRATIONS: readonly string[] = [FIRST_SCHEMA];
