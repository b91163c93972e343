import type { Claim, Problem, Surface } from "./item.ts";
import type { EvidenceKind, Status } from "./task.ts";

/** Every kind, in the order that findings are reported. */
export const FINDING_LEVELS = {
  "stale-open": "drift",
  "stale-done": "drift",
  disagreement: "drift",
  conflict: "drift",
  "missing-evidence": "drift",
  "job-failing": "drift",
  "job-missed": "drift",
  "job-invalid": "drift",
  "likely-done": "advice",
  "possible-duplicate": "advice",
  "gone-quiet": "advice",
  vanished: "advice",
  "unproven-done": "advice",
  unimported: "advice",
} as const;
export type FindingKind = keyof typeof FINDING_LEVELS;
export const FINDING_KINDS = Object.keys(FINDING_LEVELS) as FindingKind[];

export const FINDING_MEANINGS: Readonly<Record<FindingKind, string>> = {
  "stale-open": "finished, but still written as open",
  "stale-done": "reopened, but still written as finished",
  disagreement: "finished in one place, open in another, with no proof",
  conflict: "changed in both the store and a source",
  "missing-evidence": "the proof is gone",
  "job-failing": "an active job fails",
  "job-missed": "an active job has stopped firing",
  "job-invalid": "an active job cannot run as written",
  "likely-done": "open, but later work looks like its completion",
  "possible-duplicate": "two tasks that may be one",
  "gone-quiet": "open, but no longer mentioned in any note",
  vanished: "open, but gone from its source",
  "unproven-done": "marked done with no proof",
  unimported: "new or changed, and not yet in the store",
};

/** What `resolve` can do about a finding, each with a label for a button or a key. */
export const RESOLUTION_LABELS = {
  done: "done, with evidence",
  reported_done: "done, no proof",
  open: "still open",
  cancel: "cancel",
  keep_store: "keep the store's",
  take_source: "take the source's",
  merge: "merge",
  apart: "different tasks",
  dismiss: "dismiss",
} as const;
export type Resolution = keyof typeof RESOLUTION_LABELS;
export const RESOLUTIONS = Object.keys(RESOLUTION_LABELS) as Resolution[];

/** What settles each kind. The first is the one that a finding's `fix` takes, unless its facts favour another. */
export const ACTIONS_BY_KIND: Readonly<Record<FindingKind, readonly Resolution[]>> = {
  "stale-open": ["dismiss", "open"],
  "stale-done": ["dismiss", "done", "reported_done", "cancel"],
  disagreement: ["reported_done", "done", "open", "cancel", "dismiss"],
  conflict: ["keep_store", "take_source", "dismiss"],
  "missing-evidence": ["reported_done", "done", "open", "dismiss"],
  "job-failing": ["dismiss"],
  "job-missed": ["dismiss"],
  "job-invalid": ["dismiss"],
  "likely-done": ["done", "reported_done", "open", "dismiss"],
  "possible-duplicate": ["merge", "apart", "dismiss"],
  "gone-quiet": ["open", "done", "reported_done", "cancel", "dismiss"],
  vanished: ["open", "done", "reported_done", "cancel", "dismiss"],
  "unproven-done": ["dismiss", "done", "open"],
  unimported: [],
};

export interface FindingLocation {
  surface: Surface;
  file: string;
  /** Null for a database row. */
  line: number | null;
  /** What is written there. */
  words: string;
  claim: Claim;
}

export interface NamedTask {
  task: string;
  title: string;
  status: Status;
}

/** Evidence that was found for a task and passes the gate. The action `done` takes it when given none. */
export interface OfferedEvidence {
  kind: EvidenceKind;
  value: string;
}

export interface Finding extends NamedTask {
  /** `F-` and eight characters. The same before and after an import, and wherever the lines move. */
  id: string;
  kind: FindingKind;
  level: "drift" | "advice";
  /** The task's proof, if it is done. */
  evidence?: string;
  /** The places that it is about. For `stale-open` and `stale-done`, only those that are out of date. */
  locations: FindingLocation[];
  /** For `stale-open` and `stale-done`: the places that already agree with the store. */
  agreeing?: FindingLocation[];
  /** Why it was raised. */
  message: string;
  /** The command that settles it. It holds no text from a source, and can be typed as it is in any shell. */
  fix: string;
  /** What must be changed by hand, where no command can do it. */
  byHand?: string;
  /** What `resolve` accepts for it. */
  actions: readonly Resolution[];
  offered?: OfferedEvidence;
  /** For `possible-duplicate`: the task that `merge` keeps. */
  other?: NamedTask;
  /** For `conflict`: each field that both sides changed, with its two values as short text. */
  fields?: { field: string; store: string; source: string }[];
  /** For a plan: its phase, under which reports can fold it. */
  phase?: NamedTask;
}

/** What has become of an item. `dropped` is cancelled, failed or reaped. */
export type ItemOutcome = "drift" | "open" | "proven" | "unproven" | "dropped" | "skipped";

export interface DriftReport {
  /** Drift first, in the order of `FINDING_KINDS`. One page of them, if a page was asked for. */
  findings: Finding[];
  /** These four count every finding of the kinds that were asked for, on any page. A kind with none is absent. */
  counts: Partial<Record<FindingKind, number>>;
  drift: number;
  advice: number;
  /** Findings that are left out because a person dismissed them. */
  dismissed: number;
  /** The offset of the next page, or null on the last. */
  nextOffset: number | null;
  /** False while there is no store. */
  imported: boolean;
  /** The surfaces that were found. */
  surfaces: Surface[];
  /** Each surface's items, counted by outcome. */
  flows: Partial<Record<Surface, Partial<Record<ItemOutcome, number>>>>;
  problems: Problem[];
}

export type FixCommand = "sync" | "resolve" | "import";

/** Whether a finding's `fix` is this command. */
export function isFixedBy({ fix }: Pick<Finding, "fix">, command: FixCommand): boolean {
  return fix.startsWith(`spine ${command}`);
}
