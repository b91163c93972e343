import { plural } from "../../core/text.ts";

/** The most rows that one list of a report shows. */
export const MOST_ROWS = 200;

export interface Bounded<Row> {
  shown: Row[];
  /** Says what was left out, if anything was. */
  note: string | undefined;
}

/** The first rows of a list that has `total` in all. */
export function bounded<Row>(rows: Row[], noun: string, most: number = MOST_ROWS, total = rows.length): Bounded<Row> {
  const shown = rows.slice(0, most);
  const left = total - shown.length;
  return { shown, note: left > 0 ? `${plural(left, `more ${noun}`)} left out; --json has them all.` : undefined };
}
