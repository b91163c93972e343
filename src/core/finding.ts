import type { Claim, Surface } from "./item.ts";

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

export interface FindingLocation {
  surface: Surface;
  file: string;
  line: number | null;
  /** What is written there. */
  words: string;
  claim: Claim;
}

export interface Finding {
  kind: FindingKind;
  level: "drift" | "advice";
  task: string;
  title: string;
  locations: FindingLocation[];
  /** Why it was raised. */
  message: string;
  /** The command that settles it. */
  fix: string;
}
