import { execFile, spawnSync } from "node:child_process";
import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { KEPT_REPORTS } from "../../src/pipelines/reconcile/report-files.ts";
import { REGISTRY, registry, scene } from "../drift/support.ts";
import { BIN, cli, isolatedEnv } from "../support/spine.ts";

const FILES = { ...registry("[ ] Renew the domain", "[ ] Send the invoice"), "out/receipt-acme.md": "Paid" };

async function withOneDone() {
  const setting = await scene(FILES);
  await setting.spine("import");
  const id = await setting.idOf("Renew");
  await setting.spine("done", { id, evidence: "out/receipt-acme.md" });
  return { ...setting, id };
}

test("a dry run creates nothing, and says what the run then does", async () => {
  const { root, spine } = await scene(FILES);
  const { run, reports, snapshot, import: imported, ...planned } = await spine("reconcile", { dryRun: true });
  expect([run, reports, snapshot, existsSync(join(root, ".spine"))]).toEqual([null, null, null, false]);
  expect(imported.summary.create).toBe(2);
  expect(await spine("reconcile")).toMatchObject({ ...planned, import: { summary: imported.summary } });
  expect((await spine("runs")).runs.map(({ kind }) => kind)).toEqual(["reconcile", "import"]);
});

test("it reports drift and the sync without applying it, and says what is new and gone", async () => {
  const { root, spine, read, id } = await withOneDone();
  const first = await spine("reconcile");
  expect(first).toMatchObject({ drift: 1, needVerification: 1, syncEdits: 1, newFindings: [{ task: id }] });
  expect(read(first.reports.drift)).toContain("Renew the domain");
  expect(read(first.reports.sync)).toContain("+- [x] Renew the domain");
  expect(read(REGISTRY)).toBe(FILES[REGISTRY]);
  expect(read(".spine/TASKS.md")).toContain("Send the invoice");
  expect(existsSync(join(root, first.snapshot))).toBe(true);
  const findings = [first.newFindings[0].id];
  expect(await spine("reconcile")).toMatchObject({ since: { run: first.run }, newFindings: [], goneFindings: [] });
  expect((await spine("runs")).runs[0]).toMatchObject({ events: 0, receipt: { drift: 1, advice: 0, findings } });
  await spine("sync", { apply: true });
  expect(await spine("reconcile")).toMatchObject({ drift: 0, goneFindings: findings, reports: { sync: null } });
});

test("an unreadable source fails the run, and its findings are not called gone", async () => {
  const { root, spine, write } = await withOneDone();
  await spine("reconcile");
  write({ [REGISTRY]: Buffer.from([0, 159, 146, 150, 0]) });
  const { status, json } = cli(root, ["reconcile", "--json"]);
  expect([status, json.goneFindings]).toEqual([1, []]);
  write(FILES);
  expect(await spine("reconcile")).toMatchObject({ drift: 1, newFindings: [] });
});

test("expired ephemerals are reaped with no decision and no outcome, and undo brings them back", async () => {
  const { spine, clock } = await scene({});
  const { id } = await spine("create", { title: "A step", tier: "ephemeral" });
  await spine("update", { id, status: "blocked" });
  await spine("create", { title: "A lasting task" });
  expect((await spine("reconcile")).expired).toEqual([]);
  clock.day = "2026-03-28";
  const { run, expired } = await spine("reconcile");
  expect(expired).toMatchObject([{ id }]);
  expect(await spine("get", { id })).toMatchObject({ status: "reaped", decidedAt: null, completedBy: null });
  await spine("undo", { run });
  expect((await spine("get", { id })).status).toBe("blocked");
});

test("a session whose process is gone is reaped", async () => {
  const { spine } = await scene({});
  const { id } = await spine("session open", { pid: spawnSync(process.execPath, ["-e", "0"]).pid });
  expect((await spine("reconcile")).reapedSessions).toEqual([id]);
  expect((await spine("reconcile")).reapedSessions).toEqual([]);
});

test("moved evidence is recorded; missing evidence is flagged once, and cleared when it returns", async () => {
  const { root, spine, write, id, clock } = await withOneDone();
  renameSync(join(root, "out"), join(root, "archive"));
  expect((await spine("reconcile")).moved).toMatchObject([{ id, evidence: "archive/receipt-acme.md" }]);
  rmSync(join(root, "archive"), { recursive: true });
  expect(await spine("reconcile")).toMatchObject({ moved: [], missing: [{ id }] });
  expect(await spine("get", { id })).toMatchObject({ status: "done", freshness: "failed" });
  clock.day = "2026-03-21";
  expect(await spine("reconcile")).toMatchObject({ missing: [], counts: { "missing-evidence": 1 } });
  write({ "archive/receipt-acme.md": "Paid" });
  expect((await spine("reconcile")).returned).toMatchObject([{ id }]);
  expect((await spine("get", { id })).freshness).toBe("unverified");
});

test("a person's verdict on missing evidence stands", async () => {
  const { root, spine, id } = await withOneDone();
  rmSync(join(root, "out"), { recursive: true });
  await spine("reconcile");
  await spine("verify", { id, outcome: "verified" });
  await spine("reconcile");
  expect((await spine("get", { id })).freshness).toBe("verified");
});

test("only the newest reports are kept, whatever the clock does", async () => {
  const { root, spine, write, clock } = await scene({});
  const old = Array.from({ length: KEPT_REPORTS }, (_, index) => `${index + 1}_2026-03-20T05-00-00Z_drift.md`);
  write(Object.fromEntries([...old, "mine.md"].map((name) => [`.spine/reports/${name}`, ""])));
  clock.day = "2020-01-01";
  const newest = (await spine("reconcile")).reports.drift.split("/").at(-1);
  expect(readdirSync(join(root, ".spine/reports")).sort()).toEqual([...old.slice(1), "mine.md", newest].sort());
});

test("several at once import once and each leave their own report", async () => {
  const { root, spine } = await scene(FILES);
  const start = () =>
    promisify(execFile)(process.execPath, [BIN, "reconcile", "--json"], { cwd: root, env: isolatedEnv(root) });
  const reports = (await Promise.all([start(), start(), start()])).map(({ stdout }) => JSON.parse(stdout));
  expect(reports.map((report) => report.import.summary.create).sort()).toEqual([0, 0, 2]);
  expect(new Set(reports.map((report) => report.reports.drift)).size).toBe(3);
  expect((await spine("list")).total).toBe(2);
});
