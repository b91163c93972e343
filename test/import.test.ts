import { readdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BOARD, makeBoard, withBoard } from "./support/board.ts";
import { cli, commitAll, spineAt } from "./support/spine.ts";
import { eventCount, expectSoundStore, taskStates } from "./support/store.ts";
import { makeWorkspace, writeFiles } from "./support/workspace.ts";

const REGISTRY = "pending-tasks.md";
const JOB = "---\nname: Digest\ntime: '07:00'\ndays: daily\n---\nWrite the digest.\n";

async function imported(files, board) {
  const root = makeWorkspace(files);
  if (board) makeBoard(root, board);
  const spine = await spineAt(root);
  const first = await spine("import");
  const reimport = (changes) => {
    writeFiles(root, changes);
    return spine("import");
  };
  const kinds = async () =>
    (await spine("drift")).findings.filter(({ level }) => level === "drift").map(({ kind }) => kind);
  return { root, spine, first, id: first.items[0]?.task, reimport, kinds };
}

describe("faults of other tools", () => {
  test("an old copy of a source does not reopen a finished task", async () => {
    const { spine, id, reimport, kinds } = await imported({ [REGISTRY]: "- [ ] Tar the hull\n" });
    await spine("done", { id, evidence: "exit 0" });
    await reimport({ [REGISTRY]: "- [x] Tar the hull\n" });
    expect((await reimport({ [REGISTRY]: "- [ ] Tar the hull\n" })).items).toMatchObject([
      { task: id, status: "done" },
    ]);
    expect(await kinds()).toEqual(["stale-open"]);
  });

  test("a source that is skipped, emptied or deleted closes nothing", async () => {
    const { root, spine, reimport } = await imported({ [REGISTRY]: "- [ ] Tar the hull\n" });
    const before = taskStates(spine);
    await spine("import", { surface: ["cron"] });
    await reimport({ [REGISTRY]: "" });
    rmSync(join(root, REGISTRY));
    await spine("import");
    expect(taskStates(spine)).toEqual(before);
    expect((await spine("drift")).findings).toMatchObject([{ kind: "vanished", level: "advice" }]);
  });

  test("an item that is reopened is the same task", async () => {
    const { spine, id, reimport } = await imported({ [REGISTRY]: "- [x] Tar the hull\n" });
    await reimport({ [REGISTRY]: "- [ ] Tar the hull\n" });
    expect((await spine("list", { all: true })).tasks).toMatchObject([{ id, status: "pending" }]);
  });

  test("a job is one standing task however often it runs", async () => {
    const run = (day) => ({
      jobSlug: "digest",
      startedAt: `2026-09-0${day}T07:00:00.000Z`,
      completedAt: `2026-09-0${day}T07:01:00.000Z`,
      result: "success",
    });
    const { root, spine, id } = await imported({ "cron/jobs/digest.md": JOB }, { runs: [run(1)] });
    withBoard(root, (db) =>
      db
        .prepare(
          "INSERT INTO cron_runs (jobSlug, startedAt, completedAt, result) VALUES (:jobSlug, :startedAt, :completedAt, :result)",
        )
        .run(run(2)),
    );
    await spine("import");
    const events = eventCount(spine);
    await spine("import");
    expect(eventCount(spine)).toBe(events);
    expect((await spine("list")).tasks).toMatchObject([{ id, kind: "job" }]);
    expect((await spine("get", { id })).history.filter(({ eventId }) => !eventId)).toHaveLength(2);
    expect((await spine("ready")).tasks).toEqual([]);
    await expect(spine("done", { id, evidence: "exit 0" })).rejects.toMatchObject({ code: "standing-job" });
  });

  test("a touch is no change, and an edit with the same size and time is one", async () => {
    const { root, spine, reimport, kinds } = await imported({ [REGISTRY]: "- [ ] Tar the hull\n" });
    const events = eventCount(spine);
    utimesSync(join(root, REGISTRY), 1e9, 1e9);
    await reimport({});
    expect([eventCount(spine), await kinds()]).toEqual([events, []]);
    writeFiles(root, { [REGISTRY]: "- [x] Tar the hull\n" });
    utimesSync(join(root, REGISTRY), 1e9, 1e9);
    expect((await reimport({})).items).toMatchObject([{ action: "update", status: "reported_done" }]);
  });

  test("an id that was taken back is not issued again, and a task made by hand shifts none", async () => {
    const { spine, id, first, reimport } = await imported({ [REGISTRY]: "- [ ] Tar the hull\n" });
    await spine("undo", { run: first.run });
    const [planned] = (await spine("import", { dryRun: true })).items;
    await spine("create", { title: "Something else" });
    expect((await reimport({})).items[0].task).toBe(planned.task);
    expect(planned.task).not.toBe(id);
  });
});

describe("three-way merge", () => {
  const row = { id: "a", title: "Caulk the deck", description: "Use oakum" };
  const edit = (root, sql) => withBoard(root, (db) => db.exec(`UPDATE tasks SET ${sql}`));

  test("each side keeps the fields that only it changed", async () => {
    const { root, spine, id } = await imported({}, { tasks: [row] });
    await spine("update", { id, title: "Caulk the foredeck" });
    edit(root, "description = 'Use cotton', status = 'running'");
    expect((await spine("import")).summary).toMatchObject({ update: 1, conflict: 0 });
    expect(await spine("get", { id })).toMatchObject({
      title: "Caulk the foredeck",
      body: "Use cotton",
      status: "in_progress",
    });
  });

  test.each([
    [{ title: "Ours" }, "title = 'Theirs'"],
    [{ body: "Ours" }, "description = 'Theirs'"],
    [{ status: "deferred" }, "status = 'done'"],
  ])("both changed: %j stays, as a conflict that lasts and writes nothing more", async (ours, theirs) => {
    const { root, spine, id, kinds } = await imported({}, { tasks: [row] });
    await spine("update", { id, ...ours });
    edit(root, theirs);
    expect((await spine("import")).summary.conflict).toBe(1);
    const events = eventCount(spine);
    expect((await spine("import")).summary.conflict).toBe(1);
    expect(eventCount(spine)).toBe(events);
    expect(await spine("get", { id })).toMatchObject(ours);
    expect(await kinds()).toContain("conflict");
  });

  test("a reopened task is not closed again by the proof that it had", async () => {
    const { spine, id, reimport, kinds } = await imported({ [REGISTRY]: "- [x] Tar the hull https://example.com/1\n" });
    await spine("reopen", { id, reason: "It leaks" });
    expect((await reimport({})).items).toMatchObject([{ status: "pending" }]);
    expect(await kinds()).toEqual(["stale-done"]);
  });

  test("one surface's bare tick against another's open row is a disagreement", async () => {
    const { first, kinds } = await imported({ [REGISTRY]: "- [x] Caulk the deck\n" }, { tasks: [row] });
    expect(first.items).toMatchObject([
      { action: "create" },
      { action: "attach", task: first.items[0].task, status: "reported_done" },
    ]);
    expect(await kinds()).toEqual(["disagreement"]);
  });
});

test("proof beside a done mark is harvested, also when it turns up later", async () => {
  const root = makeWorkspace({ "out/plan.pdf": "x" });
  const hash = commitAll(root);
  const lines = [
    `Rig the mast (${hash.slice(0, 9)})`,
    "Draw it: `out/plan.pdf`",
    "Sew sails, see `out/sails.md`",
    "Paint (abc1234)",
  ];
  writeFiles(root, {
    [REGISTRY]: `${lines.map((line) => `- [x] ${line}\n`).join("")}- [ ] Read https://example.com/2\n`,
  });
  const spine = await spineAt(root);
  const statuses = async () => (await spine("import")).items.map(({ status }) => status);
  expect(await statuses()).toEqual(["done", "done", "reported_done", "reported_done", "pending"]);
  writeFiles(root, { "out/sails.md": "x" });
  expect(await statuses()).toEqual(["done", "done", "done", "reported_done", "pending"]);
  expectSoundStore(spine);
});

test.each([
  ["a commit", (hash) => `(commit ${hash})`, "done"],
  ["a bare hash", (hash) => `(${hash})`, "done"],
  ["a pull request", () => "(https://example.com/pull/2)", "done"],
  ["named evidence", () => "— evidence: `out.md`", "done"],
  ["background reading", () => "— see `out.md`", "reported_done"],
])("a phase that is ticked with %s keeps its task", async (_, note, status) => {
  const roadmap = ".planning/ROADMAP.md";
  const { root, id, reimport } = await imported({ [roadmap]: "- [ ] Phase 1: Keel\n", "out.md": "x" });
  const { items } = await reimport({ [roadmap]: `- [x] Phase 1: Keel ${note(commitAll(root))}\n` });
  expect(items).toMatchObject([{ task: id, title: "Phase 1: Keel", status }]);
});

test("a phase that cites a change while open stays open, keeps the words, and keeps its task when ticked", async () => {
  const roadmap = (box) => ({ ".planning/ROADMAP.md": `- [${box}] Phase 1: Keel (https://example.com/pull/2)\n` });
  const { spine, id, reimport } = await imported(roadmap(" "));
  expect(await spine("get", { id })).toMatchObject({ status: "pending", body: "(https://example.com/pull/2)" });
  expect((await reimport(roadmap("x"))).items).toMatchObject([{ task: id, status: "done" }]);
});

test("a link that trails a ticked sentence is proof; the file that the sentence is about is not", async () => {
  const { first } = await imported({
    "app.ts": "",
    [REGISTRY]: "- [x] Fix the total https://example.com/pull/3\n- [x] Fix the crash in `app.ts`\n",
  });
  expect(first.items.map(({ status }) => status)).toEqual(["done", "reported_done"]);
});

test("reading a closed board leaves no trace beside it", async () => {
  const root = makeWorkspace();
  const path = makeBoard(root, { tasks: [{ id: "a", title: "Caulk the deck" }] });
  const before = readFileSync(path);
  expect(cli(root, ["import", "--dry-run", "--json"]).json.summary.create).toBe(1);
  expect([readdirSync(join(root, ".command-centre")), readFileSync(path).equals(before)]).toEqual([["data.db"], true]);
});

test("an import that finds no source creates no store", () => {
  const root = makeWorkspace();
  expect(cli(root, ["import", "--json"])).toMatchObject({ status: 0, json: { run: null, items: [] } });
  expect(readdirSync(root)).toEqual([]);
});

test("equal text under two clients is two tasks", async () => {
  const { first } = await imported({
    [`clients/a/${REGISTRY}`]: "- [ ] Send the invoice\n",
    [`clients/b/${REGISTRY}`]: "- [ ] Send the invoice\n",
  });
  expect(first.summary).toMatchObject({ create: 2, attach: 0 });
});

test("a dependency cycle in a source is left out with a warning", async () => {
  const tasks = ["a", "b", "c"].map((id, index, ids) => ({
    id,
    title: id,
    dependsOnTaskIds: JSON.stringify([ids[(index + 1) % 3]]),
  }));
  const { spine, first } = await imported({}, { tasks });
  expect(first.problems).toMatchObject([{ severity: "warning", message: expect.stringContaining("cycle") }]);
  expect((await spine("ready")).tasks).toHaveLength(1);
  expect((await spine("import")).summary.unchanged).toBe(3);
});

test("undo names the tasks that it leaves: the changed, and those they need", async () => {
  const tasks = [
    { id: "a", title: "Boat" },
    { id: "b", title: "Keel", parentId: "a" },
    { id: "c", title: "Oars" },
  ];
  const { spine, first } = await imported({}, { tasks });
  const [boat, keel] = first.items.map(({ task }) => task);
  await spine("update", { id: keel, status: "blocked" });
  expect((await spine("undo", { run: first.run })).left.map(({ task }) => task)).toEqual([keel, boat]);
  expect(Object.keys(taskStates(spine)).sort()).toEqual([boat, keel].sort());
  await expect(spine("undo", { run: first.run })).rejects.toMatchObject({ code: "already-undone" });
  expectSoundStore(spine);
});

describe("a bad source is named, and the others are still imported", () => {
  const NOTE = "context/memory/2026-09-01.md";
  const write = (file, content) => [file, (root) => writeFiles(root, { [file]: content })];
  const lock = (root) => {
    makeBoard(root);
    return withBoard(root, (db) => db.pragma("journal_mode = DELETE"));
  };

  test.each([
    ["a corrupt database", ...write(BOARD, "SQLite format 3\0".repeat(300))],
    ["broken YAML", ...write("cron/jobs/a.md", "---\nname: [oops\n---\nRun.\n")],
    [
      "JavaScript front matter",
      ...write("cron/jobs/a.md", "---js\n{ name: require('fs').writeFileSync('ran', '') }\n---\nRun.\n"),
    ],
    ["pasted colour codes", ...write(NOTE, "### Open threads\n\x1b[32m- Oil the oars\x1b[0m\n")],
    ["a binary file", ...write(NOTE, Buffer.from([0x89, 0x50, 0, 0xff]))],
    ["absurd nesting", ...write(".planning/ROADMAP.md", `## Phases\n${">".repeat(20_000)} - [ ] Phase 1: Deep\n`)],
    ["a symlink loop", ".planning", (root) => symlinkSync(".planning", join(root, ".planning"))],
  ])("%s", (_, file, prepare) => {
    const root = makeWorkspace({ [REGISTRY]: "- [ ] Tar the hull\n" });
    prepare(root);
    const { json, stderr } = cli(root, ["import", "--json"]);
    expect(json.problems.map((problem) => problem.file)).toContain(file);
    expect(stderr).toContain(file);
    expect(json.items).toContainEqual(expect.objectContaining({ title: "Tar the hull", action: "create" }));
    expect(() => readFileSync(join(root, "ran"))).toThrow("ENOENT");
  });

  test("a locked database", () => {
    const root = makeWorkspace({ [REGISTRY]: "- [ ] Tar the hull\n" });
    lock(root);
    const { json, status } = withBoard(root, (db) => db.exec("BEGIN EXCLUSIVE") && cli(root, ["import", "--json"]));
    expect([status, json.summary.create]).toEqual([1, 1]);
    expect(json.problems[0]).toMatchObject({ severity: "error", file: BOARD });
  });

  test("nothing has vanished from a file that cannot be read", async () => {
    const { root, spine } = await imported({ [REGISTRY]: "- [ ] Tar the hull\n" });
    writeFiles(root, { [REGISTRY]: Buffer.from("\ufeff- [ ] Tar the hull\n", "utf16le") });
    expect(await spine("drift")).toMatchObject({
      findings: [],
      problems: [{ severity: "error", message: expect.stringContaining("UTF-8") }],
    });
  });
});

test("equal steps of two tasks stay apart, whenever each is written", async () => {
  const first = "- [ ] Build the dinghy\n  - [x] Sand the planks\n";
  const { reimport } = await imported({ [REGISTRY]: `${first}- [ ] Build the punt\n  - [ ] Sand the planks\n` });
  const { items } = await reimport({
    [REGISTRY]: `${first}- [ ] Build the punt\n  - [ ] Sand the planks\n- [ ] Build the skiff\n  - [ ] Sand the planks\n`,
  });
  expect(new Set(items.map(({ task }) => task)).size).toBe(6);
});

test("a phase is matched with or without its number, unless its name is one word", async () => {
  const { first } = await imported({
    ".planning/ROADMAP.md": "- [ ] Phase 1: Steam the ribs\n- [ ] Phase 2: Fit the thwarts\n- [ ] Phase 3: Polish\n",
    [REGISTRY]: "- [ ] Steam the ribs\n- [ ] Phase 2: Fit the thwarts\n- [ ] Polish\n",
  });
  expect(first.items.slice(3).map(({ action }) => action)).toEqual(["attach", "attach", "create"]);
});

test("an earlier store's tasks keep their ids and their exact statuses", async () => {
  const root = makeWorkspace();
  const rows = "('T-OLD001', 'Bail out', 'escalated'), ('task-2', 'Patch the sail', 'failed')";
  withBoard(
    root,
    (db) => db.exec(`CREATE TABLE tasks (id, title, status); INSERT INTO tasks VALUES ${rows}`),
    ".command-centre/tasks.db",
  );
  const spine = await spineAt(root);
  await spine("import");
  expect((await spine("import")).items).toMatchObject([
    { task: "T-OLD001", status: "escalated", action: "unchanged" },
    { task: "task-2", status: "failed", action: "unchanged" },
  ]);
});

test("an item labelled with a task's id is that task; one that only mentions the id is not", async () => {
  const { spine, reimport } = await imported({});
  const { id } = await spine("create", { title: "Scrape the barnacles" });
  const threads = [`Hull cleaning (${id})`, `Repaint after ${id}`, "Buy brushes (T-000000)"].map(
    (thread) => `- ${thread}\n`,
  );
  const { items } = await reimport({
    [REGISTRY]: `- [ ] ${id}: Bottom job\n`,
    "context/memory/2026-09-01.md": `### Open threads\n${threads.join("")}`,
  });
  expect(items.map(({ task }) => task === id)).toEqual([true, true, false, false]);
  expect((await reimport({})).summary.unchanged).toBe(4);
});
