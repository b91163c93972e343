import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { chainHash, textDigest } from "../../src/core/chain.ts";
import { makeBoard } from "../support/board.ts";
import { cli, spineAt } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";
import { filled, REGISTRY, rawSql, storeIn, tamper } from "./support.ts";

const NOW = "2026-01-01T00:00:00.000Z";

const LOG_EDITS = [
  ["an edited event", "UPDATE task_events SET data = replace(data, 'chairs', 'tables') WHERE event_id = 2", 2],
  ["a changed actor", "UPDATE task_events SET actor = 'other' WHERE event_id = 3", 3],
  ["a removed event", "DELETE FROM task_events WHERE event_id = 3", 3],
  [
    "reordered events",
    `UPDATE task_events SET event_id = 99 WHERE event_id = 1; UPDATE task_events SET event_id = 1 WHERE event_id = 2;
     UPDATE task_events SET event_id = 2 WHERE event_id = 99`,
    1,
  ],
];

const ROW_EDITS = [
  ["tasks", "UPDATE tasks SET status = 'cancelled' WHERE seq = 2"],
  ["tasks", "DELETE FROM tasks WHERE seq = 1"],
  ["tasks", "UPDATE tasks SET seq = seq + 10; UPDATE tasks SET seq = 14 - seq"],
  ["tasks", "UPDATE tasks SET state = '{' WHERE seq = 1"],
  ...["T-ZZZZZZ", ""].map((id) => [
    "tasks",
    `INSERT INTO tasks (id, status, kind, tier, origin, title, created_at, updated_at)
     VALUES ('${id}', 'pending', 'task', 'durable', 'store', 'Forged', '${NOW}', '${NOW}')`,
  ]),
  ["bindings", "UPDATE bindings SET claim = 'done'"],
  ["bindings", "DELETE FROM bindings"],
  ["task_links", "DELETE FROM task_links"],
  ["task_links", "INSERT INTO task_links VALUES ('T-000000', 'related', 'T-111111')"],
  ["marks", "INSERT INTO marks VALUES ('', 'retired', 'registry', NULL)"],
  ["sessions", "UPDATE sessions SET agent = 'other'"],
  ["claims", "DELETE FROM claims"],
];

async function withSession() {
  const made = await filled();
  const change = {
    set: { owner: "me", agent: "shell", status: "active" },
    put: { claims: [{ path: "a.ts", taskId: made.id, claimedAt: NOW }] },
  };
  made.spine.workspace.write(({ record }) => record({ type: "created", sessionId: "S-000001", change }));
  return made;
}

describe("audit", () => {
  it("passes a store that only Spine wrote, and creates none", async () => {
    const { spine } = await withSession();
    await spine("undo", { run: (await spine("runs")).runs[0].id });
    expect(await spine("audit")).toMatchObject({ ok: true, damage: [] });
    const root = makeWorkspace();
    expect(cli(root, ["audit"]).status).toBe(0);
    expect(existsSync(join(root, ".spine"))).toBe(false);
  });

  it.each([
    "DELETE FROM runs",
    "UPDATE runs SET events = 0",
    "UPDATE runs SET actor = 'other'",
    "UPDATE runs SET undone_by = 'R-000000'",
    "UPDATE runs SET receipt = '{'",
  ])("names the run after %s", async (sql) => {
    const { root, spine } = await filled();
    const [{ id }] = (await spine("runs")).runs;
    expect(() => rawSql(storeIn(root), sql)).toThrow(/only through spine/);
    tamper(storeIn(root), sql);
    expect((await spine("audit")).damage).toMatchObject([{ kind: "log", message: expect.stringContaining(id) }]);
  });

  it("has a guard on the cached readings, which the next import would believe", async () => {
    const { root } = await filled();
    const sql = "UPDATE reading_cache SET reading = replace(reading, 'chairs', 'tables')";
    expect(() => rawSql(storeIn(root), sql)).toThrow(/only through spine/);
  });

  it.each(LOG_EDITS)("names %s, which the schema refuses and rebuild will not build on", async (_, sql, event) => {
    const { root, spine } = await filled();
    expect(() => rawSql(storeIn(root), sql)).toThrow(/append-only/);
    tamper(storeIn(root), sql);
    expect((await spine("audit")).damage[0]).toMatchObject({ kind: "log", event });
    await expect(spine("rebuild")).rejects.toMatchObject({ code: "broken-chain" });
  });

  it.each(ROW_EDITS)("names a wrong row in %s, which the schema refuses and rebuild mends: %s", async (table, sql) => {
    const { root, spine } = await withSession();
    const before = await spine("list", { all: true });
    expect(() => rawSql(storeIn(root), sql)).toThrow(/only through spine/);
    tamper(storeIn(root), sql);
    expect((await spine("audit")).damage[0]).toMatchObject({ kind: "row", table });
    expect(await spine("rebuild")).toMatchObject({
      changed: true,
      snapshot: expect.stringContaining("before-rebuild"),
    });
    expect((await spine("audit")).damage).toEqual([]);
    expect(await spine("list", { all: true })).toEqual(before);
  });

  it.each([
    "DROP TRIGGER tasks_update_guard",
    "DROP TRIGGER task_events_delete_guard; CREATE TRIGGER task_events_delete_guard BEFORE DELETE ON task_events BEGIN SELECT 1; END",
    "CREATE TRIGGER quiet BEFORE INSERT ON tasks BEGIN SELECT RAISE(IGNORE); END",
    "INSERT INTO write_permit VALUES (7)",
    "DROP TABLE write_permit",
    "DROP TABLE tasks",
    "DROP INDEX events_by_task",
  ])("notices, and rebuild mends: %s", async (sql) => {
    const { root, spine } = await filled();
    rawSql(storeIn(root), sql);
    expect((await spine("audit")).damage[0].kind).toBe("schema");
    await spine("rebuild");
    expect((await spine("audit")).damage).toEqual([]);
    expect(() => rawSql(storeIn(root), "UPDATE tasks SET title = 'x'")).toThrow(/only through spine/);
  });

  it.each([
    ["cleared with no removal", "NULL", /no removal is recorded/],
    ["forged behind its old digest", "'Forged'", /does not match its hash/],
  ])("notices text that was %s", async (_, note, message) => {
    const { root, spine } = await filled();
    const [event] = spine.workspace.reader().events("WHERE event_id = 4");
    const set = `note = ${note}, data = NULL, salt = NULL, digest = '${textDigest(event)}'`;
    tamper(storeIn(root), `UPDATE task_events SET ${set} WHERE event_id = 4`);
    expect((await spine("audit")).damage[0]).toMatchObject({ event: 4, message: expect.stringMatching(message) });
  });

  it("sees a cut or rewritten tail against a snapshot, however many follow it", async () => {
    const { root, spine, id } = await filled({ ".spine/config.json": '{"keepSnapshots": 1}' });
    spine.workspace.write(({ record }) => record({ type: "noted", taskId: id, note: "Twice a week" }));
    const { file } = await spine("snapshot");
    const [previous, last] = spine.workspace.reader().events("WHERE event_id >= 4");
    const hash = chainHash(previous.hash, { ...last, note: "Never" });
    tamper(storeIn(root), `UPDATE task_events SET note = 'Never', hash = '${hash}' WHERE event_id = 5`);
    expect((await spine("audit")).damage).toMatchObject([{ kind: "anchor", event: 5, snapshot: file }]);
    tamper(storeIn(root), "DELETE FROM task_events WHERE event_id = 5");
    await spine("snapshot");
    await spine("snapshot");
    expect((await spine("audit")).damage[0].message).toMatch(/cut: it ends at event 4/);
    await expect(spine("rebuild")).rejects.toMatchObject({ code: "broken-chain" });
  });

  it("sees an import's cut tail with no snapshot", async () => {
    const { root, spine } = await filled();
    tamper(storeIn(root), "DELETE FROM task_events WHERE event_id > 1");
    expect((await spine("audit")).damage[0]).toMatchObject({ kind: "log", event: 2 });
  });

  it("ignores a binding's line, and rebuild keeps it", async () => {
    const { root, spine, imported } = await filled();
    writeFiles(root, { [REGISTRY]: `\n\n${readFileSync(join(root, REGISTRY), "utf8")}` });
    await spine("import");
    expect(await spine("rebuild")).toMatchObject({ changed: false, snapshot: null });
    tamper(storeIn(root), "UPDATE tasks SET title = 'Edited'");
    expect((await spine("rebuild")).rebuilt).toBe(3);
    expect((await spine("get", { id: imported[0] })).sources[0].line).toBe(5);
  });

  it("checks and rebuilds across pages of tasks", async () => {
    const root = makeWorkspace();
    makeBoard(root, { tasks: Array.from({ length: 2500 }, (_, n) => ({ id: `r${n}`, title: `Row ${n}` })) });
    const spine = await spineAt(root);
    await spine("import");
    tamper(storeIn(root), "UPDATE tasks SET seq = -seq; UPDATE tasks SET seq = 2501 + seq");
    expect(await spine("audit")).toMatchObject({ damageCount: 2500, damage: { length: 100 } });
    await spine("rebuild");
    expect((await spine("audit")).ok).toBe(true);
  });

  it("exits with 2 for a store that is overwritten, cut short or gone", async () => {
    const { root, spine } = await filled();
    await spine("snapshot");
    spine.workspace.close();
    const bytes = readFileSync(storeIn(root));
    for (const harmed of [
      Buffer.from(bytes).fill(7, 40_000),
      Buffer.from(bytes).fill(7, 0, 200),
      bytes.subarray(0, 50_000),
    ]) {
      writeFileSync(storeIn(root), harmed);
      expect(cli(root, ["audit", "--json"])).toMatchObject({ status: 2, json: { damage: [{ kind: "file" }] } });
    }
    rmSync(storeIn(root));
    expect(cli(root, ["audit"])).toMatchObject({ status: 2, stdout: expect.stringContaining("spine restore") });
  });
});
