import { groupBy, pushTo } from "../../core/collections.ts";
import { versionIn } from "./milestone-lines.ts";
import { best, canonical, compareNumbers, likeness, PHASE_NUMBER, planId, wordsOf } from "./numbers.ts";
import type { Roadmap, RoadmapPhase } from "./roadmap.ts";
import type { PlanningSource } from "./source.ts";
import { readWork, type Work } from "./work-folder.ts";

export interface PhaseFolder extends Work {
  path: string;
  number: string;
  slug: string;
  archivedAt?: string;
  isAbandoned: boolean;
}

export interface Copy {
  roadmap: Roadmap;
  said: RoadmapPhase;
}

/** One phase, wherever it is written. */
export interface Phase {
  number: string;
  milestone?: string;
  /** The live roadmap's first, then the snapshots' from new to old. */
  copies: Copy[];
  folder?: PhaseFolder;
}

const FOLDER_NAME = new RegExp(String.raw`^(?:[a-z][a-z0-9]{1,7}-(?=\d))?(${PHASE_NUMBER})[-_ ]*(.*)`, "i");

export const liveCopy = ({ copies: [first] }: Phase): Copy | undefined =>
  first?.roadmap.archivedAt ? undefined : first;

export function readPhaseFolders(source: PlanningSource): PhaseFolder[] {
  return source.workFolders("phases").flatMap(({ name, path, archive }) => {
    const [, written, slug = ""] = FOLDER_NAME.exec(name) ?? [];
    if (written === undefined) return [];
    const number = canonical(written);
    const archivedAt = archive && (versionIn(archive) ?? archive);
    const work = readWork(source, path, (stem) => planId(stem, number));
    return [{ ...work, path, number, slug, archivedAt, isAbandoned: /abandon/i.test(archive ?? "") }];
  });
}

const alike = (names: string[][], { copies }: Phase): number =>
  Math.max(0, ...copies.slice(0, 5).flatMap(({ said }) => said.names.flatMap((a) => names.map((b) => likeness(a, b)))));

/** `roadmaps` holds the live one first, then the snapshots from new to old. */
export function joinPhases(roadmaps: Roadmap[], folders: PhaseFolder[]): Phase[] {
  const phases: Phase[] = [];
  const byNumber = new Map<string, Phase[]>();
  const add = (phase: Phase): void => {
    phases.push(phase);
    pushTo(byNumber, phase.number, phase);
  };
  const restarted = restartTest();
  for (const roadmap of roadmaps) {
    const byName = groupBy(phases, ({ milestone, copies }) => `${milestone} ${copies[0]?.said.name}`);
    for (const said of roadmap.phases) {
      const copy = { roadmap, said };
      const milestone = said.milestone ?? roadmap.archivedAt;
      const isFree = ({ copies }: Phase): boolean => copies.at(-1)?.roadmap !== roadmap;
      const same =
        best(byNumber.get(said.number) ?? [], (phase) => {
          if (!isFree(phase)) return 0;
          const likeName = alike(said.names, phase);
          if (milestone && phase.milestone === milestone) return 1 + likeName;
          return likeName > 0 && !restarted(phase.copies[0] ?? copy, copy) ? likeName : 0;
        }) ?? best(byName.get(`${milestone} ${said.name}`) ?? [], (phase) => Number(isFree(phase)));
      if (!same) add({ number: said.number, milestone, copies: [copy] });
      else {
        // An older snapshot was taken nearer to the phase's own milestone, unless the phase was still to come.
        const wasGuessed = !same.copies.some((other) => other.said.milestone);
        if (wasGuessed && (said.milestone || said.claim === "done")) same.milestone = milestone;
        same.copies.push(copy);
      }
    }
  }
  for (const folder of placeFolders(folders, phases, byNumber, roadmaps))
    add({ number: folder.number, milestone: folder.archivedAt, copies: [], folder });
  return phases;
}

/** Tells whether numbering began again between a snapshot's phase and a later one of the same number and name. */
function restartTest(): (later: Copy, earlier: Copy) => boolean {
  const answers = new Map<string, boolean>();
  const runOf = ({ roadmap, said }: Copy): Map<string, RoadmapPhase> =>
    new Map(roadmap.phases.filter(({ milestone }) => milestone === said.milestone).map((one) => [one.number, one]));
  const hasRestarted = (later: Copy, earlier: Copy): boolean => {
    const [now, then] = [runOf(later), runOf(earlier)];
    const start = now.get("1");
    if (!start) return false;
    const { milestone } = start;
    if (milestone && (earlier.said.milestone || compareNumbers(milestone, earlier.roadmap.archivedAt ?? "") > 0))
      return true;
    // With no milestone to go by, a roadmap that was only carried on still lists most of the old phases, finished.
    const kept = [...then.values()].filter(({ number, name, claim }) => {
      const same = now.get(number);
      return same && likeness(wordsOf(name), wordsOf(same.name)) > 0 && (claim !== "done" || same.claim === "done");
    });
    return kept.length * 2 <= then.size;
  };
  return (later, earlier) => {
    const pair = [later, earlier].map(({ roadmap, said }) => `${roadmap.file} ${said.milestone}`).join();
    if (!answers.has(pair)) answers.set(pair, hasRestarted(later, earlier));
    return answers.get(pair) === true;
  };
}

/** Gives each folder to its phase, the surest matches first. Returns those that no roadmap declares. */
function placeFolders(folders: PhaseFolder[], phases: Phase[], byNumber: Map<string, Phase[]>, roadmaps: Roadmap[]) {
  const slugOf = (name: string): string => wordsOf(name).join(" ");
  const bySlug = groupBy(phases, ({ copies }) => slugOf(copies[0]?.said.name ?? ""));
  const hasPast = roadmaps.some(
    ({ archivedAt, milestones }) => archivedAt || milestones.some(({ statement }) => statement?.claim === "done"),
  );
  const isOfItsTime = ({ archivedAt }: PhaseFolder, phase: Phase): boolean =>
    archivedAt ? phase.milestone === archivedAt : liveCopy(phase) !== undefined;
  // An archived folder never proves a live phase that is still open in a later milestone.
  const mayHold = (folder: PhaseFolder, phase: Phase): boolean =>
    !phase.folder &&
    (!folder.archivedAt || isOfItsTime(folder, phase) || (liveCopy(phase)?.said.claim ?? "done") === "done");
  /** With another name, it may be a folder that an earlier milestone left behind under a reused number. */
  const mayBeRetitled = (folder: PhaseFolder, phase: Phase): boolean => {
    const said = phase.copies[0]?.said;
    if (folder.archivedAt) return isOfItsTime(folder, phase) || !phase.milestone;
    const isUntouched = liveCopy(phase) && said?.claim === "open" && said.plans.length === 0;
    return !(hasPast && isUntouched && folder.summaries.size > 0 && /[a-z]{3}/i.test(said.name));
  };
  const rounds: ((folder: PhaseFolder) => Phase | undefined)[] = [
    (folder) =>
      best(byNumber.get(folder.number) ?? [], (phase) => {
        const likeName = mayHold(folder, phase) ? alike([wordsOf(folder.slug)], phase) : 0;
        return likeName && likeName + (isOfItsTime(folder, phase) ? 0.3 : 0);
      }),
    (folder) =>
      best(bySlug.get(slugOf(folder.slug) || "-") ?? [], (phase) =>
        Number(!phase.folder && isOfItsTime(folder, phase) && (!hasPast || folder.summaries.size === 0)),
      ),
    (folder) =>
      best(byNumber.get(folder.number) ?? [], (phase) =>
        mayHold(folder, phase) && mayBeRetitled(folder, phase) ? 1 + Number(isOfItsTime(folder, phase)) : 0,
      ),
  ];
  let left = folders.toSorted((a, b) => Number(b.plans.size > 0) - Number(a.plans.size > 0));
  for (const phaseFor of rounds)
    left = left.filter((folder) => {
      const phase = phaseFor(folder);
      if (phase) Object.assign(phase, { folder, milestone: phase.milestone ?? folder.archivedAt });
      return !phase;
    });
  return left.filter(({ plans, summaries }) => plans.size + summaries.size > 0);
}
