import type { Term, Use, Wording } from "./wording.ts";

/** Beyond this many terms, a wording has moved from naming its task to discussing it. */
const NAMING_TERMS = 14;
const MAX_SWAPPED_TERMS = 4;

const isName = ({ isName, term, weight }: Use): boolean => weight === 1 && (isName || term.isName === true);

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
export function nameDifferentThings(a: Wording, b: Wording): boolean {
  const idsOfA = firstIds(a);
  if (idsOfA.size > 0) {
    for (const [family, theirs] of firstIds(b)) {
      const ours = idsOfA.get(family);
      if (ours && !b.uses.has(ours.term) && !a.uses.has(theirs.term)) return true;
    }
  }
  return leadsWithOwnName(a, b) && leadsWithOwnName(b, a);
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
export function swapAWord(a: Wording, b: Wording): boolean {
  const isShort = Math.max(a.uses.size, b.uses.size) <= NAMING_TERMS;
  const matters = ({ uses }: Gap): boolean =>
    uses.some((use) => use.weight >= 0.6 && (use.inLead || isShort || isName(use)));
  const theirs = gapsOf(b, a).filter(matters);
  return gapsOf(a, b).some(
    (gap) => matters(gap) && theirs.some(({ before, after }) => before === gap.before && after === gap.after),
  );
}

/** Whether each opens with a verb that the other lacks: drafting a thing is not sending it. */
export function askDifferentActions(a: Wording, b: Wording): boolean {
  return Boolean(a.action && b.action && !b.uses.has(a.action) && !a.uses.has(b.action));
}
