import { groupBy } from "../../core/collections.ts";
import type { Entry } from "./entry.ts";
import { isAction, namesWork } from "./wording.ts";

const FEWEST_BOXES = 5;
const SENTENCE_END = /[.!][*_)]*$/;

/**
 * Someone who gives every task a checkbox writes findings, decisions and explanations as plain bullets. So in such a
 * file, a section that holds only plain sentences, and whose name does not speak of work, holds no tasks.
 */
export function skipCommentary(entries: Entry[]): void {
  const tasks = entries.filter(({ skip }) => !skip);
  const boxes = tasks.filter(({ box }) => box).length;
  if (boxes < FEWEST_BOXES || boxes * 2 <= tasks.length) return;
  for (const [{ state, role, workstream }, section] of groupBy(tasks, ({ place }) => place)) {
    if (state || role || workstream === null || namesWork(workstream)) continue;
    if (section.every(isSentence)) for (const entry of section) entry.skip = "reference";
  }
}

function isSentence({ box, fields, headline: { id, tag, remark, isStruck, text, written } }: Entry): boolean {
  const isTracked = box || id || tag || remark || isStruck || fields.length > 0;
  return !isTracked && SENTENCE_END.test(written) && !isAction(text) && !namesWork(text);
}
