import { groupBy } from "../../core/collections.ts";
import type { Claim, SourceItem } from "../../core/item.ts";
import { liveCopy, type Phase } from "./join.ts";
import type { MilestoneLine } from "./milestone-lines.ts";
import { compareNumbers, isInRange } from "./numbers.ts";
import type { Roadmap } from "./roadmap.ts";
import type { PlanningSource } from "./source.ts";

export interface Milestone {
  item: SourceItem;
  isShipped: boolean;
  lines: MilestoneLine[];
}

const isClosed = (claim: Claim | undefined): boolean => claim === "done" || claim === "cancelled";

/** Adds an item for each milestone that the live roadmap names, that was archived, or that has phases. */
export function addMilestones(source: PlanningSource, roadmaps: Roadmap[], phases: Phase[]): Map<string, Milestone> {
  const mentions = roadmaps.flatMap((roadmap) => roadmap.milestones.map((said) => ({ roadmap, said })));
  const byVersion = groupBy(mentions, ({ said }) => said.version);
  const members = groupBy(phases, ({ milestone }) => milestone);
  const snapshots = new Map(roadmaps.map((roadmap) => [roadmap.archivedAt, roadmap]));
  const versions = new Set([...byVersion.keys(), ...snapshots.keys(), ...members.keys()]);
  const milestones = new Map<string, Milestone>();
  for (const version of [...versions].filter((one) => one !== undefined).sort(compareNumbers)) {
    const [named = [], own = [], snapshot] = [byVersion.get(version), members.get(version), snapshots.get(version)];
    const live = named.filter(({ roadmap }) => !roadmap.archivedAt);
    const liveClaims = own.flatMap((phase) => liveCopy(phase)?.said.claim ?? []);
    const folder = own.find((phase) => phase.folder?.archivedAt === version)?.folder;
    const stated = live.find(({ said }) => said.statement)?.said.statement;
    const wasShipped = Boolean(snapshot ?? folder) || named.some(({ said }) => said.statement?.claim === "done");
    if (live.length + liveClaims.length === 0 && !wasShipped) continue;

    const isFinished = liveClaims.every(isClosed);
    let claim: Claim = stated?.claim ?? (liveClaims.length > 0 && isFinished ? "done" : "open");
    if (wasShipped && (isFinished || !stated))
      claim = folder?.isAbandoned || claim === "cancelled" ? "cancelled" : "done";
    const [first] = named;
    const copy = own[0]?.copies[0];
    const isLive = live.length + liveClaims.length > 0;
    const item = source.add({
      file: first?.roadmap.file ?? snapshot?.file ?? copy?.roadmap.file ?? folder?.path ?? source.folder.path,
      line: first?.said.line ?? (snapshot ? 1 : (copy?.said.line ?? null)),
      kind: "milestone",
      ref: /^Milestone ([^:]+)/.exec(first?.said.title ?? "")?.[1] ?? version,
      key: source.name("milestone", version),
      title: first?.said.title ?? `Milestone ${version}`,
      claim,
      // GSD closes a milestone by archiving it, which no edit of one word can stand in for.
      statements: [],
      standing: isLive ? undefined : "snapshot",
      completedAt: claim === "done" ? named.find(({ said }) => said.day)?.said.day : undefined,
    });
    const isShipped = isClosed(claim) && (wasShipped || stated !== undefined);
    milestones.set(version, { item, isShipped, lines: named.map(({ said }) => said) });
  }
  return milestones;
}

/** The shipped milestone whose range of phases takes in a number. */
export function shippedWith(milestones: Map<string, Milestone>, number: string): string | undefined {
  for (const [version, { isShipped, lines }] of milestones)
    if (isShipped && lines.some(({ ranges }) => ranges.some((range) => isInRange(number, range)))) return version;
  return undefined;
}
