import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { planSync } from "../src/pipelines/sync/plan.ts";
import { applySyncPlan } from "../src/pipelines/sync/sync.ts";
import { boardRow, makeBoard } from "./support/board.ts";
import { BIN, cli, commitAll, git, isolatedEnv, spineAt } from "./support/spine.ts";
import { expectSoundStore } from "./support/store.ts";
import { makeWorkspace, writeFiles } from "./support/workspace.ts";

const REGISTRY = "pending-tasks.md";
const ROADMAP = ".planning/ROADMAP.md";
const read = (root, file) => readFileSync(join(root, file), "utf8");

/** Imports `files` and completes the task whose title holds `title`. */
async function completed(files, title, board) {
  const root = makeWorkspace(files);
  if (board) makeBoard(root, board);
  const spine = await spineAt(root);
  const { task: id } = (await spine("import")).items.find((item) => item.task && item.title.includes(title));
  await spine("done", { id, evidence: "3/3 passed" });
  return { root, spine, id };
}

test("one task on three surfaces: completed once, drift, synced, and undone to the byte", async () => {
  const files = {
    [REGISTRY]: "\ufeff- [ ] Step the main mast\r\n- [ ] Buy rope  \r\n\r\nodd line\n<!-- keep -->",
    [ROADMAP]: "# Roadmap\n\n- [ ] **Phase 1: Step the main mast**\n",
  };
  const { root, spine, id } = await completed(files, "main mast", {
    tasks: [{ id: "a", title: "Step the main mast", status: "review" }],
  });
  const row = boardRow(root, "a");
  const [finding] = (await spine("drift")).findings;
  expect(finding).toMatchObject({ kind: "stale-open", task: id });
  expect(finding.locations.map(({ surface }) => surface)).toEqual(
    expect.arrayContaining(["planning", "registry", "command-centre"]),
  );
  expect(cli(root, ["drift", "--check"]).status).toBe(2);

  const { run, edits } = await spine("sync", { apply: true });
  expect(edits).toHaveLength(3);
  for (const [file, text] of Object.entries(files)) expect(read(root, file)).toBe(text.replace("[ ]", "[x]"));
  expect(boardRow(root, "a").status).toBe("done");
  expect(cli(root, ["drift", "--check"]).status).toBe(0);
  expect(await spine("sync", { apply: true })).toMatchObject({ run: null, edits: [] });
  expect(read(root, ".spine/TASKS.md")).toMatch(/## Pending.*Buy rope.*## Done, with evidence.*main mast/s);
  expect(statSync(join(root, ".spine/TASKS.md")).mode & 0o222).toBe(0);

  await spine("undo", { run });
  for (const [file, text] of Object.entries(files)) expect(read(root, file)).toBe(text);
  expect(boardRow(root, "a")).toEqual(row);
  expectSoundStore(spine);
});

test.each([
  ["| Task | Status |\n|-|-|\n| Mast | PENDING |\n", "| Task | Status |\n|-|-|\n| Mast | DONE |\n"],
  ["| Task | Status |\n|-|-|\n| 😀 Mast | 🔄 In progress |\n", "| Task | Status |\n|-|-|\n| 😀 Mast | ✅ Done |\n"],
  ["## 1) Mast\n\n**Status:** blocked\n", "## 1) Mast\n\n**Status:** done\n"],
  ["## 1) Mast\n\n**Status:** Waiting on the yard\n", "## 1) Mast\n\n**Status:** Done, was waiting on the yard\n"],
  ["- Mast (blocked by the tide)\n", "- Mast (done, was blocked by the tide)\n"],
  ["## Open\n\n- Mast at $1 & $& more\n", "## Open\n\n- Mast at $1 & $& more [DONE]\n"],
])("a registry's own way of saying it is kept: %j", async (before, after) => {
  const { root, spine } = await completed({ [REGISTRY]: before }, "Mast");
  await spine("sync", { apply: true });
  expect(read(root, REGISTRY)).toBe(after);
});

test("the diff applies with git, whatever the line ends and names", async () => {
  const file = `clients/café & co/${REGISTRY}`;
  const text = `- [ ] Mast\r\n${"- [x] Old\r\n".repeat(9)}- [ ] Mast foot`;
  const { root, spine } = await completed({ [file]: text }, "Mast");
  await spine("done", { id: (await spine("list")).tasks[0].id, evidence: "exit 0" });
  commitAll(root);
  writeFiles(root, { "sync.diff": cli(root, ["sync"]).stdout });
  expect(read(root, file)).toBe(text);
  git(root, "apply", "sync.diff");
  expect(read(root, file)).toBe(text.replaceAll("[ ]", "[x]"));
});

describe("what is carried", () => {
  test("never one surface's unproven claim", async () => {
    const root = makeWorkspace({ [REGISTRY]: "- [x] Step the main mast\n" });
    makeBoard(root, { tasks: [{ id: "a", title: "Step the main mast" }] });
    expect((await (await spineAt(root))("sync", { apply: true })).edits).toEqual([]);
  });

  test("nothing for a finding that was dismissed", async () => {
    const { spine, id } = await completed({ [REGISTRY]: "- [ ] Mast\n" }, "Mast");
    await spine("resolve", { id, kind: "stale-open", action: "dismiss" });
    expect((await spine("sync")).edits).toEqual([]);
  });

  test("a reopening and a cancellation, which later imports do not take for a change", async () => {
    const { root, spine, id } = await completed({ [REGISTRY]: "- [ ] Mast\n" }, "Mast");
    await spine("sync", { apply: true });
    await spine("reopen", { id, reason: "It leans" });
    expect((await spine("import")).items).toMatchObject([{ action: "unchanged", status: "pending" }]);
    await spine("sync", { apply: true });
    expect(read(root, REGISTRY)).toBe("- [ ] Mast\n");
    await spine("update", { id, status: "cancelled" });
    await spine("sync", { apply: true });
    expect(read(root, REGISTRY)).toBe("- [-] Mast\n");
  });

  test.each(["queued", "running"])("nothing to a %s board row, nor to a session note", async (status) => {
    const note = { "context/memory/2026-09-01.md": "### Open threads\n- [ ] Step the main mast\n" };
    const { root, spine } = await completed(note, "mast", {
      tasks: [{ id: "a", title: "Step the main mast", status }],
    });
    expect(await spine("sync", { apply: true })).toMatchObject({
      edits: [],
      left: [{ why: expect.stringContaining(status) }],
    });
    expect(boardRow(root, "a").status).toBe(status);
  });
});

describe("GSD's write faults", () => {
  const TABLE =
    "| Phase | Milestone | Plans Complete | Status | Completed |\r\n|-|-|-|-|-|\r\n| 2. Rig at $1 & $& | v1.0 | 0/1 | Planned | - |\r\n";
  const roadmap = `---\r\nstatus: executing\r\n---\r\n## Progress\r\n\r\n${TABLE}`;

  test("the cell is found by its header; CRLF and dollars stay", async () => {
    const { root, spine } = await completed({ [ROADMAP]: roadmap }, "Rig");
    await spine("sync", { apply: true });
    expect(read(root, ROADMAP)).toBe(roadmap.replace("Planned", "Complete"));
    expect(readdirSync(join(root, ".planning"))).toEqual(["ROADMAP.md"]);
  });

  test.each([
    [".planning/.lock", JSON.stringify({ pid: process.pid })],
    [".planning/ROADMAP.md.lock", String(process.pid)],
  ])("while %s is held, the edit is refused aloud", async (lock, content) => {
    const { root } = await completed({ [ROADMAP]: roadmap, [lock]: content }, "Rig");
    expect(cli(root, ["sync", "--apply"])).toMatchObject({ status: 1, stderr: expect.stringContaining("GSD holds") });
    expect([read(root, ROADMAP), read(root, lock)]).toEqual([roadmap, content]);
  });
});

describe("others' edits", () => {
  const EDITED = "- [ ] Mast\n- [ ] Added meanwhile\n";

  test("a file edited during a sync is refused", async () => {
    const { root, spine } = await completed({ [REGISTRY]: "- [ ] Mast\n" }, "Mast");
    const plan = await planSync(spine.workspace);
    writeFiles(root, { [REGISTRY]: EDITED });
    expect(await applySyncPlan(spine.workspace, plan)).toMatchObject({
      run: null,
      edits: [],
      left: [{ failed: true }],
    });
    expect(read(root, REGISTRY)).toBe(EDITED);
  });

  test("a preview's token fits only those edits", async () => {
    const { root, spine } = await completed({ [REGISTRY]: "- [ ] Mast\n" }, "Mast");
    const { token } = await spine("sync");
    writeFiles(root, { [REGISTRY]: EDITED });
    await expect(spine("sync", { apply: true, expect: token })).rejects.toMatchObject({ code: "changed" });
    expect((await spine("sync", { apply: true, expect: (await spine("sync")).token })).edits).toHaveLength(1);
  });

  test("undo keeps a file that has changed since", async () => {
    const { root, spine } = await completed({ [REGISTRY]: "- [ ] Mast\n" }, "Mast");
    const { run } = await spine("sync", { apply: true });
    writeFiles(root, { [REGISTRY]: EDITED });
    expect((await spine("undo", { run })).kept).toEqual([{ file: REGISTRY, why: "it changed since" }]);
    expect(read(root, REGISTRY)).toBe(EDITED);
  });
});

test("a linked file stays a link", async () => {
  const root = makeWorkspace({ "vault/tasks.md": "- [ ] Mast\n" });
  symlinkSync("vault/tasks.md", join(root, REGISTRY));
  const spine = await spineAt(root);
  await spine("done", { id: (await spine("import")).items[0].task, evidence: "exit 0" });
  await spine("sync", { apply: true });
  expect([lstatSync(join(root, REGISTRY)).isSymbolicLink(), read(root, "vault/tasks.md")]).toEqual([
    true,
    "- [x] Mast\n",
  ]);
});

test("a kill leaves each file wholly old or wholly new, and the next sync heals", async () => {
  const OLD = "- [ ] Phase 1: Hull\n";
  const NEW = "- [x] Phase 1: Hull\n";
  const folders = Array.from({ length: 150 }, (_, index) => `clients/c${1000 + index}/.planning`);
  const files = folders.flatMap((folder) => [
    [`${folder}/ROADMAP.md`, OLD],
    [`${folder}/phases/01-hull/01-01-PLAN.md`, "# Plan\n"],
    [`${folder}/phases/01-hull/01-01-SUMMARY.md`, "# Summary\n"],
    [`${folder}/phases/01-hull/01-VERIFICATION.md`, "---\nstatus: passed\n---\n"],
  ]);
  const root = makeWorkspace(Object.fromEntries(files));
  const roadmaps = () => folders.map((folder) => read(root, `${folder}/ROADMAP.md`));

  const child = spawn(process.execPath, [BIN, "sync", "--apply"], {
    cwd: root,
    env: isolatedEnv(root),
    stdio: "ignore",
  });
  const deadline = Date.now() + 60_000;
  while (read(root, `${folders[2]}/ROADMAP.md`) === OLD && Date.now() < deadline);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(roadmaps().filter((text) => text !== OLD && text !== NEW)).toEqual([]);

  expect(cli(root, ["sync", "--apply"]).status).toBe(0);
  expect(new Set(roadmaps())).toEqual(new Set([NEW]));
  expect(new Set(folders.flatMap((folder) => readdirSync(join(root, folder))))).toEqual(
    new Set(["ROADMAP.md", "phases"]),
  );
  for (const { id, kind } of cli(root, ["runs", "--json"]).json.runs) if (kind === "sync") cli(root, ["undo", id]);
  expect(new Set(roadmaps())).toEqual(new Set([OLD]));
});

test("a surface is retired only once verified, deletes nothing, and can come back", async () => {
  const root = makeWorkspace({ [REGISTRY]: "- [ ] Mast\n" });
  const spine = await spineAt(root);
  const state = async () => (await spine("status")).surfaces.find(({ surface }) => surface === "registry").state;
  const retire = () => spine("retire", { surface: "registry" });
  expect(await state()).toBe("found");
  await expect(retire()).rejects.toThrow("not imported");
  await spine("done", { id: (await spine("import")).items[0].task, evidence: "exit 0" });
  expect(await state()).toBe("imported");
  await expect(retire()).rejects.toThrow("drift");
  await spine("sync", { apply: true });
  expect(await state()).toBe("verified");

  const { run } = await retire();
  writeFiles(root, { [REGISTRY]: "- [ ] Written after\n" });
  expect([await state(), (await spine("import")).items, (await spine("drift")).findings]).toEqual(["retired", [], []]);
  expect(existsSync(join(root, REGISTRY))).toBe(true);
  await spine("undo", { run });
  expect((await spine("import")).summary.create).toBe(1);
});
