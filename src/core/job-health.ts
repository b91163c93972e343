import { Cron } from "croner";
import type { JobFacts } from "./item.ts";

export interface JobFinding {
  kind: "job-failing" | "job-missed" | "job-invalid";
  why: string;
}

type Run = JobFacts["recentRuns"][number];

// A laptop sleeps through the night, and the day on which clocks go back has 25 hours.
const GRACE_MS = 25 * 3_600_000;

const shown = (at: string): string => `${at.slice(0, 10)} ${at.slice(11, 16)} UTC`;
const hasFailed = ({ outcome }: Run): boolean => outcome === "failure" || outcome === "timeout";

/** What is wrong with a job, if anything. `knownSince` is when it was first imported. */
export function jobFinding(job: JobFacts, now: Date, knownSince: string | null): JobFinding | undefined {
  if (!job.active) return undefined;
  if (job.invalid) return { kind: "job-invalid", why: job.invalid };
  const failing = whyFailing(job.recentRuns);
  if (failing) return { kind: "job-failing", why: failing };
  const missed = whyMissed(job, now, knownSince);
  return missed ? { kind: "job-missed", why: missed } : undefined;
}

function whyFailing(runs: Run[]): string | undefined {
  const known = runs.filter(({ outcome }) => outcome !== "running" && outcome !== "unknown");
  const [latest] = known;
  if (!latest || !hasFailed(latest)) return undefined;
  const lastGood = known.findIndex((run) => !hasFailed(run));
  const streak = lastGood < 0 ? known.length : lastGood;
  const verb = latest.outcome === "timeout" ? "timed out" : "failed";
  if (streak === 1) return `Its run of ${shown(latest.at)} ${verb}, and none has succeeded since.`;
  return `Its last ${streak} runs failed. The latest ${verb} on ${shown(latest.at)}.`;
}

function whyMissed(job: JobFacts, now: Date, knownSince: string | null): string | undefined {
  const [latest] = job.recentRuns;
  if (latest) {
    if (!isOverdue(job.patterns, latest.at, now.getTime())) return undefined;
    return `It has not run since ${shown(latest.at)} and is more than a day overdue. Check that the scheduler is running.`;
  }
  // Run records are usually git-ignored, so their absence counts only while other jobs' records keep arriving.
  if (!knownSince || !job.runtimeSeenAt) return undefined;
  if (!isOverdue(job.patterns, knownSince, Math.min(now.getTime(), Date.parse(job.runtimeSeenAt)))) return undefined;
  return "It has never run, though other jobs have run since it was due.";
}

function isOverdue(patterns: string[], since: string, until: number): boolean {
  return patterns.some((pattern) => {
    const due = new Cron(pattern).nextRun(new Date(since));
    return due !== null && due.getTime() + GRACE_MS < until;
  });
}
