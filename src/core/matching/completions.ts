import { likeness, sharedWords } from "./compare.ts";
import { nameDifferentThings, swapAWord } from "./differences.ts";
import { Lexicon, type Wording } from "./wording.ts";
import { WordingIndex } from "./wording-index.ts";

export interface OpenTask {
  id: string;
  title: string;
  body: string;
  client: string | null;
  /** The last day on which it is known to have been open, YYYY-MM-DD. */
  since: string;
}

/** A commit's subject or a line of a session's Deliverables. */
export interface FinishedWork {
  text: string;
  /** YYYY-MM-DD, or an ISO time. */
  date: string;
  client: string | null;
}

export interface Completion<Work extends FinishedWork> {
  task: string;
  candidate: Work;
  why: string;
}

const TASKS_COMPARED = 6;
const MIN_SCORE = 0.55;
/** The share of the task's title that the work must repeat. */
const MIN_COVERAGE = 0.55;
const COMMIT_TYPE = /^(?:feat|fix|chore|docs|refactor|test|perf|build|ci|style)(?:\(([^)]*)\))?!?:/i;
/** Work that only notes, plans, begins or takes back the task. */
const UNFINISHED =
  /^\W*(?:revert|plan(?:ned)?|start(?:ed)?|began|begin|prepare[ds]?|note[ds]?|investigated?)\b|\b(?:wip|todos?|not(?: yet)?|partial(?:ly)?|part \d|in progress|pending|awaiting|blocked|still|(?:first|rough) (?:draft|pass))\b/i;

/** For each task, the later piece of work that looks most like its completion, if any does. In task order. */
export function findCompletions<Work extends FinishedWork>(tasks: OpenTask[], candidates: Work[]): Completion<Work>[] {
  if (tasks.length === 0 || candidates.length === 0) return [];
  const lexicon = new Lexicon();
  const index = new WordingIndex<{ task: OpenTask; wording: Wording }>();
  for (const task of tasks) {
    const wording = lexicon.read(task.title);
    // Finishing one entry of a bundle does not finish the bundle.
    if (!wording.firstOfBundle) index.add(wording, { task, wording });
  }

  const best = new Map<OpenTask, Completion<Work> & { score: number }>();
  for (const candidate of candidates) {
    const text = candidate.text.replace(COMMIT_TYPE, "$1").trim();
    const doubt = UNFINISHED.exec(text)?.[0].toLowerCase();
    const work = lexicon.read(text);
    const couldFinish = ({ task }: { task: OpenTask }): boolean =>
      task.client === candidate.client && candidate.date.slice(0, 10) > task.since;
    for (const { task, wording } of index.near(work, TASKS_COMPARED, couldFinish)) {
      const { score, coverage, evidence } = likeness(wording, work, index.rarity);
      if (score < MIN_SCORE || coverage[0] < MIN_COVERAGE || score <= (best.get(task)?.score ?? 0)) continue;
      if (doubt && !isOwnWord(doubt, task)) continue;
      if (nameDifferentThings(wording, work, evidence) || swapAWord(wording, work, evidence)) continue;
      const why = `both mention ${sharedWords(wording, work, index.rarity)}`;
      best.set(task, { task: task.id, candidate, why, score });
    }
  }
  return tasks.flatMap((task) => {
    const found = best.get(task);
    return found ? [{ task: found.task, candidate: found.candidate, why: found.why }] : [];
  });
}

/** "Revert the price change" is finished by a revert. */
function isOwnWord(word: string, { title }: OpenTask): boolean {
  return title.toLowerCase().startsWith(word.slice(0, 4));
}
