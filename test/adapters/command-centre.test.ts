import { mkdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { read } from "../../src/adapters/command-centre/index.ts";
import { openSqlite } from "../../src/core/sqlite.ts";
import { readWith } from "../support/adapter.ts";
import { BOARD, insertRows, makeBoard, withBoard } from "../support/board.ts";
import { makeWorkspace } from "../support/workspace.ts";

async function readBoard(board, { files = {}, ...overrides } = {}) {
  const root = makeWorkspace(files);
  makeBoard(root, typeof board === "function" ? board(root) : board);
  const found = await readWith(read, root, overrides);
  return { ...found, byKey: Object.fromEntries(found.items.map((item) => [item.key, item])) };
}
const row = (id, more = {}) => ({ id, title: `Task ${id}`, ...more });
const manyRows = (count, more) => Array.from({ length: count }, (_, index) => row(`r${index}`, more?.(index)));

describe("rows", () => {
  it("finds nothing where there is no board", async () => {
    expect(await readWith(read, makeWorkspace())).toEqual({ files: [], items: [], problems: [] });
  });

  it("reads a row's fields", async () => {
    const cells = { description: "Two ovens", clientId: "mill", parentId: "p", dueDate: "2026-10-02", costUsd: 0.25 };
    const { items, files } = await readBoard({ tasks: [row("a", cells)] });
    expect(files).toEqual([BOARD]);
    expect(items).toEqual([
      {
        surface: "command-centre",
        file: BOARD,
        line: null,
        kind: "task",
        ref: "a",
        key: "a",
        title: "Task a",
        body: "Two ovens",
        claim: "open",
        client: "mill",
        workstream: "mill",
        parent: "p",
        createdAt: "2026-09-01T09:00:00.000Z",
        details: { due: "2026-10-02", cost: 0.25 },
      },
    ]);
  });

  it.each([
    [{ status: "queued" }, "open"],
    [{ status: "running" }, "active"],
    [{ status: "review", completedAt: "2026-09-02T10:00:00.000Z" }, "active"],
    [{ status: "review", needsInput: 1 }, "blocked"],
    [{ status: "review", errorMessage: "exit 1" }, "blocked"],
    [{ status: "Done" }, "done"],
    [{ status: "Signed off" }, "done"],
  ])("reads %o as %s", async (cells, claim) => {
    const settings = { statusWords: { done: ["signed-off"] } };
    const { items, problems } = await readBoard({ tasks: [row("a", cells)] }, { settings });
    expect(items[0]).toMatchObject({ claim, completedAt: undefined });
    expect(problems).toEqual([]);
  });

  it("reads the first schema, at a configured path", async () => {
    const board = { oldSchema: true, path: "old/board.db", tasks: [row("a", { status: "done" })] };
    const { items } = await readBoard(board, { settings: { paths: ["old/board.db"] } });
    expect(items).toMatchObject([{ file: "old/board.db", claim: "done", body: "", client: null }]);
  });

  it("keeps the whole of a long title", async () => {
    const title = "Weigh the flour again ".repeat(10).trim();
    const { items } = await readBoard({ tasks: [{ id: "a", title, description: "Why" }] });
    expect(items[0].title.length).toBeLessThanOrEqual(120);
    expect(items[0].body).toBe(`${title}\n\nWhy`);
  });

  it("reads both forms of dependency", async () => {
    const { byKey } = await readBoard({
      tasks: [
        row("c", {
          parentId: "p",
          columnOrder: 30,
          description: "Last [depends_on: 0, 1]\n",
          dependsOnTaskIds: '["a"]',
        }),
        row("b", { parentId: "p", columnOrder: 4, dependsOnTaskIds: '["x","b"]' }),
        row("a", { parentId: "p", columnOrder: -1, dependsOnTaskIds: "[]" }),
        row("other", { parentId: "q", columnOrder: 0 }),
      ],
    });
    expect(byKey.c.links).toEqual(["a", "b"].map((key) => ({ type: "blocked_by", key })));
    expect(byKey.b.links).toEqual([{ type: "blocked_by", key: "x" }]);
    expect(byKey.a.links).toBeUndefined();
  });

  it("offers outputs as proof for finished rows only, also after the workspace moved", async () => {
    const { byKey } = await readBoard((root) => ({
      tasks: [row("a", { status: "done", clientId: "mill" }), row("b", { status: "review" })],
      outputs: [
        { taskId: "a", filePath: join(root, "out/menu.md"), relativePath: "menu.md" },
        { taskId: "a", filePath: "C:\\old\\clients\\mill\\out\\list.md", relativePath: "out\\list.md" },
        { taskId: "b", filePath: join(root, "draft.md"), relativePath: "draft.md" },
      ],
    }));
    expect(byKey.a.proof).toEqual(["out/menu.md", "clients/mill/out/list.md"]);
    expect(byKey.b.proof).toBeUndefined();
  });

  it("skips cron runs and terminal sessions, but not a task that has a session", async () => {
    const { byKey } = await readBoard({
      tasks: [
        row("run", { cronJobSlug: "backup" }),
        row("terminal", { description: "Working directory: /srv/shop" }),
        row("task", { claudeSessionId: "s", cronJobSlug: "" }),
      ],
    });
    expect([byKey.run.skip, byKey.terminal.skip, byKey.task.skip]).toEqual(["cron-run", "terminal-session", undefined]);
  });

  it("counts cron runs past the first thousand, by job", async () => {
    const tasks = manyRows(3400, (index) => ({ cronJobSlug: "backup", clientId: index % 2 ? "mill" : null }));
    const { items } = await readBoard({ tasks });
    expect(items).toHaveLength(1002);
    expect(items.slice(1000)).toMatchObject(
      [null, "mill"].map((client) => ({ client, title: "1,200 further runs of backup", skip: "cron-run" })),
    );
  });

  it("points phase rows at their roadmap, and gives a step no say", async () => {
    const step = { gsdStep: "discuss", status: "done" };
    const { byKey } = await readBoard(
      {
        tasks: [
          row("p", { level: "gsd", clientId: "mill", projectSlug: "site" }),
          row("a", { ...step, phaseNumber: 2.1, parentId: "p", projectSlug: "site" }),
          row("b", { ...step, phaseNumber: "03a", projectSlug: "shop" }),
          row("c", { phaseNumber: 10 }),
        ],
        outputs: [{ taskId: "a", relativePath: "notes.md" }],
      },
      { files: { "projects/briefs/shop/.planning/ROADMAP.md": "" } },
    );
    expect(byKey.a).toMatchObject({
      standing: "mention",
      mirrors: ["phase:clients/mill/projects/briefs/site/.planning:2.1", "phase:clients/mill/.planning:2.1"],
    });
    expect(byKey.a.proof).toBeUndefined();
    expect(byKey.b.mirrors).toEqual(["phase:projects/briefs/shop/.planning:3A"]);
    expect(byKey.c.mirrors).toEqual(["phase:.planning:10"]);
    expect(byKey.c.standing).toBeUndefined();
  });

  it("names the row of each malformed cell and keeps the row", async () => {
    const { items, problems } = await readBoard({
      tasks: [
        row("a", { dependsOnTaskIds: "[oops" }),
        row("b", { status: "constructor" }),
        row("c", { dueDate: "2026-02-31", title: Buffer.from("Bytes") }),
        row("d", { parentId: "a", description: "[depends_on: 7]" }),
      ],
    });
    expect(items.map(({ claim }) => claim)).toEqual(["open", "open", "open", "open"]);
    expect(items[2].title).toBe("Bytes");
    expect(problems.map(({ severity, message }) => `${severity} ${message.slice(0, 5)}`)).toEqual(
      ["a", "b", "c", "d"].map((id) => `warning Row ${id}`),
    );
  });

  it("sums up a column that is wrong in every row", async () => {
    const { problems } = await readBoard({ tasks: manyRows(300, () => ({ createdAt: "soon" })) });
    expect(problems).toHaveLength(51);
    expect(problems[50].message).toContain("250 more");
  });

  it("reads a row once when two boards hold it", async () => {
    const root = makeWorkspace();
    makeBoard(root, { tasks: [row("a")] });
    const copy = makeBoard(root, { tasks: [row("a"), row("b")], path: "copy.db" });
    const { items, problems } = await readWith(read, root, { boardPaths: [BOARD, copy] });
    expect(items.map(({ key, file }) => [key, file])).toEqual([
      ["a", BOARD],
      ["b", "copy.db"],
    ]);
    expect(problems).toMatchObject([{ severity: "warning", file: "copy.db" }]);
  });
});

describe("the database", () => {
  function holdOpen(path) {
    const db = openSqlite(path);
    onTestFinished(() => db.close());
    return db;
  }

  it("sees committed rows that are only in the log, and changes no byte", async () => {
    const root = makeWorkspace();
    const path = makeBoard(root);
    const live = holdOpen(path);
    insertRows(live, "tasks", [row("committed")]);
    live.exec("BEGIN IMMEDIATE; INSERT INTO tasks (id, title) VALUES ('uncommitted', 'x')");
    const before = readFileSync(path);
    expect((await readWith(read, root)).items.map(({ key }) => key)).toEqual(["committed"]);
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  const sql = (text) => (root) => withBoard(root, (db) => db.exec(text));
  it.each([
    ["cut short", /damaged/, (root) => truncateSync(makeBoard(root, { tasks: manyRows(2000) }), 40_000)],
    ["locked", /locked/, (root) => holdOpen(makeBoard(root)).exec("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")],
    ["a folder", /not a regular file/, (root) => mkdirSync(join(root, BOARD), { recursive: true })],
    ["another program's", /no status column/, sql("CREATE TABLE tasks (id, title)")],
    ["a virtual table", /no ordinary table/, sql("CREATE VIRTUAL TABLE tasks USING fts5(id, title, status)")],
    [
      "a view that never ends",
      /no ordinary table/,
      sql(`CREATE VIEW tasks AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
           SELECT i AS id, 'x' AS title, 'done' AS status FROM n`),
    ],
  ])("is an error when it is %s", async (_, message, prepare) => {
    const root = makeWorkspace();
    prepare(root);
    expect(await readWith(read, root)).toEqual({
      files: [BOARD],
      items: [],
      problems: [{ severity: "error", file: BOARD, line: null, message: expect.stringMatching(message) }],
    });
  });

  it("is an error when it is not SQLite", async () => {
    const { problems } = await readWith(read, makeWorkspace({ [BOARD]: "plain text ".repeat(50) }));
    expect(problems).toMatchObject([{ severity: "error", message: expect.stringContaining("not SQLite") }]);
  });
});
