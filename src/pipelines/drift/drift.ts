import { hash } from "node:crypto";
import {
  type DriftReport,
  FINDING_LEVELS,
  type Finding,
  type FindingKind,
  type FindingLocation,
} from "../../core/finding.ts";
import type { SourceItem } from "../../core/item.ts";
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

export type { DriftReport };

function finding(kind: FindingKind, task: Task, locations: FindingLocation[], message: string, fix: string): Finding {
  const { id, title, status } = task;
  const name = `F-${hash("sha1", `${kind} ${id} ${title}`).slice(0, 8).toUpperCase()}`;
  return { id: name, kind, level: FINDING_LEVELS[kind], task: id, title, status, locations, message, fix, actions: [] };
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
    const findings = findingsOf(survey);
    const counts: DriftReport["counts"] = {};
    for (const { kind } of findings) counts[kind] = (counts[kind] ?? 0) + 1;
    const drift = findings.filter(({ level }) => level === "drift").length;
    const surfaces = readings.filter(({ files }) => files.length > 0).map(({ surface }) => surface);
    const totals = { counts, drift, advice: findings.length - drift, dismissed: 0, nextOffset: null };
    return { findings, ...totals, imported: workspace.hasStore, surfaces, problems: survey.plan.problems };
  });
}
