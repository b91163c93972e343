import { groupBy } from "../../core/collections.ts";
import type { Finding } from "../../core/finding.ts";
import type { Surface } from "../../core/item.ts";
import { APART_MARK, MAYBE_SAME_MARK } from "../../core/merge/plan.ts";
import { hasGoneQuiet, quietBefore } from "../../core/rules.ts";
import { marksOfKind } from "../../core/store/marks.ts";
import { afterMerges, isOpen } from "../../core/task.ts";
import { shorten } from "../../core/text.ts";
import { itemsOf, lastSeen, locateItems, named, raise, standingTasks } from "./raise.ts";
import type { BriefTask, Survey } from "./survey.ts";

/** Their owners clear them as a matter of course. */
const FLEETING: readonly Surface[] = ["native-tasks", "statusline", "memory"];

/** The task that `id` stands for after any merges. */
function survivorOf(survey: Survey, id: string): BriefTask | undefined {
  const task = afterMerges(id, (next) => survey.tasks().get(next));
  return task?.erasedAt ? undefined : task;
}

export function* possibleDuplicates(survey: Survey): Generator<Finding> {
  const pairName = (...ids: string[]): string =>
    ids
      .map((id) => survivorOf(survey, id)?.id)
      .sort()
      .join(" ");
  const settled = new Set(marksOfKind(survey.store, APART_MARK).map(({ taskId, key }) => pairName(taskId, key)));
  const pairs = [
    ...marksOfKind(survey.store, MAYBE_SAME_MARK).map(({ taskId, key }) => [taskId, key, ""] as const),
    ...survey.plan.suggestions.map(({ tasks, why }) => [...tasks, `: ${why}`] as const),
  ];
  for (const [first, second, why] of pairs) {
    const [task, other] = [survivorOf(survey, first), survivorOf(survey, second)];
    if (!task || !other || task === other || settled.has(pairName(first, second))) continue;
    if (!isOpen(task.status) && !isOpen(other.status)) continue;
    settled.add(pairName(first, second));
    yield raise(survey, "possible-duplicate", task, {
      locations: locateItems([task, other].flatMap(({ id }) => itemsOf(survey, id).slice(-1))),
      message: `It may be ${other.id}, "${shorten(other.title)}" (${other.status})${why}.`,
      other: named(other),
    });
  }
}

export function* goneQuiet(survey: Survey): Generator<Finding> {
  const before = quietBefore(survey.workspace.now());
  for (const task of standingTasks(survey)) {
    if (!hasGoneQuiet(task, before)) continue;
    const byDate = itemsOf(survey, task.id).sort((a, b) => (a.date ?? "").localeCompare(b.date ?? ""));
    yield raise(survey, "gone-quiet", task, {
      locations: locateItems(byDate.slice(-1)),
      message: `It has not been mentioned since ${task.lastMentioned}.`,
    });
  }
}

export function* vanished(survey: Survey): Generator<Finding> {
  const lasting = survey.plan.vanished.filter(({ binding }) => !FLEETING.includes(binding.surface));
  const before = quietBefore(survey.workspace.now());
  for (const [id, gone] of groupBy(lasting, ({ taskId }) => taskId)) {
    const task = survey.tasks().get(id);
    if (!task || task.erasedAt || !isOpen(task.status)) continue;
    const present = new Set(itemsOf(survey, id).map(({ surface }) => surface));
    const locations = gone
      .filter(({ binding }) => !present.has(binding.surface))
      .map(({ binding }) => lastSeen(binding));
    // Old notes get archived, and their threads are already reported as quiet.
    if (hasGoneQuiet(task, before) && locations.every(({ surface }) => surface === "sessions")) continue;
    if (locations.length === 0) continue;
    yield raise(survey, "vanished", task, {
      locations,
      message: `It is no longer in ${locations[0]?.file}, and nothing says that it was finished.`,
      ...(task.kind === "job" && { actions: ["dismiss", "cancel"] }),
    });
  }
}

export function* unprovenDone(survey: Survey): Generator<Finding> {
  for (const task of standingTasks(survey)) {
    if (task.status !== "reported_done" || task.tier === "ephemeral" || task.archivedAt) continue;
    yield raise(survey, "unproven-done", task, {
      locations: locateItems(itemsOf(survey, task.id).filter(({ claim }) => claim === "done")),
      message: "It is marked done, and nothing proves it.",
    });
  }
}

export function* unimported(survey: Survey): Generator<Finding> {
  if (survey.plan.drafts.length === 0) return;
  for (const [id, entries] of survey.entriesByTask) {
    if (!survey.isPending(id)) continue;
    const waiting = entries.filter(({ action }) => action !== "unchanged" && action !== "conflict");
    const task = survey.tasks().get(id);
    if (waiting.length === 0 || !task || task.erasedAt) continue;
    const isNew = waiting.some(({ action }) => action === "create");
    yield raise(survey, "unimported", task, {
      locations: locateItems(waiting.map(({ item }) => item)),
      message: isNew ? "It is not in the store yet." : "Its sources have changed since the last import.",
      fix: "spine import",
    });
  }
}
