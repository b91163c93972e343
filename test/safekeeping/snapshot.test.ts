import { execFile, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { openSqlite } from "../../src/core/sqlite.ts";
import { openStore } from "../../src/core/store/open.ts";
import { MIGRATIONS } from "../../src/core/store/schema.ts";
import { snapshotBeforeUpgrade } from "../../src/pipelines/snapshot/before-upgrade.ts";
import { hooksAt } from "../support/hooks.ts";
import { BIN, cli, isolatedEnv, spineAt } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";
import { confirmed, filled, REGISTRY, rawSql, reader, registry, storeIn, tamper, titles } from "./support.ts";

const isWindows = process.platform === "win32";
const numbers = async (spine) => (await spine("snapshots")).snapshots.map(({ number }) => number);

describe("snapshot", () => {
  it("fails with no store, and creates none", () => {
    const root = makeWorkspace();
    expect(cli(root, ["snapshot", "--json"])).toMatchObject({ status: 1, json: { error: { code: "no-store" } } });
    expect(readdirSync(root)).toEqual([]);
  });

  it("keeps all that are taken in one second, each one private file", async () => {
    const { root, spine } = await filled({}, { clock: () => new Date("2026-05-01T05:00:00Z") });
    const [{ file }] = await Promise.all([spine("snapshot"), spine("snapshot"), spine("snapshot")]);
    expect(await numbers(spine)).toEqual([3, 2, 1]);
    expect(readdirSync(join(root, ".spine/snapshots"))).toHaveLength(3);
    if (!isWindows) expect(statSync(join(root, file)).mode & 0o077).toBe(0);
  });

  it("keeps the newest, though the clock runs backwards", async () => {
    let hour = 0;
    const clock = () => new Date(2026, 4, 1, hour--);
    const { spine } = await filled({ ".spine/config.json": '{"keepSnapshots": 2}' }, { clock });
    for (let count = 0; count < 4; count++) await spine("snapshot");
    expect(await numbers(spine)).toEqual([4, 3]);
  });

  it("keeps each store's snapshots apart", async () => {
    const { root, spine } = await filled();
    const other = await spineAt(root, { db: "other/tasks.db" });
    await other("create", { title: "Elsewhere" });
    await spine("snapshot");
    expect(await numbers(other)).toEqual([]);
    await other("snapshot");
    await confirmed(spine, "restore");
    expect(await titles(spine)).not.toContain("Elsewhere");
    expect([(await spine("audit")).ok, (await other("audit")).ok]).toEqual([true, true]);
  });

  it("is taken before an upgrade", async () => {
    const { root, spine } = await filled();
    const migrations = [...MIGRATIONS, "CREATE TABLE later (a)"];
    openStore(storeIn(root), { migrations, beforeUpgrade: snapshotBeforeUpgrade(spine.workspace) }).close();
    expect((await spine("snapshots")).snapshots).toMatchObject([{ reason: "before-upgrade", anchor: { eventId: 4 } }]);
  });

  it.skipIf(isWindows)("fails clearly when the disk is full, and loses nothing", async () => {
    const { root, spine } = await filled();
    await spine("snapshot");
    const { confirm } = await spine("restore");
    const before = await titles(spine);
    spine.workspace.close();
    writeFiles(root, { [REGISTRY]: registry(...Array.from({ length: 500 }, (_, n) => `Pay invoice ${n}`)) });
    for (const args of [["snapshot"], ["import"], ["restore", "--confirm", confirm]]) {
      const limited = ["-c", 'ulimit -f 128; exec "$@"', "sh", process.execPath, BIN, ...args, "--json"];
      const { stdout } = spawnSync("sh", limited, { cwd: root, env: isolatedEnv(root), encoding: "utf8" });
      expect(JSON.parse(stdout).error.code).toBe("disk-full");
    }
    expect(await titles(spine)).toEqual(before);
    expect((await spine("audit")).ok).toBe(true);
    expect(readdirSync(join(root, ".spine/snapshots"))).toHaveLength(1);
  });
});

describe("restore", () => {
  it("previews, goes back for every open connection, audits clean, and can be taken back", async () => {
    const { root, spine } = await filled();
    const before = await titles(spine);
    await spine("snapshot");
    const { id } = await spine("create", { title: "Later" });
    await spine("snapshot");
    const other = await spineAt(root);
    expect(await spine("restore", { snapshot: "1" })).toMatchObject({ applied: false, eventsLost: 1, tasks: [{ id }] });
    expect(await titles(other)).toContain("Later");
    const { snapshot } = await confirmed(spine, "restore", { snapshot: "1" });
    expect(await titles(other)).toEqual(before);
    await other("create", { title: "After the restore" });
    expect((await spine("audit")).damage).toEqual([]);
    expect((await confirmed(spine, "restore", { snapshot })).tasks).toMatchObject([
      { title: "After the restore", change: "not in the snapshot" },
      { id, change: "comes back" },
    ]);
    expect(await titles(other)).toEqual([...before, "Later"].sort());
    expect((await spine("audit")).damage).toEqual([]);
  });

  it("refuses a token once another task would change", async () => {
    const { spine } = await filled();
    await spine("snapshot");
    const { confirm } = await spine("restore");
    await spine("create", { title: "Later" });
    await expect(spine("restore", { confirm })).rejects.toMatchObject({ code: "stale-confirmation" });
  });

  it("holds its token while agents work, counts their writes and saves them", async () => {
    const { root, spine, id } = await filled();
    await spine("snapshot");
    await spine("update", { id, notes: "Seen in the preview" });
    const { confirm } = await spine("restore");
    hooksAt(root).tool("TaskCreate", { subject: "Read the logs" }, { task: { id: "1" } });
    await spine("update", { id, notes: "Written after it" });
    const { snapshot, ...result } = await spine("restore", { confirm });
    expect(result).toMatchObject({ applied: true, tasks: [{ id }], steps: 1 });
    await confirmed(spine, "restore", { snapshot });
    expect(await titles(spine)).toContain("Read the logs");
    expect((await spine("get", { id })).notes).toContain("Written after it");
  });

  it.each([
    ["saves", () => ({ type: "noted", note: "Just in time" }), 5],
    ["is refused by", (taskId) => ({ type: "noted", taskId, note: "Just in time" }), "stale-confirmation"],
  ])("waits for a write that is under way, and %s it", async (_, draft, outcome) => {
    const { root, spine, id } = await filled();
    await spine("snapshot");
    const other = await spineAt(root);
    const { db } = other.workspace.writer();
    const progress = (message) => {
      if (message !== "Restoring") return;
      db.exec("BEGIN IMMEDIATE; INSERT INTO write_permit VALUES (1)");
      other.workspace.write(({ record }) => record(draft(id)));
      setTimeout(() => db.exec("DELETE FROM write_permit; COMMIT"), 200);
    };
    const savedEvents = async () => (await spine("snapshots")).snapshots[0].anchor.eventId;
    expect(await confirmed(await spineAt(root, { progress }), "restore").then(savedEvents, ({ code }) => code)).toBe(
      outcome,
    );
    expect(await spine("audit")).toMatchObject({ ok: true, events: 5 });
  });

  it("still has a sound snapshot after many sweeps of an altered log, each of which says so", async () => {
    const { root, spine } = await filled({ ".spine/config.json": '{"keepSnapshots":1}' });
    const { file } = await spine("snapshot");
    tamper(storeIn(root), "UPDATE task_events SET actor = 'other' WHERE event_id = 3");
    await spine("reconcile");
    expect(cli(root, ["reconcile"])).toMatchObject({ status: 1, stderr: expect.stringMatching(/damaged\. Event 3 /) });
    expect((await spine("restore")).from).toBe(file);
  });

  it("never issues an id again", async () => {
    const { root, spine } = await filled();
    await spine("snapshot");
    writeFiles(root, { [REGISTRY]: registry("Book the venue") });
    const first = (await spine("import")).items[0].task;
    await confirmed(spine, "restore");
    writeFiles(root, { [REGISTRY]: registry("Hire a caterer") });
    expect((await spine("import")).items[0].task).not.toBe(first);
  });

  it.each([
    ["damaged", (bytes) => bytes.fill(7, 40_000)],
    ["unreadable", (bytes) => bytes.fill(7, 0, 200)],
    ["unreadable", (bytes) => bytes.subarray(0, 50_000)],
    ["missing", () => ""],
  ])("works when the present store is %s, and issues none of its ids again", async (present, harm) => {
    const { root, spine } = await filled();
    const before = await titles(spine);
    await spine("snapshot");
    writeFiles(root, { [REGISTRY]: registry("Book the venue") });
    const lost = (await spine("import")).items[0].task;
    spine.workspace.close();
    const harmed = harm(readFileSync(storeIn(root)));
    if (harmed) writeFileSync(storeIn(root), harmed);
    else rmSync(storeIn(root));
    const result = await confirmed(spine, "restore");
    expect(result.present).toBe(present);
    if (harmed) expect(existsSync(join(root, result.snapshot))).toBe(true);
    expect(await titles(spine)).toEqual(before);
    expect((await spine("audit")).damage).toEqual([]);
    expect((await spine("import")).items[0].task).not.toBe(lost);
  });

  it.each([0, 1])(
    "works on a store with a ruined header that another process has open, after %i writes",
    async (writes) => {
      const { root, spine } = await filled();
      const before = await titles(spine);
      await spine("snapshot");
      spine.workspace.close();
      await (await reader(root)).finishReading();
      if (writes > 0) await spine("create", { title: "Only in the WAL", body: "long ".repeat(20_000) });
      spine.workspace.close();
      writeFileSync(storeIn(root), Buffer.alloc(200), { flag: "r+" });
      await confirmed(spine, "restore");
      expect(await titles(spine)).toEqual(before);
      expect((await spine("audit")).damage).toEqual([]);
    },
  );

  it("passes over damaged snapshots, and refuses one that is named", async () => {
    const { root, spine } = await filled();
    const [good, edited, cut] = [await spine("snapshot"), await spine("snapshot"), await spine("snapshot")];
    tamper(join(root, edited.file), "UPDATE task_events SET actor = 'other'");
    writeFileSync(join(root, cut.file), readFileSync(join(root, cut.file)).subarray(0, 50_000));
    expect(await spine("restore")).toMatchObject({ from: good.file, passedOver: [cut.file, edited.file] });
    for (const snapshot of ["2", "3", REGISTRY])
      await expect(spine("restore", { snapshot })).rejects.toMatchObject({ code: "bad-snapshot" });
    await expect(spine("restore", { snapshot: "9" })).rejects.toMatchObject({ code: "not-found" });
  });

  it("starts a workspace from a file kept elsewhere, and never writes over another program's database", async () => {
    const { root, spine } = await filled();
    const fresh = makeWorkspace();
    copyFileSync(join(root, (await spine("snapshot")).file), join(fresh, "kept.db"));
    const moved = await spineAt(fresh);
    await confirmed(moved, "restore", { snapshot: "kept.db" });
    expect(await titles(moved)).toEqual(await titles(spine));
    spine.workspace.close();
    rmSync(storeIn(root));
    rawSql(storeIn(root), "CREATE TABLE theirs (a)");
    await expect(spine("restore")).rejects.toMatchObject({ code: "not-a-store" });
    const db = openSqlite(storeIn(root));
    expect(db.prepare("SELECT name FROM sqlite_schema").pluck().all()).toEqual(["theirs"]);
    db.close();
  });
});

it.skipIf(isWindows)("survives kill -9 during import, undo, snapshot and restore", { timeout: 180_000 }, async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ["scripts/crash-test.mjs", "8", "1"]);
  expect(JSON.parse(stdout).kills).toEqual({ import: 2, undo: 2, snapshot: 2, restore: 2 });
});
