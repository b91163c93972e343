import { pushTo } from "../collections.ts";
import type { Entry } from "./entry.ts";
import type { Identified } from "./identify.ts";
import type { StoreView } from "./view.ts";

/** On a task, keyed by another task's id: a person said that the two are different. */
export const APART_MARK = "apart";

/**
 * Two tasks that a person split have much the same words, so a rewording can match either.
 * It belongs to the one whose item has just left its file.
 */
export function keptApart(surfaces: Identified[], view: StoreView): (entry: Entry, matched: string) => string {
  const twins = new Map<string, string[]>();
  for (const { taskId, key } of view.marks(APART_MARK)) {
    pushTo(twins, taskId, key);
    pushTo(twins, key, taskId);
  }
  const left = new Set<string>();
  for (const { vanished } of twins.size > 0 ? surfaces : [])
    for (const [{ taskId }, { file }] of vanished) left.add(`${taskId}\n${file}`);
  return ({ item }, matched) =>
    [matched, ...(twins.get(matched) ?? [])].find((task) => left.has(`${task}\n${item.file}`)) ?? matched;
}
