import { groupBy } from "../../core/collections.ts";
import type { Claim, SourceItem } from "../../core/item.ts";
import { dayIn } from "../dates.ts";
import { joinPhases, liveCopy, type Phase, readPhaseFolders } from "./join.ts";
import { addMilestones, type Milestone, shippedWith } from "./milestones.ts";
import { best, canonical, compareNumbers, isBacklog, numbersIn, phasesNamedIn } from "./numbers.ts";
import { type Identity, identitiesOf } from "./phase-identity.ts";
import { isBuilt, proofBesideMark, provingFile } from "./phase-proof.ts";
import { addPlans, blockBy, linkPlans, plansOf } from "./plans.ts";
import type { Roadmap } from "./roadmap.ts";
import type { PlanningSource } from "./source.ts";

/** A phase with the items made of it. */
export interface AddedPhase extends Phase {
  item: SourceItem;
  plans: Map<string, SourceItem>;
  isClosed: boolean;
}

/** The phases by number, each number's live one first. */
export type Phases = Map<string, AddedPhase[]>;

export function addPhases(source: PlanningSource, roadmaps: Roadmap[]): Phases {
  const phases = joinPhases(roadmaps, readPhaseFolders(source));
  const milestones = addMilestones(source, roadmaps, phases);
  for (const sharers of groupBy(phases, ({ number }) => number).values()) {
    // A shipped range covers a leftover folder, and a phase that a snapshot put in a milestone that never came.
    for (const phase of sharers) {
      const isStray = phase.copies.length === 0 || (sharers.length === 1 && !liveCopy(phase));
      if (isStray && !milestones.has(phase.milestone ?? ""))
        phase.milestone = shippedWith(milestones, phase.number) ?? phase.milestone;
    }
  }
  const unverified = phases.some(({ folder }) => folder?.verification) ? latestWorkedOn(phases) : undefined;
  const added = [...identitiesOf(source, phases, milestones)].flatMap(
    ([phase, identity]) =>
      addPhase(source, phase, identity, milestones.get(phase.milestone ?? ""), phase === unverified) ?? [],
  );
  const byNumber = groupBy(added, ({ number }) => number);
  for (const phase of added) link(phase, byNumber);
  return byNumber;
}

function latestWorkedOn(phases: Phase[]): Phase | undefined {
  return phases
    .filter((phase) => liveCopy(phase) && phase.folder && !phase.folder.archivedAt && phase.folder.summaries.size > 0)
    .sort((a, b) => compareNumbers(a.number, b.number))
    .at(-1);
}

/** What the archives say of a phase on which the live roadmap is silent. A shipped milestone leaves no open work. */
function archivedClaim({ copies, folder }: Phase, milestone: Milestone | undefined): Claim | undefined {
  const claims = copies.filter(({ roadmap }) => roadmap.archivedAt).map(({ said }) => said.claim);
  const settled = claims.find((claim) => claim === "done" || claim === "cancelled" || claim === "deferred");
  return settled ?? (folder?.isAbandoned ? "cancelled" : milestone?.isShipped ? milestone.item.claim : undefined);
}

function addPhase(
  source: PlanningSource,
  phase: Phase,
  identity: Identity,
  milestone: Milestone | undefined,
  awaitsVerification: boolean,
): AddedPhase | undefined {
  const { number, copies, folder } = phase;
  const [first] = copies;
  const live = liveCopy(phase);
  const plans = plansOf(phase);
  const proving = provingFile(phase, plans, awaitsVerification);
  const archived = live?.said.isStated ? undefined : archivedClaim(phase, milestone);
  const name = first?.said.name || (folder?.slug ?? "").replace(/[-_]+/g, " ");
  const shared = { kind: "phase", ref: number, title: name ? `Phase ${number}: ${name}` : `Phase ${number}` };
  const isLive = Boolean(live ?? (folder && !folder.archivedAt && !archived));
  const fromFolder = isBuilt(phase, plans) ? "done" : isBacklog(number) ? "deferred" : "open";
  const claim = live?.said.claim ?? archived ?? (proving ? "done" : fromFolder);
  const proof = proving ? [proving.file] : proofBesideMark(phase);
  // An old snapshot may list a phase that was planned then and has since been renamed or given up.
  const isOutdated = !live && !folder && (!archived || isBacklog(number));
  const item = source.add({
    ...shared,
    ...identity,
    file: first?.roadmap.file ?? folder?.path ?? "",
    line: first?.said.line ?? null,
    body: [...new Set([first?.said.description, copies.find(({ said }) => said.goal)?.said.goal])]
      .filter(Boolean)
      .join("\n\n"),
    claim,
    statements: live?.said.statements ?? [],
    standing: live && archived ? "mention" : isLive ? undefined : "snapshot",
    proof: proof.length > 0 ? proof : undefined,
    parent: milestone?.item.key,
    handles: isLive ? [`phase:${source.folder.path}:${number}`] : undefined,
    completedAt: proving?.day ?? (claim === "done" ? dayIn(first?.said.besideStatus ?? "") : undefined),
    skip: isOutdated ? "reference" : undefined,
  });
  if (isOutdated) return undefined;

  const copy = { ...shared, sameAs: item.key, statements: [] };
  for (const { roadmap, said } of copies.slice(1)) {
    const place = { file: roadmap.file, line: said.line, key: `${item.key}@${roadmap.archivedAt}` };
    source.add({ ...copy, ...place, claim: archived ?? said.claim, standing: "snapshot" });
  }
  if (live && archived && copies.length === 1) {
    const { file, line } = milestone?.item ?? { file: folder?.path ?? "", line: null };
    source.add({
      ...copy,
      kind: "milestone",
      file,
      line,
      key: `${item.key}@milestone`,
      claim: archived,
      standing: "snapshot",
    });
  }
  const said = proving ? "done" : (archived ?? claim);
  const outcome = said === "done" || said === "cancelled" || said === "deferred" ? said : undefined;
  const isClosed = outcome !== undefined && outcome !== "deferred";
  return { ...phase, item, isClosed, plans: addPlans(source, phase, plans, item, outcome) };
}

function link(phase: AddedPhase, byNumber: Phases): void {
  const find = (number: string): AddedPhase | undefined =>
    best(byNumber.get(canonical(number)) ?? [], (other) => (other.milestone === phase.milestone ? 2 : 1));
  linkPlans(phase, phase.plans, (number) => find(number)?.plans);
  // "Phase 2 (which needs Phase 1)" and "Nothing; runs beside Phase 4" name phases that it does not wait for.
  const [needs = ""] = (phase.copies.find(({ said }) => said.dependsOn)?.said.dependsOn ?? "")
    .replace(/\([^()]*\)/g, "")
    .split(
      /^\W*(?:nothing|none)\b|\b(?:but|not|parallel|independent(?:ly)?|before|blocks|phase \S+ (?:is|can|may|runs))\b/i,
    );
  const numbers = phasesNamedIn(needs).flatMap(numbersIn);
  blockBy(
    phase.item,
    numbers.flatMap((number) => find(number)?.item.key ?? []),
  );
}
