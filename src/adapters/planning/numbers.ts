import { normalise } from "../../core/text.ts";

const PARTS = String.raw`(?:\.[a-z]{0,8}\d{1,4}[a-z]{0,4}){1,5}`;
/** `3`, `03.1`, `3b`, `7.2.bug3`, `G.2c`. A list of parts, never a float. For patterns that ignore case. */
export const PHASE_NUMBER = String.raw`(?:[a-uw-z]?\d{1,6}[a-z]{0,4}(?:${PARTS})?|[a-z]${PARTS})(?![a-z0-9])`;
export const PHASE_WORD = "(?:phase|fase|faza|faz|etapa|étape|giai đoạn|фаза|этап|阶段|階段|フェーズ|페이즈)";

const REFERENCE = new RegExp(
  String.raw`(?:${PHASE_WORD}s?\s*|(^|[,+&/]\s*|\band\s+))(${PHASE_NUMBER})(?:(?:\s?[-–—]\s?| through | to )(${PHASE_NUMBER}))?`,
  "gi",
);

/** Without padding, in upper case. */
export function canonical(number: string): string {
  return number.replace(/(?<!\d)0+(?=\d)/g, "").toUpperCase();
}

export const isBacklog = (number: string): boolean => /^999(?:\.|$)/.test(number);

/** Orders phase numbers and versions. */
export function compareNumbers(a: string, b: string): number {
  const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(9, "0"));
  return a === b ? 0 : padded(a) < padded(b) ? -1 : 1;
}

export interface PhaseRange {
  from: string;
  to: string;
}

/** "1-4" takes in 4.1 and 4B too. */
export function isInRange(number: string, { from, to }: PhaseRange): boolean {
  const whole = from === to ? number : (/^\d+/.exec(number)?.[0] ?? number);
  return compareNumbers(number, from) >= 0 && compareNumbers(whole, to) <= 0;
}

/** A range's ends and the whole numbers between them; of a long range, the last twenty. */
export function numbersIn({ from, to }: PhaseRange): string[] {
  const last = Number.parseInt(to, 10);
  const count = Math.min(20, last - Number.parseInt(from, 10));
  return [from, ...Array.from({ length: count }, (_, at) => String(last - count + 1 + at)), to];
}

/** The phases that a text names: "Phase 2, 3 and Phases 5-7". */
export function phasesNamedIn(text: string): PhaseRange[] {
  const ranges: PhaseRange[] = [];
  let end = 0;
  for (const { 0: found, 1: joiner, 2: from = "", 3: to = from, index } of text.matchAll(REFERENCE)) {
    const isCount = /^ (?:plans?|phases?|tests?)\b|^\//.test(
      text.slice(index + found.length, index + found.length + 8),
    );
    if (joiner !== undefined && (isCount || text.slice(end, index).trim() !== "")) continue;
    ranges.push({ from: canonical(from), to: canonical(to) });
    end = index + found.length;
  }
  return ranges;
}

/** What tells a plan from the others of its phase: "1" for `03-01`, and "" for a phase's only `03-PLAN.md`. */
export function planId(stem: string, phase: string): string {
  const written = canonical(stem.replace(/^[A-Z]{2,8}-(?=\d)/, ""));
  // `03-P01` and `03.01-rigging` are other spellings of `03-01`.
  const isDotted = written.startsWith(`${phase}.`) && /^\d+(?:$|-\D)/.test(written.slice(phase.length + 1));
  const parts = (isDotted ? `${phase}-${written.slice(phase.length + 1)}` : written)
    .replace(/-P(?=\d)/, "-")
    .split("-");
  const hasPhase = parts[0] === phase || (parts.length > 1 && /^\d/.test(parts[0] ?? "") && /^\d/.test(parts[1] ?? ""));
  const own = parts.slice(hasPhase ? 1 : 0);
  // `03-01-rigging-PLAN.md` is summarised in `03-01-SUMMARY.md`, but `03-01-FIX-PLAN.md` is a plan of its own.
  const isLabelled = /^\d/.test(own[0] ?? "") && !/^(?:FIX|GAPS?)?\d*$/.test(own[1] ?? "");
  return isLabelled ? (own[0] ?? "") : own.join("-");
}

const FILLERS = new Set(["a", "an", "and", "for", "in", "of", "on", "phase", "the", "to", "with", "+"]);

export function wordsOf(title: string): string[] {
  return normalise(title.slice(0, 200))
    .split(" ")
    .filter((word) => word !== "" && !FILLERS.has(word));
}

/** From 0 to 1, how far two names or slugs are one name. Below one half it is 0. Tables and slugs shorten names. */
export function likeness(a: string[], b: string[]): number {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  const isSame = (x: string, y: string): boolean =>
    x === y || (Math.min(x.length, y.length) >= 4 && (x.startsWith(y) || y.startsWith(x)));
  const shared = short.filter((word) => long.some((other) => isSame(word, other))).length;
  return shared === 0 || shared * 2 < short.length ? 0 : (shared / short.length + shared / long.length) / 2;
}

/** The candidate with the highest score above 0; the first of equals. */
export function best<T>(candidates: T[], score: (candidate: T) => number): T | undefined {
  let [winner, top]: [T | undefined, number] = [undefined, 0];
  // Real roadmaps reuse a number a few times; the cap keeps absurd ones linear.
  for (const candidate of candidates.slice(-50)) {
    const points = score(candidate);
    if (points > top) [winner, top] = [candidate, points];
  }
  return winner;
}
