/**
 * What adapters read and the import pipeline consumes. All of it is plain JSON data.
 *
 * - surface: one legacy place where tasks are written.
 * - item: one mention of a task on a surface.
 * - claim: what that mention says of the task's state.
 */

export const SURFACES = [
  "legacy-store",
  "planning",
  "registry",
  "command-centre",
  "cron",
  "native-tasks",
  "statusline",
  "memory",
  "sessions",
] as const;
export type Surface = (typeof SURFACES)[number];

export const CLAIMS = ["open", "active", "blocked", "deferred", "done", "cancelled", "conflict"] as const;
export type Claim = (typeof CLAIMS)[number];

export const isClosing = (claim: Claim): boolean => claim === "done" || claim === "cancelled";

export const LINK_TYPES = ["blocks", "blocked_by", "parent_child", "duplicates", "supersedes", "related"] as const;
export type LinkType = (typeof LINK_TYPES)[number];

export const SKIP_REASONS = {
  placeholder: "a placeholder or template text",
  pointer: "only points at tasks listed elsewhere",
  "not-a-task": "a fact, lesson or rule",
  reference: "reference or how-to material",
  "cron-run": "one run of a cron job",
  "terminal-session": "a terminal session, not a task",
  "no-such-task": "mirrors a task that was not found",
  erased: "legally removed from the store",
} as const;
export type SkipReason = keyof typeof SKIP_REASONS;

/** The status text of a statement, which sync may replace. Columns count UTF-16 units from 0. */
export interface StatusMark {
  /**
   * box: the one character between `[` and `]`.
   * word: a status word or phrase, with its emoji, in a cell, heading or status line.
   * tag: where a `[DONE]` tag can be inserted (length 0), or the tag that is there, with its leading space.
   */
  form: "box" | "word" | "tag";
  column: number;
  length: number;
}

/** One place in a file that states an item's status. */
export interface Statement {
  line: number;
  claim: Exclude<Claim, "conflict">;
  /** The source's own words, for reports. */
  words: string;
  mark?: StatusMark;
}

/** Something that happened to an item before or outside Spine: a job's run, an earlier store's event. */
export interface HistoryEntry {
  /** Sorts as text in the order that entries become known, so that each is imported once. */
  cursor: string;
  at: string;
  type: string;
  actor?: string;
  note?: string;
}

/** What the cron runtime would make of a job, for the job findings. */
export interface JobFacts {
  active: boolean;
  /** Cron patterns in the machine's zone. Empty when the schedule is invalid. */
  patterns: string[];
  /** Why it cannot run as written. */
  invalid?: string;
  /** The latest run of any job in the workspace: the runtime was alive then, and its records reach this copy. */
  runtimeSeenAt?: string;
  /** The latest runs, newest first. */
  recentRuns: { at: string; outcome: "success" | "failure" | "timeout" | "needs_input" | "unknown" | "running" }[];
}

/** Task fields that a source may state. Times are ISO 8601; `due` is YYYY-MM-DD. */
export interface ItemDetails {
  tier?: "ephemeral" | "durable";
  due?: string;
  expiresAt?: string;
  owner?: string;
  complexity?: string;
  domain?: string;
  riskTier?: string;
  gateStatus?: string;
  market?: string;
  brand?: string;
  definitionOfDone?: string[];
  verificationStatus?: string;
  lastVerifiedAt?: string;
  completedBy?: string;
  cost?: number;
}

export interface SourceItem {
  surface: Surface;
  /** Relative to the root, with forward slashes. */
  file: string;
  /** From 1. Null for a database row. */
  line: number | null;
  /** task, milestone, phase, plan, quick, todo, blocker, job, ... */
  kind: string;
  /** The source's own id or number. */
  ref: string | null;
  /** Identity, unique within the surface. Never a line, a position or a status mark. */
  key: string;
  /**
   * Weaker identities, strongest first. An item whose key is new takes over a binding that has
   * vanished and shares an alias with it: this is how a task survives renumbering, moving and archiving.
   */
  aliases?: string[];
  /** One short line of plain text. */
  title: string;
  /** The whole source text, where the title does not hold it all; otherwise "". */
  body: string;
  claim: Claim;
  /** Each place that states the status. Left out where `line` and the title say it all. */
  statements?: Statement[];
  /**
   * snapshot: a record of the past, such as an archived roadmap. It counts, but is never drift and never edited.
   * mention: names the task and has no say in its status, such as a board row for one step of a phase.
   */
  standing?: "snapshot" | "mention";
  /** Candidate evidence that it is finished, best first: root-relative paths, commits, URLs, check results. */
  proof?: string[];
  /** The folder under `clients/`, or null for the root. Items of different clients are never merged by text. */
  client: string | null;
  workstream: string | null;
  /** The list that holds it, where its file has several. Differently worded entries of one list are different tasks. */
  list?: string;
  /** The local day of a dated note, YYYY-MM-DD. */
  date?: string;
  createdAt?: string;
  completedAt?: string;
  details?: ItemDetails;
  /** Set when it is a candidate but no task. A person can still adopt it. */
  skip?: SkipReason;
  /** Key of an item of this surface that is the same task. That item gives the title. */
  sameAs?: string;
  /** Key of an open item of this surface, of which this one is a finished copy. */
  closes?: string;
  /** Names by which other surfaces can refer to this item. */
  handles?: string[];
  /** Handles of the item on another surface that this one mirrors, best first. */
  mirrors?: string[];
  /** Key of the parent item on this surface. */
  parent?: string;
  /** Links to other items of this surface, by key. A dependency is `blocked_by`. */
  links?: { type: LinkType; key: string }[];
  /** The id that the task keeps, for an earlier task store. */
  taskId?: string;
  /** The status that it starts with, where an earlier task store has one that no claim expresses. */
  firstStatus?: "escalated" | "failed" | "reaped";
  history?: HistoryEntry[];
  job?: JobFacts;
}

export interface Problem {
  /** error: the file could not be read, so nothing is inferred from its absence. */
  severity: "warning" | "error";
  surface: Surface;
  file: string;
  line: number | null;
  /** The cause and what to do about it. */
  message: string;
}

export const isError = ({ severity }: Pick<Problem, "severity">): boolean => severity === "error";

export function errorsFirst(problems: Problem[]): Problem[] {
  return problems.toSorted((a, b) => a.severity.localeCompare(b.severity));
}

/** A line of a session's Deliverables: no task, but a sign that one was finished. */
export interface Deliverable {
  file: string;
  line: number;
  date: string;
  client: string | null;
  text: string;
  proof: string[];
}

/** Everything one surface holds right now. */
export interface Reading {
  surface: Surface;
  /** The source files that were found. Empty when the surface is absent. */
  files: string[];
  items: SourceItem[];
  problems: Problem[];
  deliverables?: Deliverable[];
}

/** The folder under `clients/` that holds a root-relative path, or null. */
export function clientFolderOf(path: string): string | null {
  return /^clients\/([^/]+)\//i.exec(path)?.[1] ?? null;
}

/** `file:line`, or the file alone for a database row. */
export function place({ file, line }: Pick<SourceItem, "file" | "line">): string {
  return line === null ? file : `${file}:${line}`;
}

/** What a database row goes by in its own table. */
export function rowIdOf({ ref, key }: Pick<SourceItem, "ref" | "key">): string {
  return ref ?? key;
}

/** Whether the surface exists in the workspace. */
export function isFound({ files, items }: Reading): boolean {
  return files.length + items.length > 0;
}
