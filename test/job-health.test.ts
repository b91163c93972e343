import { afterEach, expect, it, vi } from "vitest";
import { scheduleOf } from "../src/adapters/cron/schedule.ts";
import { jobFinding } from "../src/core/job-health.ts";

afterEach(() => vi.unstubAllEnvs());

const NOW = new Date("2026-10-20T12:00:00.000Z");
const job = (outcomes, more = {}) => ({
  active: true,
  patterns: ["0 9 * * *"],
  recentRuns: outcomes.map((outcome, index) => ({ at: `2026-10-${20 - index}T09:00:00.000Z`, outcome })),
  ...more,
});

it("is quiet about a paused job, whatever is wrong with it", () => {
  expect(jobFinding(job(["failure"], { active: false, invalid: "Bad time" }), NOW, null)).toBeUndefined();
});

it("gives the cause of an invalid job before anything else", () => {
  expect(jobFinding(job(["failure"], { invalid: "Bad time" }), NOW, null)).toEqual({
    kind: "job-invalid",
    why: "Bad time",
  });
});

it.each([
  [["failure", "success"], /run of 2026-10-20 09:00 UTC failed/],
  [["running", "timeout", "unknown", "failure", "success"], /last 2 runs failed. The latest timed out on 2026-10-19/],
])("finds that %j is failing", (outcomes, why) => {
  expect(jobFinding(job(outcomes), NOW, null)).toEqual({ kind: "job-failing", why: expect.stringMatching(why) });
});

it.each([[["success", "failure"]], [["unknown", "unknown", "success"]], [["needs_input", "failure"]], [["running"]]])(
  "finds nothing in %j",
  (outcomes) => expect(jobFinding(job(outcomes), NOW, null)).toBeUndefined(),
);

it.each([
  ["UTC", "09:00", "daily", "2026-10-19T09:00Z", "2026-10-21T10:00Z"],
  ["UTC", "09:00", "weekdays", "2026-10-16T09:00Z", "2026-10-20T10:00Z"],
  ["UTC", "09:00,17:30", "fri", "2026-10-16T09:00Z", "2026-10-17T18:30Z"],
  ["UTC", "every_90m", "daily", "2026-10-19T09:00Z", "2026-10-20T11:00Z"],
  ["UTC", "every_7h", "daily", "2026-10-19T21:00Z", "2026-10-21T01:00Z"],
  ["Australia/Brisbane", "09:00", "mon", "2026-10-11T23:00Z", "2026-10-20T00:00Z"],
  ["Europe/London", "09:00", "sun", "2026-10-18T08:00Z", "2026-10-26T10:00Z"],
])("in %s, %s %s last run at %s is missed only after %s", (zone, time, days, at, deadline) => {
  vi.stubEnv("TZ", zone);
  const { patterns } = scheduleOf(time, days);
  const facts = { active: true, patterns, recentRuns: [{ at: new Date(at).toISOString(), outcome: "success" }] };
  expect(jobFinding(facts, new Date(deadline), null)).toBeUndefined();
  expect(jobFinding(facts, new Date(Date.parse(deadline) + 1000), null)?.kind).toBe("job-missed");
});

it("says that a job never ran only when others ran after it was due", () => {
  const [known, seen] = ["2026-10-01T00:00:00.000Z", "2026-10-19T00:00:00.000Z"];
  expect(jobFinding(job([]), NOW, known)).toBeUndefined();
  expect(jobFinding(job([], { runtimeSeenAt: seen }), NOW, null)).toBeUndefined();
  expect(jobFinding(job([], { runtimeSeenAt: known }), NOW, known)).toBeUndefined();
  expect(jobFinding(job([], { runtimeSeenAt: seen }), NOW, known)?.kind).toBe("job-missed");
});
