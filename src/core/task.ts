import type { Claim, LinkType, Surface } from "./item.ts";
import type { Flow } from "./workflow/flow.ts";

export const OPEN_STATUSES = ["pending", "in_progress", "blocked", "escalated", "deferred"] as const;
export const CLOSED_STATUSES = ["done", "reported_done", "failed", "cancelled", "reaped"] as const;
export const STATUSES = [...OPEN_STATUSES, ...CLOSED_STATUSES] as const;
export type Status = (typeof STATUSES)[number];

export const TIERS = ["durable", "ephemeral"] as const;
export type Tier = (typeof TIERS)[number];

export type EvidenceKind = "file" | "commit" | "url" | "check";

export function isOpen(status: Status): boolean {
  return (OPEN_STATUSES as readonly Status[]).includes(status);
}

export interface Artifact {
  kind: "file" | "pr" | "commit" | "url" | "command";
  value: string;
}

export interface CriterionResult {
  criterion: string;
  met: boolean;
  note?: string;
}

/** A field that is not set is absent. Times are ISO 8601 in UTC; days are YYYY-MM-DD. */
export interface Task {
  id: string;
  /** The id of the event that created it, which orders tasks by age. */
  seq: number;
  title: string;
  body?: string;
  kind: string;
  tier: Tier;
  status: Status;
  /** The surface it was first seen on, or "store". */
  origin: Surface | "store";
  createdAt: string;
  updatedAt: string;
  workstream?: string;
  client?: string;
  /** The folder that the work is confined to. */
  workspace?: string;
  parent?: string;
  /** Its place among its parent's children, from 1. Never changed or reused. */
  ordinal?: number;
  complexity?: string;
  domain?: string;
  owner?: string;
  riskTier?: string;
  gateStatus?: string;
  market?: string;
  brand?: string;
  due?: string;
  expiresAt?: string;
  definitionOfDone?: string[];
  evidence?: string;
  evidenceKind?: EvidenceKind;
  verificationStatus?: string;
  lastVerifiedAt?: string;
  startedAt?: string;
  completedAt?: string;
  completedBy?: string;
  /** When its status was set in the store. Absent while the status is the one its sources gave. */
  decidedAt?: string;
  /** Why it was blocked, cancelled or given up. */
  reason?: string;
  /** The last day it was written down. Set only while dated notes are its sole source. */
  lastMentioned?: string;
  mergedInto?: string;
  /** The session that is working on it. */
  sessionId?: string;
  result?: string;
  notes?: string;
  /** Structured state for the tasks that follow. */
  state?: Record<string, unknown>;
  cost?: number;
  planSummary?: string;
  criteriaResults?: CriterionResult[];
  artifacts?: Artifact[];
  step?: string;
  flow?: Flow;
  archivedAt?: string;
  erasedAt?: string;
}

/** The task that `id` stands for after any merges. */
export function afterMerges<Row extends Pick<Task, "mergedInto">>(
  id: string,
  find: (id: string) => Row | undefined,
): Row | undefined {
  let task = find(id);
  while (task?.mergedInto) task = find(task.mergedInto);
  return task;
}

/** Values to set; null clears a field. */
export type Patch<Row> = { [Field in keyof Row]?: Row[Field] | null | undefined };

/** Ties a source item to a task, and remembers what the source said when it was last seen. */
export interface Binding {
  surface: Surface;
  key: string;
  file: string;
  /** A hint that follows the source without an event. */
  line?: number;
  ref?: string;
  title: string;
  claim: Claim;
  /** Digest of the body, then of all else the item said. Equal digests mean an unchanged item. */
  digest: string;
  /** Whether this is the item that the task's title and other fields follow. */
  leads?: boolean;
  /** Whether it came with proof that the gate accepted. */
  proven?: boolean;
  /** The rest of what it said. Absent where there is nothing more. */
  seen?: Seen;
}

export interface Seen {
  /** Kept for items that do not lead, whose text is nowhere else in the store. */
  body?: string;
  standing?: "snapshot" | "mention";
  date?: string;
  client?: string;
  workstream?: string;
  aliases?: string[];
  handles?: string[];
  /** The task fields that it stated, besides title and body. */
  fields?: Partial<Task>;
  links?: Link[];
  historyCursor?: string;
}

/** Held by the task it starts from. `blocks` is stored as the other task's `blocked_by`, `parent_child` as `parent`. */
export interface Link {
  linkType: Exclude<LinkType, "blocks" | "parent_child">;
  toTask: string;
}

/** A remembered decision about a task or the whole store, such as a dismissed finding. */
export interface Mark {
  kind: string;
  key: string;
  value?: string;
}
