import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { openSqlite } from "../src/core/sqlite.ts";
import { openStore } from "../src/core/store/open.ts";
import { MIGRATIONS } from "../src/core/store/schema.ts";
import { withBoard } from "./support/board.ts";
import { mcpAt } from "./support/mcp.ts";
import { cli, commitAll, git, spineAt } from "./support/spine.ts";
import { expectSoundStore } from "./support/store.ts";
import { makeWorkspace, writeFiles } from "./support/workspace.ts";

const STORE = ".spine/tasks.db";

test.each([
  ["a text file", (root) => writeFiles(root, { [STORE]: "my notes\n".repeat(99) }), "not-a-store"],
  [
    "another program's database",
    (root) => withBoard(root, (db) => db.exec("CREATE TABLE tasks (id)"), STORE),
    "not-a-store",
  ],
  [
    "a newer release's store",
    (root) => {
      cli(root, ["create", "x"]);
      withBoard(root, (db) => db.pragma("user_version = 99"), STORE);
    },
    "newer-store",
  ],
])("%s is refused untouched", (_, prepare, code) => {
  const root = makeWorkspace();
  prepare(root);
  const before = readFileSync(join(root, STORE));
  for (const args of [["list"], ["create", "y"], ["import"]])
    expect(cli(root, [...args, "--json"]).json.error.code).toBe(code);
  expect(readFileSync(join(root, STORE)).equals(before)).toBe(true);
});

test("the store is private and git ignores it, but not its config", () => {
  const root = makeWorkspace({ ".spine/config.json": "{}" });
  cli(root, ["create", "x"]);
  commitAll(root);
  expect(git(root, "ls-files")).toBe(".spine/config.json");
  if (process.platform !== "win32")
    for (const path of [".spine", STORE]) expect(statSync(join(root, path)).mode & 0o077).toBe(0);
});

test("--db wins over SPINE_DB, which wins over the config", () => {
  const root = makeWorkspace({ ".spine/config.json": '{"store":"data/a.db"}' });
  cli(root, ["create", "x", "--db", "c.db"], { env: { SPINE_DB: "b.db" } });
  expect(readdirSync(root).sort()).toEqual([".spine", "c.db"]);
  cli(root, ["create", "x"], { env: { SPINE_DB: "b.db" } });
  expect(existsSync(join(root, "data"))).toBe(false);
  cli(root, ["create", "x"]);
  expect(existsSync(join(root, "data/a.db"))).toBe(true);
});

test("an upgrade is announced first, keeps every event, and locks out the old release", async () => {
  const root = makeWorkspace();
  const old = await spineAt(root);
  await old("create", { title: "Before the upgrade" });
  const events = [...old.workspace.reader().events("")];
  const versionsSeen = [];
  const upgraded = openStore(join(root, STORE), {
    migrations: [...MIGRATIONS, "ALTER TABLE tasks ADD COLUMN colour TEXT"],
    beforeUpgrade: (db) => versionsSeen.push(db.pragma("user_version", { simple: true })),
  });
  expect(versionsSeen).toEqual([MIGRATIONS.length]);
  expect([...upgraded.events("")]).toEqual(events);
  upgraded.close();
  await expect(old("create", { title: "After" })).rejects.toMatchObject({ code: "newer-store" });
});

test("the schema itself refuses done without evidence", async () => {
  const root = makeWorkspace();
  const spine = await spineAt(root);
  const { id } = await spine("create", { title: "x" });
  const db = openSqlite(join(root, STORE));
  db.exec("DROP TRIGGER tasks_update_guard");
  expect(() => db.exec("UPDATE tasks SET status = 'done'")).toThrow("done_needs_evidence");
  db.close();
  const force = (status) => () =>
    spine.workspace.write(({ record }) => record({ type: "updated", taskId: id, change: { set: { status } } }));
  expect(force("done")).toThrow("done_needs_evidence");
  await spine("done", { id, evidence: "exit 0" });
  expect(force("pending")).toThrow("done_is_left_by_reopening");
});

test("text that UTF-8 cannot hold, and NUL, leave the chain whole", async () => {
  const spine = await spineAt(makeWorkspace());
  const { id } = await spine("create", { title: "half \ud83d", body: "a\0b 😀" });
  await spine("update", { id, status: "blocked", reason: "\udc00" });
  expect(await spine("get", { id })).toMatchObject({ title: "half \ufffd", body: "a\0b 😀" });
  expectSoundStore(spine);
});

test.each(MIGRATIONS.map((_, index) => index + 1))("a store of format %i opens whole, and takes writes", (format) => {
  const root = makeWorkspace({ [STORE]: gunzipSync(readFileSync(`fixtures/stores/format-${format}.db.gz`)) });
  expect(cli(root, ["list", "--all", "--json"]).json.total).toBe(26);
  expect(cli(root, ["get", "T-53V5GS", "--json"]).json).toMatchObject({
    status: "done",
    evidence: "3/3 passed",
    children: [{ title: "Order the rye" }],
    sources: expect.arrayContaining([expect.objectContaining({ surface: "registry", line: 6 })]),
  });
  expect(cli(root, ["create", "One more"]).status).toBe(0);
  expect(cli(root, ["audit"]).status).toBe(0);
});

test("a server whose installation is replaced says so", async () => {
  const root = makeWorkspace();
  cpSync("dist", join(root, "dist"), { recursive: true });
  const { call } = await mcpAt(root, { NODE_PATH: resolve("node_modules") }, join(root, "dist/spine.cjs"));
  rmSync(join(root, "dist"), { recursive: true });
  await expect(call("create", { title: "After" })).rejects.toMatchObject({ code: "upgraded" });
});
