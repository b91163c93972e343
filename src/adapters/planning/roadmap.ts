import { groupBy } from "../../core/collections.ts";
import type { Claim, Statement } from "../../core/item.ts";
import type { Outline } from "../markdown/outline.ts";
import type { StatusWords } from "../status-words.ts";
import type { Declaration, PlanLine } from "./declarations.ts";
import type { MilestoneLine } from "./milestone-lines.ts";
import { best, isBacklog, isInRange, likeness, wordsOf } from "./numbers.ts";
import { RoadmapScan } from "./roadmap-scan.ts";
import { settle } from "./statements.ts";

/** All that one roadmap says of one phase. */
export interface RoadmapPhase {
  number: string;
  line: number;
  name: string;
  /** The words of each name that it goes by. */
  names: string[][];
  milestone?: string;
  goal: string;
  description: string;
  dependsOn: string;
  claim: Claim;
  statements: Statement[];
  /** Whether the roadmap gives it any status at all. */
  isStated: boolean;
  /** A table row whose status is no known word. */
  unknown?: Pick<Declaration, "line" | "unknownStatus">;
  besideStatus: string;
  plans: PlanLine[];
  plansExpected: number;
}

export interface Roadmap {
  file: string;
  /** The milestone that a snapshot was taken at. The live roadmap has none. */
  archivedAt?: string;
  phases: RoadmapPhase[];
  milestones: MilestoneLine[];
}

export function readRoadmap(file: string, outline: Outline, words: StatusWords, archivedAt?: string): Roadmap {
  const scan = new RoadmapScan(outline, words);
  const { declarations, milestones } = scan.declarations.length > 0 ? scan : new RoadmapScan(outline, words, true);
  expandShorthand(declarations);
  const phases = [...groupBy(declarations, ({ number }) => number).values()]
    .flatMap(tellApart)
    .map(phaseOf)
    .sort((a, b) => a.line - b.line);
  const ranged = milestones.filter(({ ranges }) => ranges.length > 0).slice(-200);
  for (const phase of phases) {
    // Where numbering restarts or ranges overlap, a phase outside any milestone's block is of the latest.
    if (isBacklog(phase.number)) phase.milestone = undefined;
    else
      phase.milestone ??= ranged.findLast(({ ranges }) =>
        ranges.some((range) => isInRange(phase.number, range)),
      )?.version;
  }
  return { file, archivedAt, phases, milestones };
}

/** A table may write "P3" for the "Phase 3" of the headings. */
function expandShorthand(declarations: Declaration[]): void {
  const named = declarations.filter(({ form }) => typeof form === "string");
  if (named.length === 0 || named.some(({ number }) => number.startsWith("P"))) return;
  for (const row of declarations) row.number = row.number.replace(/^P(?=\d)/, "");
}

const rankOf = ({ form, isWeak }: Declaration): number =>
  (isWeak ? 4 : 0) + (form === "heading" ? 0 : form === "checklist" ? 1 : form === "bullet" ? 3 : 2);

/** Sorts the declarations of one number into phases: usually one, but a number can be used twice. */
function tellApart(declarations: Declaration[]): Declaration[][] {
  const phases: Declaration[][] = [];
  for (const next of declarations.sort((a, b) => rankOf(a) - rankOf(b))) {
    const words = wordsOf(next.name);
    const alike = (phase: Declaration[]): number =>
      Math.max(...phase.slice(0, 5).map(({ name }) => likeness(words, wordsOf(name))));
    const same = best(phases, (phase) => {
      const milestone = phase.slice(0, 5).find((one) => one.milestone)?.milestone;
      const agrees = !milestone || !next.milestone ? 0 : milestone === next.milestone ? 1 : -1;
      const repeatsForm = phase.slice(-5).some(({ form }) => form === next.form);
      if (alike(phase) > 0) return agrees < 0 && repeatsForm ? 0 : 3 + agrees + alike(phase);
      if (next.isWeak && agrees >= 0) return 1;
      return next.name === "" || (agrees >= 0 && !repeatsForm) ? 1.5 + agrees / 2 : 0;
    });
    // "### Phase 3 risks" and "- Phase 3: needs a spike" say nothing of the phase's own status.
    const isAside = same && next.isWeak && typeof next.form === "string" && next.name !== "" && alike(same) === 0;
    if (!same) phases.push([next]);
    else same.push(isAside ? { ...next, name: "", statements: [], isStruck: false } : next);
  }
  return phases;
}

function phaseOf(declarations: Declaration[]): RoadmapPhase {
  const first = <Field extends keyof Declaration>(field: Field): Declaration[Field] | undefined =>
    declarations.find((one) => one[field])?.[field];
  const all = declarations.flatMap(({ statements }) => statements).sort((a, b) => a.line - b.line);
  const counts = declarations.flatMap(({ planCount }) => planCount ?? []);
  const full = counts.find(({ saysComplete }) => saysComplete);
  if (all.length === 0 && full) all.push({ line: full.line, claim: "done", words: full.words });
  const isStruck = first("isStruck") ?? false;
  const { claim, statements } = settle(all, isStruck);
  const number = first("number") ?? "";
  const isParked = claim === "open" && (isBacklog(number) || all.some(({ words }) => /^\W*backlog\b/i.test(words)));
  return {
    number,
    line: declarations.reduce((line, one) => (one.isWeak ? line : Math.min(line, one.line)), first("line") ?? 1),
    name: first("name") ?? "",
    names: declarations.slice(0, 5).map(({ name }) => wordsOf(name)),
    milestone: first("milestone"),
    goal: first("goal") ?? "",
    description: first("description") ?? "",
    dependsOn: first("dependsOn") ?? "",
    claim: isParked ? "deferred" : claim,
    statements,
    isStated: all.length > 0 || isStruck || isParked,
    unknown: declarations.find(({ unknownStatus }) => unknownStatus),
    besideStatus: declarations.map(({ besideStatus }) => besideStatus).join(" "),
    plans: declarations.flatMap(({ plans }) => plans),
    plansExpected: counts.reduce((most, { total }) => Math.max(most, total), 0),
  };
}
