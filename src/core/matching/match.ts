import { normalise } from "../text.ts";
import { Cluster, dayOf, type Entry, firmWorkstream } from "./cluster.ts";
import type { KnownMention, MatchResult, Mention } from "./mention.ts";
import { type Candidate, Rewordings } from "./rewordings.ts";
import { isRow, textOf, worthMatching } from "./rows.ts";
import { SameTexts } from "./same-texts.ts";
import type { Wording } from "./wording.ts";

/** A new mention on its way to a task. */
interface Arrival extends Entry {
  index: number;
  cluster?: Cluster;
  wording?: Wording;
}

/** Finds which new mentions name a task that is known, or that an earlier new mention names. */
export function matchMentions(known: KnownMention[], fresh: Mention[]): MatchResult {
  const matcher = new Matcher();
  if (fresh.length === 0) return matcher.result();
  const isWorthMatching = worthMatching(known, fresh);

  const clusters = new Map<string, Cluster>();
  for (const mention of known) {
    if (!isWorthMatching(mention, mention.task)) continue;
    const cluster = clusters.get(mention.task) ?? new Cluster(mention.task);
    clusters.set(mention.task, cluster);
    const entry = entryOf(mention);
    cluster.add(entry);
    matcher.remember(entry, cluster);
  }

  let list: Arrival[] = [];
  for (const [index, mention] of fresh.entries()) {
    if (!isWorthMatching(mention)) continue;
    if (list[0] && !inOneList(list[0].mention, mention)) {
      matcher.place(list);
      list = [];
    }
    list.push({ ...entryOf(mention), index });
  }
  matcher.place(list);
  return matcher.result();
}

function entryOf(mention: Mention): Entry {
  return { mention, key: normalise(textOf(mention)), day: dayOf(mention.date), workstream: firmWorkstream(mention) };
}

function inOneList(a: Mention, b: Mention): boolean {
  return a.surface === b.surface && (isRow(a) || (a.list !== null && a.list === b.list));
}

class Matcher {
  private readonly matches: MatchResult["matches"] = new Map();
  private readonly suggestions: { arrival: Arrival; other: Cluster; why: string }[] = [];
  private readonly sameTexts = new SameTexts();
  private readonly rewordingsByClient = new Map<string | null, Rewordings>();

  /** Makes a mention findable by later ones. */
  remember(entry: Entry, cluster: Cluster, read?: Wording): void {
    if (!this.sameTexts.add(entry, cluster)) return;
    const rewordings = this.rewordings(entry);
    const wording = read ?? rewordings.read(entry.mention);
    if (wording) rewordings.add(wording, entry.mention, cluster);
  }

  /** A task takes one entry of a list, so the list is placed as a whole: same texts first, then the best fits. */
  place(list: Arrival[]): void {
    for (const arrival of list) this.joinSameText(arrival);
    const options = list.flatMap((arrival) => {
      if (arrival.cluster) return [];
      const rewordings = this.rewordings(arrival);
      arrival.wording = rewordings.read(arrival.mention);
      const candidates = arrival.wording ? rewordings.candidates(arrival, arrival.wording) : [];
      return candidates.map((candidate): [Arrival, Candidate] => [arrival, candidate]);
    });
    options.sort((a, b) => b[1].score - a[1].score);
    for (const [arrival, { cluster, isSure, why }] of options) {
      if (isSure && cluster.admits(arrival)) this.join(arrival, cluster, `reworded: ${why}`);
      else this.suggestions.push({ arrival, other: cluster, why });
    }

    for (const arrival of list) {
      // It may repeat an earlier entry of this list.
      if (!arrival.cluster) this.joinSameText(arrival);
      this.remember(arrival, arrival.cluster ?? this.start(arrival), arrival.wording);
    }
  }

  /** Suggests a pair of tasks once, and not at all if some list has since shown them side by side. */
  result(): MatchResult {
    const pairs = new Set<string>();
    const suggestions = this.suggestions.flatMap(({ arrival: { cluster, index }, other, why }) => {
      const pair = JSON.stringify([cluster?.target, other.target].sort());
      if (pairs.has(pair)) return [];
      pairs.add(pair);
      return cluster === other || cluster?.standsBeside(other) ? [] : [{ mention: index, target: other.target, why }];
    });
    return { matches: this.matches, suggestions };
  }

  private joinSameText(arrival: Arrival): void {
    const [only, rival] = this.sameTexts.find(arrival);
    if (only && !rival) this.join(arrival, only, "same text");
  }

  private join(arrival: Arrival, cluster: Cluster, why: string): void {
    arrival.cluster = cluster;
    cluster.add(arrival);
    this.matches.set(arrival.index, { target: cluster.target, why });
  }

  private start(arrival: Arrival): Cluster {
    const atRoot = arrival.mention.client !== null && this.sameTexts.find(arrival, null)[0];
    if (atRoot) this.suggestions.push({ arrival, other: atRoot, why: "same text under a client and in the root" });
    // A registry's heading and a board's project are often two names for one workstream.
    const elsewhere = arrival.workstream !== null && this.sameTexts.find({ ...arrival, workstream: null })[0];
    if (elsewhere) this.suggestions.push({ arrival, other: elsewhere, why: "same text in another workstream" });
    const cluster = new Cluster(arrival.index);
    arrival.cluster = cluster;
    cluster.add(arrival);
    return cluster;
  }

  private rewordings({ mention }: Entry): Rewordings {
    const rewordings = this.rewordingsByClient.get(mention.client) ?? new Rewordings();
    this.rewordingsByClient.set(mention.client, rewordings);
    return rewordings;
  }
}
