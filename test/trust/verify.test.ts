import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { freshnessOf, horizonAt, needsVerification } from "../../src/core/freshness.ts";
import { STATUSES } from "../../src/core/task.ts";
import { scene } from "../drift/support.ts";
import { cli, commitAll } from "../support/spine.ts";

const [OLD, RECENT] = ["2026-01-01T00:00:00.000Z", "2026-03-19T00:00:00.000Z"];
const verified = (lastVerifiedAt) => ({ verificationStatus: "verified", lastVerifiedAt });

test.each([
  [{ status: "pending" }, "quiet", false],
  [{ status: "pending", riskTier: "high", createdAt: RECENT }, "quiet", false],
  [{ status: "pending", riskTier: "Low" }, "quiet", false],
  [{ status: "blocked", riskTier: "medium" }, "unverified", true],
  [{ status: "pending", riskTier: "high", ...verified(OLD) }, "stale", true],
  [{ status: "pending", ...verified(OLD) }, "stale", false],
  [{ status: "pending", riskTier: "high", createdAt: RECENT, verificationStatus: "failed" }, "failed", true],
  [{ status: "cancelled", riskTier: "high" }, "quiet", false],
  [{ status: "reported_done" }, "unproven", false],
  [{ status: "done" }, "unverified", true],
  [{ status: "done", lastVerifiedAt: RECENT }, "unverified", true],
  [{ status: "done", verificationStatus: "stale" }, "unverified", true],
  [{ status: "done", ...verified(RECENT) }, "verified", false],
  [{ status: "done", ...verified(OLD) }, "stale", true],
])("%j is %s", (facts, label, advised) => {
  const task = { createdAt: OLD, ...facts };
  expect(freshnessOf(task, horizonAt(new Date("2026-03-20")))).toBe(label);
  expect(needsVerification(task, label)).toBe(advised);
});

test("a page counts the same advice as the whole list", async () => {
  const { spine } = await scene({});
  const facts = fc.record({
    status: fc.constantFrom(...STATUSES),
    riskTier: fc.constantFrom(undefined, "LOW", "none", "medium", "high"),
    verificationStatus: fc.constantFrom(undefined, "Verified", "failed", "stale", "pending"),
    lastVerifiedAt: fc.constantFrom(undefined, OLD, RECENT),
    createdAt: fc.constantFrom(OLD, RECENT),
  });
  const base = { title: "A task", kind: "task", tier: "durable", origin: "store", evidence: "exit 0" };
  spine.workspace.write(({ record }) => {
    for (const [index, set] of fc.sample(facts, { seed: 1, numRuns: 1500 }).entries())
      record({ type: "created", taskId: `T-${index}`, change: { set: { ...base, ...set } } });
  });
  for (const status of STATUSES) {
    const { tasks, needVerification } = await spine("list", { status: [status] });
    expect(tasks.filter((task) => task.needsVerification)).toHaveLength(needVerification);
    expect(await spine("list", { status: [status], limit: 1 })).toMatchObject({ needVerification });
  }
});

async function doneWith(spine, evidence) {
  const { id } = await spine("create", { title: "Write the offer" });
  await spine("done", { id, evidence });
  return id;
}

test("a file is checked, followed when it moves, goes stale, and fails when it is gone", async () => {
  const { root, spine, clock, write } = await scene({ "out/offer-acme.md": "Offer" });
  const id = await doneWith(spine, "out/offer-acme.md");
  expect(await spine("get", { id })).toMatchObject({ freshness: "unverified", needsVerification: true });
  expect(await spine("verify", { id })).toMatchObject({ outcome: "verified", found: "present" });
  expect(await spine("get", { id })).toMatchObject({ freshness: "verified", needsVerification: false });
  clock.day = "2026-05-01";
  expect((await spine("list", { all: true })).tasks).toMatchObject([{ freshness: "stale", needsVerification: true }]);
  write({ "archive/.keep": "" });
  renameSync(join(root, "out/offer-acme.md"), join(root, "archive/offer-acme.md"));
  expect(await spine("verify", { id })).toMatchObject({ found: "moved", evidence: "archive/offer-acme.md" });
  rmSync(join(root, "archive/offer-acme.md"));
  const run = cli(root, ["verify", id, "--json"]);
  expect([run.status, run.json]).toMatchObject([1, { status: "done", outcome: "failed", found: "missing" }]);
  expect(cli(root, ["list", "--all"]).stdout).toMatch(
    /\(failed, verify\)\n\n1 task\. Verification advised for 1 task\.\n$/,
  );
});

test.each(["https://example.com/pr/1", "12/12 passed", undefined])("%s takes a given outcome", async (evidence) => {
  const { spine } = await scene({});
  const id = evidence ? await doneWith(spine, evidence) : (await spine("create", { title: "Open" })).id;
  await expect(spine("verify", { id })).rejects.toMatchObject({
    code: "cannot-recheck",
    hint: expect.stringMatching(/--outcome/),
  });
  await spine("verify", { id, outcome: "failed", note: "The page is a 404" });
  const task = await spine("get", { id });
  expect(task.freshness).toBe("failed");
  expect(task.history.at(-1)).toMatchObject({ type: "verification_failed", note: "The page is a 404" });
});

test.each([true, false])("a commit is found in the task's own repository (root is one: %s)", async (isRepository) => {
  const { root, spine, found, write } = await scene({ ".gitignore": "app\n.spine\n" });
  if (isRepository) commitAll(root);
  write({ "app/main.js": "" });
  const { id } = await spine("create", { title: "Ship the app" });
  const set = { status: "done", workspace: "app", evidence: commitAll(join(root, "app")), evidenceKind: "commit" };
  spine.workspace.write(({ record }) => record({ type: "completed", taskId: id, change: { set } }));
  expect(await found("missing-evidence")).toEqual([]);
  expect(await spine("verify", { id })).toMatchObject({ found: "present" });
  rmSync(join(root, "app/.git"), { recursive: true });
  expect(await found("missing-evidence")).toHaveLength(isRepository ? 1 : 0);
  const outcome = await spine("verify", { id }).catch((error) => error);
  expect(outcome).toMatchObject(isRepository ? { outcome: "failed" } : { code: "cannot-recheck" });
});
