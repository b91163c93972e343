import { type Claim, isClosing } from "../item.ts";
import { type Binding, isOpen, type Status } from "../task.ts";

const STATUS_OF_CLAIM: Readonly<Record<Claim, Status>> = {
  done: "reported_done",
  cancelled: "cancelled",
  active: "in_progress",
  blocked: "blocked",
  deferred: "deferred",
  // A source that contradicts itself has not finished the task.
  conflict: "pending",
  open: "pending",
};
const STRONGEST_FIRST = Object.keys(STATUS_OF_CLAIM) as Claim[];

type Voice = Pick<Binding, "claim" | "proven" | "seen">;

/** The status that a task's sources give it together, whatever order they were read in. */
export function sourceStatus(bindings: readonly Voice[]): Status {
  if (bindings.some(({ proven }) => proven)) return "done";
  const [only] = bindings;
  if (bindings.length <= 1) return STATUS_OF_CLAIM[only?.claim ?? "open"];
  const speakers = firstNonEmpty(
    bindings.filter(({ seen }) => !seen?.standing),
    bindings.filter(({ seen }) => seen?.standing === "snapshot"),
    bindings,
  );
  // A stale copy can follow the note that closed a thread, so closing wins over a later mention.
  const closing = speakers.filter(({ claim }) => isClosing(claim));
  const latest = speakers.reduce((day, { seen }) => (seen?.date && seen.date > day ? seen.date : day), "");
  const deciding = firstNonEmpty(
    closing,
    speakers.filter(({ seen }) => !seen?.date),
    speakers.filter(({ seen }) => seen?.date === latest),
  );
  return STATUS_OF_CLAIM[STRONGEST_FIRST.find((claim) => deciding.some((voice) => voice.claim === claim)) ?? "open"];
}

function firstNonEmpty(...choices: (readonly Voice[])[]): readonly Voice[] {
  return choices.find((voices) => voices.length > 0) ?? [];
}

/** Whether sources that moved from `base` to `theirs` have only caught up with the store. */
export function catchesUp(ours: Status, base: Status, theirs: Status): boolean {
  if (ours === theirs) return true;
  if (ours === "done") return theirs === "reported_done";
  if (ours === "failed") return theirs === "cancelled";
  if (ours === "escalated" && theirs === "blocked") return true;
  return isOpen(ours) && theirs === "pending" && !isOpen(base);
}
