import type { HistoryEntry, JobFacts } from "../../core/item.ts";
import { normalise, shorten } from "../../core/text.ts";

type Outcome = JobFacts["recentRuns"][number]["outcome"];

/** What is on record of one job. */
export interface RunRecord {
  recentRuns: JobFacts["recentRuns"];
  history: HistoryEntry[];
}

/** A run as the runtime records it, in its database or its status file. */
export interface RecordedRun {
  result: string | null;
  resultSource?: string | null | undefined;
  completionReason?: string | null | undefined;
  exitCode?: unknown;
  seconds?: unknown;
  trigger?: string | null | undefined;
}

const OUTCOME_WORDS: Record<Outcome, string> = {
  success: "Succeeded",
  failure: "Failed",
  timeout: "Timed out",
  needs_input: "Stopped to ask a question",
  unknown: "Ended with an unknown result",
  running: "Running",
};

export function outcomeOf({ result, resultSource, completionReason }: RecordedRun): Outcome {
  // Recovery closes a stuck row as a failure without having seen how it ended.
  if (resultSource === "inferred") return "unknown";
  if (completionReason === "needs_input") return "needs_input";
  const word = normalise(result ?? "");
  return word === "success" || word === "failure" || word === "timeout" || word === "running" ? word : "unknown";
}

/** A cursor starts with the time at which the run ended, since runs do not end in the order they start. */
export function historyEntry(run: RecordedRun, endedAt: string, cursor: string): HistoryEntry {
  const outcome = outcomeOf(run);
  const seconds = Math.round(Number(run.seconds));
  const isObservedFailure = outcome === "failure" && run.exitCode !== null && run.exitCode !== undefined;
  const note =
    OUTCOME_WORDS[outcome] +
    (seconds > 0 ? ` after ${seconds} s` : "") +
    (isObservedFailure ? `, exit ${shorten(String(run.exitCode), 20)}` : "") +
    (run.trigger === "manual" ? " (started by hand)" : "");
  return { cursor, at: endedAt, type: `run_${outcome}`, actor: "cron", note };
}
