import { posix } from "node:path";
import { proofIn } from "../proof.ts";
import { liveCopy, type Phase } from "./join.ts";
import { isProven, type Plan, setAside } from "./plans.ts";
import { proves, type WorkFile } from "./work-folder.ts";

/** Whether the phase has plans, each has its summary, and the roadmap expects no more of them. */
export function isBuilt({ copies, folder }: Phase, plans: Plan[]): boolean {
  const due = plans.filter((plan) => !setAside(plan));
  if (due.length === 0) return plans.length === 0 && proves(folder?.summaries.get(""));
  const said = copies[0]?.said;
  return due.every(isProven) && (said?.claim === "done" || plans.length >= (said?.plansExpected ?? 0));
}

/**
 * The file that proves a phase finished: its passed VERIFICATION or, where it has none, its last SUMMARY.
 * `awaitsVerification` says that this project verifies its phases and has not moved on from this one.
 */
export function provingFile(phase: Phase, plans: Plan[], awaitsVerification: boolean): WorkFile | undefined {
  const { folder } = phase;
  const claim = phase.copies[0]?.said.claim;
  if (!folder || folder.isAbandoned || claim === "cancelled") return undefined;
  if (folder.verification) {
    // Plans that close gaps are added after a verification.
    const hasWorkLeft = claim !== "done" && plans.some((plan) => plan.file && !isProven(plan) && !setAside(plan));
    return folder.verification.status?.claim === "done" && !hasWorkLeft ? folder.verification : undefined;
  }
  if (!isBuilt(phase, plans) || (awaitsVerification && claim !== "done" && claim !== "conflict")) return undefined;
  return plans.findLast(isProven)?.summary ?? folder.summaries.get("");
}

/** Commits, URLs and files written beside the done mark. The phase's description is older than the work, so it is left out. */
export function proofBesideMark(phase: Phase): string[] {
  const copy = liveCopy(phase) ?? phase.copies[0];
  if (copy?.said.claim !== "done" || phase.folder?.verification) return [];
  const folder = posix.dirname(copy.roadmap.file);
  return proofIn(copy.said.besideStatus)
    .filter((found) => !/(?:ROADMAP|PLAN|CONTEXT|REQUIREMENTS)\.md$/i.test(found))
    .map((found) => (/^(?:phases|milestones|quick)\//.test(found) ? posix.join(folder, found) : found));
}
