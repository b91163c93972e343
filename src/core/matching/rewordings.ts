import type { Cluster, Entry } from "./cluster.ts";
import { type Likeness, likeness, overlapInPassing, sharedWords, shareOnlyATopic } from "./compare.ts";
import { askDifferentActions, nameDifferentThings, swapAWord } from "./differences.ts";
import type { Mention } from "./mention.ts";
import { isRow, textOf } from "./rows.ts";
import { Lexicon, type Wording } from "./wording.ts";
import { WordingIndex } from "./wording-index.ts";

/** Two different tasks that fit this nearly alike leave the choice to a person. */
const CLEAR_LEAD = 0.08;
const WORDINGS_COMPARED = 8;
const REOPENING = /\b(?:reopen|re open|regress|again\b)/;
const UNMATCHED_KINDS = new Set(["job", "milestone"]);

interface Indexed {
  wording: Wording;
  mention: Mention;
  cluster: Cluster;
}

export interface Candidate {
  cluster: Cluster;
  score: number;
  isSure: boolean;
  why: string;
}

type Verdict = Omit<Candidate, "why"> & { pair: [Wording, Wording] };

/** The wordings of one client's tasks, and which of them a new mention rewords. */
export class Rewordings {
  private readonly lexicon = new Lexicon();
  private readonly index = new WordingIndex<Indexed>();

  read(mention: Mention): Wording | undefined {
    return UNMATCHED_KINDS.has(mention.kind) ? undefined : this.lexicon.read(textOf(mention));
  }

  add(wording: Wording, mention: Mention, cluster: Cluster): void {
    cluster.origin ??= wording;
    this.index.add(wording, { wording, mention, cluster }, cluster.terms);
  }

  /** The tasks that it likely means, best first. Only the first can be sure. */
  candidates(entry: Entry, wording: Wording): Candidate[] {
    const scored = this.index
      .near(wording, WORDINGS_COMPARED, ({ cluster }) => cluster.admits(entry))
      .flatMap((other) => this.judge(entry, wording, other) ?? [])
      .sort((a, b) => Number(b.isSure) - Number(a.isSure) || b.score - a.score);
    const ranked = scored.filter((one, at) => scored.findIndex(({ cluster }) => cluster === one.cluster) === at);
    const [best, rival] = ranked;
    const isTie = best && rival && best.score - rival.score < CLEAR_LEAD && best.cluster.standsBeside(rival.cluster);
    return ranked.slice(0, 2).map(({ cluster, score, isSure, pair }, at) => ({
      cluster,
      score,
      isSure: isSure && at === 0 && !isTie,
      why: `both mention ${sharedWords(pair[0], pair[1], this.index.rarity)}`,
    }));
  }

  private judge(entry: Entry, wording: Wording, other: Indexed): Verdict | undefined {
    const { cluster } = other;
    const pair = comparable(wording, other.wording);
    const alike = likeness(...pair, this.index.rarity);
    const { coverage, evidence } = alike;
    const likely = likelyAmong(this.index.tasks, pair[0].uses.size);
    let score = alike.score * circumstances(entry, other);
    if (score < likely || shareOnlyATopic(...pair, alike) || overlapInPassing(...pair, alike)) return undefined;
    if (nameDifferentThings(...pair, evidence)) return undefined;
    const { origin = other.wording } = cluster;
    if (origin !== other.wording && nameDifferentThings(wording, origin, evidence)) return undefined;
    const hasDoubt = swapAWord(...pair, evidence) || askDifferentActions(...pair, evidence);
    if (hasDoubt) score *= 0.75;
    if (score < likely) return undefined;
    // A row's title is often a broad topic, which many a smaller task mentions.
    const isPartOnly = (isRow(entry.mention) || isRow(other.mention)) && Math.min(...coverage) < 0.6;
    const reopens = cluster.isClosed && REOPENING.test(entry.key);
    return { cluster, score, pair, isSure: score >= sureBar(alike) && !(hasDoubt || isPartOnly || reopens) };
  }
}

/** The bar for a suggestion. The more tasks there are and the longer a text is, the more it resembles by chance. */
function likelyAmong(tasks: number, terms: number): number {
  const chances = (tasks * terms) / 280;
  return Math.min(0.4, 0.19 + 0.05 * Math.log2(Math.max(1, chances)));
}

/** The bar for a merge. It is higher where two wordings may share no more than a topic: a customer, a feature. */
function sureBar({ coverage, leadCoverage, evidence }: Likeness): number {
  const best = Math.max(...coverage);
  if (evidence < 2.3 && best < 0.85) return 0.7;
  return leadCoverage < 0.3 || (evidence < 3 && best < 0.65) ? 0.61 : 0.54;
}

/** Against a single task, a bundle stands for its first entry alone. So it never joins two tasks together. */
function comparable(a: Wording, b: Wording): [Wording, Wording] {
  return a.firstOfBundle && b.firstOfBundle ? [a, b] : [a.firstOfBundle ?? a, b.firstOfBundle ?? b];
}

/** How much more or less likely the same words are to be the same task, given where and when they stand. */
function circumstances({ mention, day }: Entry, other: Indexed): number {
  const { cluster } = other;
  let factor = 1;
  if (day !== undefined && cluster.lastDay !== undefined) {
    const days = Math.abs(day - cluster.lastDay);
    factor *= days <= 3 ? 1.05 : days <= 10 ? 1 : days <= 30 ? 0.9 : 0.8;
  }
  if (mention.workstream && other.mention.workstream && mention.workstream !== other.mention.workstream) factor *= 0.9;
  // Joining open work to a closed task would hide it.
  if (cluster.isClosed && !mention.closed) factor *= 0.9;
  const tookItsPlace = other.mention.list === null && other.mention.surface === mention.surface;
  return tookItsPlace ? factor * 1.2 : factor;
}
