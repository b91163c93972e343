import type { Term, Use, Wording } from "./wording.ts";

/** How much a term says, from 1 for one that a single task uses down towards 0. */
export type Rarity = (term: Term) => number;

/** In terms. */
const LONG_WORDING = 12;

export interface Likeness {
  /** About 1 for the same words, 0 for none in common. */
  score: number;
  /** The share of each wording that the other repeats, in the order they were given. */
  coverage: [number, number];
  /** The same for the lead that is repeated less. */
  leadCoverage: number;
  /** The weight of the terms in common: roughly, how many rare words they share. */
  evidence: number;
}

/** How far `other` repeats the whole of a wording, and its lead. */
function coverage(wording: Wording, other: Wording, rarity: Rarity): { whole: number; lead: number; shared: number } {
  let [whole, wholeFound, lead, leadFound, shared] = [0, 0, 0, 0, 0];
  for (const use of wording.uses.values()) {
    const worth = use.weight * rarity(use.term);
    const twin = other.uses.get(use.term);
    whole += worth * use.prominence;
    if (use.inLead) lead += worth;
    if (!twin) continue;
    wholeFound += worth * use.prominence;
    shared += worth;
    if (use.inLead) leadFound += worth * twin.prominence;
  }
  return { whole: wholeFound / (whole || 1), lead: leadFound / (lead || 1), shared };
}

/** A shortened mention is covered by the long one but not the reverse, so the better side counts extra. */
const blend = (a: number, b: number): number => 0.65 * Math.sqrt(a * b) + 0.35 * Math.max(a, b);

export function likeness(a: Wording, b: Wording, rarity: Rarity): Likeness {
  const [ofA, ofB] = [coverage(a, b, rarity), coverage(b, a, rarity)];
  const evidence = Math.min(ofA.shared, ofB.shared);
  const overlap = 0.55 * blend(ofA.whole, ofB.whole) + 0.45 * blend(ofA.lead, ofB.lead);
  // Half of two words is chance; half of twenty is not.
  const trust = Math.min(1.3, (evidence / 3) ** (evidence < 3 ? 0.5 : 0.25));
  const score = overlap * trust + (sharesLeadingId(a, b) ? 0.15 : 0);
  return { score, coverage: [ofA.whole, ofB.whole], leadCoverage: Math.min(ofA.lead, ofB.lead), evidence };
}

/** Whether all that two wordings share is one plain word or one file, and each says more: "invoice", "README.md". */
export function shareOnlyATopic(a: Wording, b: Wording, { coverage }: Likeness): boolean {
  if (Math.max(...coverage) >= 0.6) return false;
  const [only, other] = sharedUses(a, b);
  return only !== undefined && !other && (only.weight <= 1 || only.family === "file");
}

/** Whether two long wordings are each mostly about something else. Long notes on one project always share words. */
export function overlapInPassing(a: Wording, b: Wording, { coverage, leadCoverage }: Likeness): boolean {
  const isLong = Math.min(a.uses.size, b.uses.size) >= LONG_WORDING;
  return isLong && Math.max(...coverage) < (leadCoverage === 0 ? 0.5 : 0.4);
}

/** The terms in common, without the words inside a shared id, which only repeat it. */
function sharedUses(a: Wording, b: Wording): Use[] {
  const shared = [...a.uses.values()].filter(({ term }) => b.uses.has(term));
  const ids = shared.filter(({ family }) => family).map(({ text }) => text.toLowerCase());
  return shared.filter(({ family, text, weight }) => family || weight > 0.5 || !ids.some((id) => id.includes(text)));
}

/** A reference such as an invoice number, which both lead with and few other tasks use. */
function sharesLeadingId(a: Wording, b: Wording): boolean {
  for (const { term, inLead, weight } of a.uses.values())
    if (inLead && weight > 1 && term.tasks <= 2 && b.uses.get(term)?.inLead) return true;
  return false;
}

/** The terms in common that say most, as they were written. */
export function sharedWords(a: Wording, b: Wording, rarity: Rarity): string {
  const worth = (use: Use): number => use.weight * use.prominence * rarity(use.term);
  const shared = sharedUses(a, b);
  const best = new Set(shared.toSorted((x, y) => worth(y) - worth(x)).slice(0, 4));
  return shared
    .filter((use) => best.has(use))
    .map(({ text }) => text)
    .join(", ");
}
