import type { SkipReason, Statement } from "../../core/item.ts";
import type { Outline } from "../markdown/outline.ts";
import type { StatedClaim, StatusWords } from "../status-words.ts";
import type { Field } from "./fields.ts";
import type { Headline } from "./headline.ts";

/** The file being read. */
export interface Page {
  outline: Outline;
  statusWords: StatusWords;
}

/** What the headings and labels above an entry say about it. */
export interface Place {
  workstream: string | null;
  /** The status of its section, and the words that give it. */
  state?: { claim: StatedClaim; words: string };
  /**
   * notes: only an explicit box or status makes a task. guide: nothing does.
   * ranking: it may repeat tasks from elsewhere. order: it does, if the file has others.
   */
  role?: "notes" | "guide" | "ranking" | "order";
  parent?: Entry;
}

/** One candidate task, whatever shape it was written in. */
export interface Entry {
  line: number;
  headline: Headline;
  /** Its list number, heading number or `#` cell: a position, which a renumbering changes. */
  number: string | null;
  /** Its checkbox, if it has one. */
  box?: Statement;
  fields: Field[];
  /** Its text as written, without the sub-tasks; "" where the title holds it all. */
  body: string;
  place: Place;
  skip?: SkipReason;
}
