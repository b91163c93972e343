import { FINDING_LEVELS, type Finding, type FindingKind, type FindingLocation } from "../../core/finding.ts";
import type { Problem, SourceItem } from "../../core/item.ts";
import {
  authority,
  closedStatements,
  isLive,
  openStatements,
  type Said,
  staleStatements,
} from "../../core/staleness.ts";
import { isOpen, type Task } from "../../core/task.ts";
import { readForImport } from "../import/import.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Survey, surveyOf } from "./survey.ts";

export interface DriftReport {
  findings: Finding[];
  problems: Problem[];
}

function finding(kind: FindingKind, task: Task, locations: FindingLocation[], message: string, fix: string): Finding {
  return { kind, level: FINDING_LEVELS[kind], task: task.id, title: task.title, locations, message, fix };
}

function locate(items: SourceItem[], statements: (item: SourceItem) => Said[]): FindingLocation[] {
  return items.flatMap((item) =>
    statements(item).map(({ line, words, claim }) => ({ surface: item.surface, file: item.file, line, words, claim })),
  );
}

function* contradictions(survey: Survey): Generator<Finding> {
  for (const [id, entries] of survey.entriesByTask) {
    const items = entries.map(({ item }) => item);
    const live = items.filter((item) => isLive(item, survey.today));
    const open = locate(live, openStatements);
    const closed = locate(
      items.filter(({ standing }) => !standing),
      closedStatements,
    );
    const status = entries[0]?.status ?? "pending";
    if (isOpen(status) ? closed.length === 0 : open.length === 0) continue;
    const task = survey.state(id).row;
    const stale = locate(live, (item) => staleStatements(task, item));
    if (stale.length > 0 && isOpen(status)) {
      yield finding("stale-done", task, stale, "Open in the store, but still marked finished.", "spine sync --apply");
    } else if (stale.length > 0) {
      const proof = task.evidence ? `Done, proved by ${task.evidence}` : `It is ${status} in the store`;
      yield finding("stale-open", task, stale, `${proof}, but still marked open.`, "spine sync --apply");
    } else if (!authority(task) && open.length > 0 && closed.length > 0) {
      yield finding(
        "disagreement",
        task,
        [...closed, ...open],
        "One place says finished, another open, and nothing proves either.",
        `spine done ${id} --evidence <proof>`,
      );
    }
  }
}

export function findingsOf(survey: Survey): Finding[] {
  const conflicts = survey.plan.conflicts.map(({ task, entry: { item }, field, store, source }) => {
    const message = `Its ${field} is ${JSON.stringify(store)} in the store and ${JSON.stringify(source)} in the source.`;
    return finding(
      "conflict",
      survey.state(task).row,
      [{ ...item, words: item.title }],
      message,
      `spine update ${task}`,
    );
  });
  const vanished = survey.plan.vanished.map(({ taskId, binding: { surface, file, line = null, title, claim } }) =>
    finding(
      "vanished",
      survey.state(taskId).row,
      [{ surface, file, line, words: title, claim }],
      "It is gone from its source.",
      `spine get ${taskId}`,
    ),
  );
  return [...contradictions(survey), ...conflicts, ...vanished];
}

export async function findDrift(workspace: Workspace): Promise<DriftReport> {
  const readings = await readForImport(workspace);
  return workspace.read((store) => {
    const survey = surveyOf(workspace, store, readings);
    return { findings: findingsOf(survey), problems: survey.plan.problems };
  });
}
