import type { Term, Use, Wording } from "./wording.ts";

/** Beyond this many terms, a wording has moved from naming its task to discussing it. */
const NAMING_TERMS = 14;
/** With this much in common, scattered differences are a rewording. */
const MUCH_EVIDENCE = 5.5;
const MAX_SWAPPED_TERMS = 4;

const isName = ({ isName, term, weight }: Use): boolean => isName || (weight === 1 && term.isName === true);

/** The first id or date of each family, where the wording is still naming its task. */
function firstIds(wording: Wording): Map<string, Use> {
  const first = new Map<string, Use>();
  let count = 0;
  for (const use of wording.uses.values()) {
    if (++count > NAMING_TERMS) break;
    if (use.family && !first.has(use.family)) first.set(use.family, use);
  }
  return first;
}

/** Whether each has an id, a date or a name of its own where the other has a different one. */
export function nameDifferentThings(a: Wording, b: Wording, evidence: number): boolean {
  const idsOfA = firstIds(a);
  if (idsOfA.size > 0) {
    for (const [family, theirs] of firstIds(b)) {
      const ours = idsOfA.get(family);
      if (!ours) continue;
      const strangers = Number(!b.uses.has(ours.term)) + Number(!a.uses.has(theirs.term));
      // In "step 2, after step 1" the other's id is only referred to.
      if (strangers >= (ours.inLead && theirs.inLead ? 1 : 2)) return true;
    }
  }
  return evidence < MUCH_EVIDENCE && leadsWithOwnName(a, b) && leadsWithOwnName(b, a);
}

function leadsWithOwnName(wording: Wording, other: Wording): boolean {
  for (const use of wording.uses.values()) if (use.inLead && isName(use) && !other.uses.has(use.term)) return true;
  return false;
}

/** A few words that only one wording has, between two shared terms or the edges of a clause. */
interface Gap {
  before: Term | undefined;
  after: Term | undefined;
  uses: Use[];
}

function gapsOf(wording: Wording, other: Wording): Gap[] {
  const gaps: Gap[] = [];
  let gap: Gap = { before: undefined, after: undefined, uses: [] };
  let clause = 0;
  const close = (after: Term | undefined): void => {
    if (gap.uses.length > 0 && gap.uses.length <= MAX_SWAPPED_TERMS && (gap.before || after))
      gaps.push({ ...gap, after });
    gap = { before: after, after: undefined, uses: [] };
  };
  for (const use of wording.uses.values()) {
    if (use.clause !== clause) close(undefined);
    clause = use.clause;
    if (other.uses.has(use.term)) close(use.term);
    else gap.uses.push(use);
  }
  close(undefined);
  return gaps;
}

/**
 * Whether they are one sentence with a different word in the same slot, as in "print the red label" and
 * "print the blue label". That may be a synonym, so it is a doubt and no proof.
 */
export function swapAWord(a: Wording, b: Wording, evidence: number): boolean {
  const theirs = tellingGaps(b, a, evidence);
  return tellingGaps(a, b, evidence).some((gap) =>
    theirs.some((twin) => twin.before === gap.before && twin.after === gap.after && !isShortForm(gap, twin)),
  );
}

/** "prod" for "production", "db" for "database". */
function isShortForm(...gaps: [Gap, Gap]): boolean {
  const [short = "", long = ""] = gaps
    .map(({ uses }) => uses.map(({ text }) => text.toLowerCase()).join(" "))
    .sort((a, b) => a.length - b.length);
  if (!/^[a-z]{2,}$/.test(short) || long.length < short.length + 3 || long.includes(" ")) return false;
  return long.startsWith(short) || (short.length <= 3 && new RegExp(`^${[...short].join(".*?")}`).test(long));
}

/** Past the lead, news is expected. A gap tells more where it is a name, or all that sets two texts apart. */
function tellingGaps(wording: Wording, other: Wording, evidence: number): Gap[] {
  const gaps = gapsOf(wording, other).filter(({ uses }) => uses.some(({ weight }) => weight >= 0.6));
  const sharesLittle = evidence < MUCH_EVIDENCE;
  if (gaps.length === 1 && sharesLittle) return gaps;
  const tells = (use: Use): boolean =>
    (use.inLead && (sharesLittle || gaps.length === 1)) || (isName(use) && (use.inLead || gaps.length <= 2));
  return gaps.filter(({ uses }) => uses.some((use) => use.weight >= 0.6 && tells(use)));
}

/** Whether each opens with a verb that the other lacks: drafting a thing is not sending it. */
export function askDifferentActions(a: Wording, b: Wording, evidence: number): boolean {
  if (evidence >= MUCH_EVIDENCE * 1.5) return false;
  return Boolean(a.action && b.action && !b.uses.has(a.action) && !a.uses.has(b.action));
}
