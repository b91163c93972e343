import type { Finding } from "../../core/finding.ts";
import { clientFolderOf } from "../../core/item.ts";
import { findCompletions, type OpenTask } from "../../core/matching/completions.ts";
import { isOpen } from "../../core/task.ts";
import { shorten } from "../../core/text.ts";
import { DAY_MS, localDay } from "../../core/time.ts";
import { harvestEvidence } from "../workspace/evidence.ts";
import { type Commit, changedFiles, recentCommits } from "./commits.ts";
import { itemsOf, locateItems, raise, standingTasks } from "./raise.ts";
import type { BriefTask, Survey } from "./survey.ts";

/** Their parts' commits repeat their words, and their own files prove them, so words are no guide. */
const MADE_OF_PARTS = ["milestone", "phase", "plan", "project"];
const TASK_ID = /\bT-[0-9A-Z]{6}\b/gi;
const MATCHING_ROUNDS = 3;

interface Suspect extends OpenTask {
  task: BriefTask;
  /** The last moment at which it is known to have been open, in milliseconds. */
  openAt: number;
}

function suspectOf(survey: Survey, task: BriefTask): Suspect {
  let openAt = Math.max(
    0,
    Date.parse(task.decidedAt ?? "") || 0,
    task.origin === "store" ? Date.parse(task.createdAt) : 0,
  );
  let noted = "";
  for (const { date, createdAt } of itemsOf(survey, task.id)) {
    if (date && date > noted) noted = date;
    if (createdAt && !date) openAt = Math.max(openAt, Date.parse(createdAt) || 0);
  }
  // Work of the very day of a decision can still be later than it; that of a note's own day cannot be told.
  const dayBefore = openAt > 0 ? localDay(new Date(openAt - DAY_MS)) : "";
  const since = noted > dayBefore ? noted : dayBefore;
  return { task, id: task.id, title: task.title, body: "", client: task.client ?? null, since, openAt };
}

// Git keeps whole seconds.
const isLater = ({ at }: Commit, { openAt }: Suspect): boolean => at + 1000 > openAt;

function byCommit(survey: Survey, { task }: Suspect, commit: Commit, why: string): Finding {
  return raise(survey, "likely-done", task, {
    locations: locateItems(itemsOf(survey, task.id)),
    message: `Commit ${commit.hash.slice(0, 10)} of ${commit.date}, "${shorten(commit.text)}", ${why}.`,
    offered: { kind: "commit", value: commit.hash },
  });
}

function* namedInCommits(survey: Survey, suspects: Map<string, Suspect>, commits: Commit[]): Generator<Finding> {
  for (const commit of commits) {
    for (const id of `${commit.text}\n${commit.body}`.match(TASK_ID) ?? []) {
      const suspect = suspects.get(id.toUpperCase());
      if (!suspect || !isLater(commit, suspect)) continue;
      suspects.delete(suspect.id);
      // If the latest word on a task takes its work back, earlier commits count for nothing.
      if (!/^revert\b/i.test(commit.text)) yield byCommit(survey, suspect, commit, "names it");
    }
  }
}

function isForClient(client: string | null, commit: Commit, files: (string | null)[]): boolean {
  const clients = files.flatMap((file) => clientFolderOf(file ?? "") ?? []);
  if (client === null) return clients.length === 0 || clients.length < files.length;
  return clients.includes(client) || commit.text.toLowerCase().includes(client.toLowerCase());
}

function* describedInCommits(survey: Survey, suspects: Map<string, Suspect>, commits: Commit[]): Generator<Finding> {
  const lists = new Set(survey.readings.flatMap(({ files }) => files));
  const isBookkeeping = (file: string | null): boolean =>
    file === null || lists.has(file) || /(^|\/)\.planning\//.test(file);
  // Whose work a commit is shows only in its files, which are looked up for the matches alone.
  let candidates = commits.map((commit) => ({ ...commit, client: null }));
  let tasks = [...suspects.values()].map((suspect) => ({ ...suspect, client: null }));
  for (let round = 0; round < MATCHING_ROUNDS && tasks.length > 0; round++) {
    const matches = findCompletions(tasks, candidates);
    const changed = changedFiles(survey.workspace.root, [...new Set(matches.map(({ candidate }) => candidate.hash))]);
    const rejected = new Set<string>();
    for (const { task, candidate, why } of matches) {
      const suspect = suspects.get(task) as Suspect;
      const files = changed.get(candidate.hash) ?? [];
      // The commit that wrote a task down repeats its words too.
      const isWork = files.length === 0 || !files.every(isBookkeeping);
      if (isWork && isLater(candidate, suspect) && isForClient(suspect.client, candidate, files)) {
        suspects.delete(task);
        yield byCommit(survey, suspect, candidate, `looks like its completion: ${why}`);
      } else rejected.add(candidate.hash);
    }
    if (rejected.size === 0) return;
    tasks = tasks.filter(({ id }) => suspects.has(id));
    candidates = candidates.filter(({ hash }) => !rejected.has(hash));
  }
}

function* delivered(survey: Survey, suspects: Map<string, Suspect>): Generator<Finding> {
  const deliverables = survey.readings.flatMap((reading) => reading.deliverables ?? []);
  const matches = findCompletions([...suspects.values()], deliverables);
  const proofs = harvestEvidence(
    survey.workspace,
    matches.map(({ candidate }) => candidate),
  );
  for (const [index, { task: id, candidate, why }] of matches.entries()) {
    const { file, line, text, date } = candidate;
    const offered = proofs[index];
    yield raise(survey, "likely-done", (suspects.get(id) as Suspect).task, {
      locations: [...locateItems(itemsOf(survey, id)), { surface: "sessions", file, line, words: text, claim: "done" }],
      message: `A deliverable of ${date} looks like its completion: ${why}.`,
      ...(offered ? { offered } : { suggested: "reported_done" }),
    });
  }
}

export function* likelyDone(survey: Survey): Generator<Finding> {
  const open = [...standingTasks(survey)].filter(({ status, kind }) => isOpen(status) && kind !== "job");
  if (open.length === 0) return;
  const commits = recentCommits(survey.workspace.root);
  if (commits.length === 0 && !survey.readings.some(({ deliverables }) => deliverables?.length)) return;
  const suspects = new Map(open.map((task) => [task.id, suspectOf(survey, task)]));
  yield* namedInCommits(survey, suspects, commits);
  for (const { id, kind, tier } of open) if (MADE_OF_PARTS.includes(kind) || tier === "ephemeral") suspects.delete(id);
  if (commits.length > 0) yield* describedInCommits(survey, suspects, commits);
  yield* delivered(survey, suspects);
}
