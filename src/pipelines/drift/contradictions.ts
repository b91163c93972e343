import { resolve } from "node:path";
import { planCompletions } from "../../adapters/command-centre/write.ts";
import { groupBy } from "../../core/collections.ts";
import type { Finding, FindingLocation } from "../../core/finding.ts";
import { isClosing, place, rowIdOf, type SourceItem, type Surface } from "../../core/item.ts";
import { authority, closedStatements, isLive, openStatements, staleStatements } from "../../core/staleness.ts";
import { isOpen } from "../../core/task.ts";
import { shorten } from "../../core/text.ts";
import { wantedEdits } from "../sync/wanted.ts";
import { lastSeen, locateItems, locateStatements, proofText, raise } from "./raise.ts";
import type { BriefTask, Survey } from "./survey.ts";
import { contestedItems } from "./survey.ts";

const SYNC_FIX = "spine sync --apply";

/** The items that sync would put right, by sync's own rules. */
function syncable(survey: Survey): Set<SourceItem> {
  const { root, now } = survey.workspace;
  const items = new Set(wantedEdits(survey).wanted.map(({ item }) => item));
  const boardRows = [...items].filter(({ surface }) => surface === "command-centre");
  for (const [file, rows] of groupBy(boardRows, (row) => row.file)) {
    const byId = new Map(rows.map((row) => [rowIdOf(row), row]));
    try {
      const { refused } = planCompletions(resolve(root, file), [...byId.keys()], now().toISOString());
      for (const { id } of refused) items.delete(byId.get(id) as SourceItem);
    } catch {
      // The board was read a moment ago. If it is locked now, sync will say so itself.
    }
  }
  return items;
}

function whyStale(task: BriefTask): string {
  if (isOpen(task.status)) return `It was set to ${task.status} in the store, but is still written as finished.`;
  if (task.status === "done") return `Done, proved by ${shorten(proofText(task), 200)}, but still written as open.`;
  return `It was set to ${task.status} in the store, but is still written as open.`;
}

function byHand(task: BriefTask, items: SourceItem[]): string {
  const state = isOpen(task.status) ? "open" : task.status.endsWith("done") ? "done" : "cancelled";
  const step = (surface: Surface, where: string): string => {
    if (surface === "legacy-store") return `dismiss this if you no longer use ${where}`;
    if (surface === "native-tasks" || surface === "statusline") return `ask Claude to update its task list (${where})`;
    if (surface === "command-centre") return `change it on the board (${where})`;
    return `mark it ${state} yourself in ${where}`;
  };
  const locations = locateStatements(items, (item) => staleStatements(task, item));
  const steps = locations.map((location) => step(location.surface, place(location)));
  return `Sync cannot write there: ${[...new Set(steps)].join("; ")}.`;
}

function disagreement(survey: Survey, task: BriefTask, open: FindingLocation[], closed: FindingLocation[]): Finding[] {
  const done = closed.filter(({ claim }) => claim === "done");
  const locations = [...closed, ...open];
  const isSplit =
    done.length > 0 && done.length < closed.length && done[0]?.surface !== closed.find(isCancelled)?.surface;
  // Notes are a diary: a thread that is open one day and closed another contradicts nothing.
  if ((open.length === 0 && !isSplit) || locations.every(({ surface }) => surface === "sessions")) return [];
  const sides = [done.length > 0 && "done", done.length < closed.length && "cancelled", open.length > 0 && "open"];
  const message = `It is written as ${sides.filter(Boolean).join(" and as ")}, and nothing proves either.`;
  const suggested = done.length > 0 ? "reported_done" : "cancel";
  return [raise(survey, "disagreement", task, { locations, message, suggested })];
}

const isCancelled = ({ claim }: FindingLocation): boolean => claim === "cancelled";

/** `stale-open`, `stale-done` and `disagreement`. */
export function* contradictions(survey: Survey): Generator<Finding> {
  const contested = contestedItems(survey);
  // A claim still closes its task after its list is wiped, so it must still be weighed against the other surfaces.
  const clearedClosings = groupBy(
    survey.plan.vanished.filter(({ binding }) => isClosing(binding.claim)),
    ({ taskId }) => taskId,
  );
  let writable: Set<SourceItem> | undefined;
  for (const [id, entries] of survey.entriesByTask) {
    const task = survey.tasks().get(id);
    if (!task || task.erasedAt || task.kind === "job") continue;
    const side = authority(task);
    const cleared = side || isOpen(task.status) ? undefined : clearedClosings.get(id);
    if (!side && !cleared && entries.length === 1 && !entries[0]?.item.statements) continue;
    const items = entries.map(({ item }) => item).filter((item) => !contested.has(item));
    const live = items.filter((item) => isLive(item, survey.today));
    if (!side) {
      const speaking = items.filter(({ standing }) => !standing);
      const written = locateStatements(speaking, closedStatements);
      const closed = written.length > 0 ? written : (cleared ?? []).map(({ binding }) => lastSeen(binding));
      if (closed.length > 0) yield* disagreement(survey, task, locateStatements(live, openStatements), closed);
      continue;
    }
    const stale = live.filter((item) => staleStatements(task, item).length > 0);
    if (stale.length === 0) continue;
    writable ??= syncable(survey);
    const unwritable = stale.filter((item) => !writable?.has(item));
    yield raise(survey, side === "closed" ? "stale-open" : "stale-done", task, {
      locations: locateStatements(stale, (item) => staleStatements(task, item)),
      agreeing: locateStatements(live, side === "closed" ? closedStatements : openStatements),
      message: whyStale(task),
      ...(unwritable.length < stale.length && { fix: SYNC_FIX }),
      ...(unwritable.length > 0 && { byHand: byHand(task, unwritable) }),
    });
  }
}

function valueText(value: unknown): string {
  return value === undefined ? "not set" : shorten(typeof value === "string" ? value : JSON.stringify(value), 200);
}

/** One finding for a task, however many of its fields are held. */
export function* conflicts(survey: Survey): Generator<Finding> {
  for (const [id, held] of groupBy(survey.plan.conflicts, ({ task }) => task)) {
    const fields = [...new Map(held.map((conflict) => [conflict.field, conflict])).values()].map(
      ({ field, store, source }) => ({ field, store: valueText(store), source: valueText(source) }),
    );
    yield raise(survey, "conflict", survey.tasks().get(id) as BriefTask, {
      locations: locateItems([...new Set(held.map(({ entry }) => entry.item))]),
      message: fields
        .map(({ field, store, source }) => `Its ${field} is "${store}" in the store and "${source}" in the source.`)
        .join(" "),
      fields,
    });
  }
}
