export const STAGES = ["spec", "quality"] as const;
export type Stage = (typeof STAGES)[number];

/** `unanswered` stands for a time-out, a crash or output with no verdict at its end. */
export type Outcome = "passed" | "failed" | "unanswered";

export interface Opinion {
  reviewer: string;
  outcome: Outcome;
  findings: string;
}

/** How one stage of the review ended, and what it was looking at. */
export interface Verdict {
  outcome: Outcome;
  /** Configured reviewers, a person's word, or an agent's. */
  by: "reviewers" | "person" | "agent";
  at: string;
  /** The digest of all code in the tree. */
  tree: string;
  criteria: string[];
  opinions: Opinion[];
}

export interface Branch {
  name: string;
  /** The branch that the work is to be merged into. */
  base: string;
  /** The commit that the work began from. */
  from: string;
  /** The commit that it was made at. Absent while it is only planned. */
  madeAt?: string;
}

/** What a finish has got done, so that the next attempt does not repeat it. */
export interface Finishing {
  squash?: { commit: string; of: string };
  merged?: true;
  request?: string;
  issueClosed?: true;
}

/** What the workflow remembers of a task, besides its step. A task that was only reviewed has just its verdicts. */
export interface Flow extends Partial<Record<Stage, Verdict>> {
  /** The repository or folder whose files the step's mode applies to. */
  folder?: string;
  /** The branch to merge into, where that is not the one checked out. */
  base?: string;
  /** A number or a URL. */
  issue?: string;
  branch?: Branch;
  finishing?: Finishing;
}

/** The flow with nothing left that a review or a finish established. */
export function unreviewed({ spec, quality, finishing, ...lasting }: Flow = {}): Flow {
  return lasting;
}
