import { hash } from "node:crypto";
import {
  ACTIONS_BY_KIND,
  FINDING_LEVELS,
  type Finding,
  type FindingKind,
  type FindingLocation,
  type NamedTask,
  type Resolution,
} from "../../core/finding.ts";
import type { SourceItem } from "../../core/item.ts";
import { type Said, statementsOf } from "../../core/staleness.ts";
import type { Binding } from "../../core/task.ts";
import type { BriefTask, Survey } from "./survey.ts";

const BARE_STATUS_LENGTH = 20;

type Details = Pick<Finding, "locations" | "message"> &
  Partial<Pick<Finding, "agreeing" | "byHand" | "offered" | "other" | "fields" | "fix" | "actions">> & {
    /** The action that `fix` takes, where that is not the kind's first. */
    suggested?: Resolution;
  };

export function named({ id, title, status }: BriefTask): NamedTask {
  return { task: id, title, status };
}

export function raise(survey: Survey, kind: FindingKind, task: BriefTask, details: Details): Finding {
  const { suggested, actions = ACTIONS_BY_KIND[kind], ...rest } = details;
  // Until a task is imported its id can pass to another, so the title is part of the finding's id.
  const digest = hash("sha1", `${kind} ${task.id} ${details.other?.task} ${task.title}`);
  const id = `F-${digest.slice(0, 8).toUpperCase()}`;
  const finding: Finding = {
    id,
    kind,
    level: FINDING_LEVELS[kind],
    task: task.id,
    title: task.title,
    status: task.status,
    // A task's id can come from an earlier store, so a command names only the finding's.
    fix: `spine resolve ${id} --action ${suggested ?? actions[0]}`,
    actions,
    ...rest,
  };
  if (task.evidence) finding.evidence = task.evidence;
  const phase = task.kind === "plan" && task.parent ? survey.tasks().get(task.parent) : undefined;
  if (phase) finding.phase = named(phase);
  return finding;
}

export function itemsOf(survey: Survey, taskId: string): SourceItem[] {
  return survey.entriesByTask.get(taskId)?.map(({ item }) => item) ?? [];
}

/** A statement can be a bare box or status word, which says little without its item. */
function withTitle(words: string, title: string): string {
  if (words.length > BARE_STATUS_LENGTH || words.includes(title)) return words;
  return words.startsWith("[") ? `${words} ${title}` : `${title} (${words})`;
}

export function locateStatements(
  items: SourceItem[],
  statements: (item: SourceItem) => Said[] = statementsOf,
): FindingLocation[] {
  const locations: FindingLocation[] = [];
  for (const item of items) {
    const { surface, file } = item;
    for (const { line, words, claim } of statements(item))
      locations.push({ surface, file, line, words: words ? withTitle(words, item.title) : item.title, claim });
  }
  return locations;
}

/** One location for each item, however often it states its status. */
export function locateItems(items: SourceItem[]): FindingLocation[] {
  return items.map(({ surface, file, line, title, claim }) => ({ surface, file, line, words: title, claim }));
}

/** Tasks that can have findings: neither merged away nor erased. */
export function* standingTasks(survey: Survey): Generator<BriefTask> {
  for (const task of survey.tasks().values()) if (!task.mergedInto && !task.erasedAt) yield task;
}

/** A commit by its short name; any other proof as it is stored. */
export function proofText({ evidence = "", evidenceKind }: Pick<BriefTask, "evidence" | "evidenceKind">): string {
  return evidenceKind === "commit" ? `commit ${evidence.slice(0, 10)}` : evidence;
}

/** Where an item stood before it left its source. */
export function lastSeen({ surface, file, line, title, claim }: Binding): FindingLocation {
  return { surface, file, line: line ?? null, words: title, claim };
}
