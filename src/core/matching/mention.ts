import type { Surface } from "../item.ts";

/** One wording of a task, as the matcher sees it. */
export interface Mention {
  title: string;
  /** The whole text where the title was cut short; otherwise "". */
  body: string;
  /** "store" for a task that was created by hand. */
  surface: Surface | "store";
  /**
   * The list that holds it. Two entries of one list are different tasks, unless their text is the same.
   * Null when it is in no list any more.
   */
  list: string | null;
  kind: string;
  client: string | null;
  workstream: string | null;
  /** YYYY-MM-DD, where the source is dated. */
  date: string | null;
  /** Whether it says that the work is over. */
  closed: boolean;
}

/** A mention that is already bound to a task. */
export interface KnownMention extends Mention {
  task: string;
}

/** A known task by its id, or an earlier new mention by its index. */
export type MatchTarget = string | number;

export interface MatchResult {
  /** By index of the new mention. One that is absent starts a task of its own. */
  matches: Map<number, { target: MatchTarget; why: string }>;
  /** Likely but not sure. */
  suggestions: { mention: number; target: MatchTarget; why: string }[];
}
