import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { whereOf } from "../src/core/store/task-queries.ts";
import { cli, spineAt } from "./support/spine.ts";
import { makeWorkspace } from "./support/workspace.ts";

async function withTasks(...titles) {
  const spine = await spineAt(makeWorkspace());
  const ids = [];
  for (const title of titles) ids.push((await spine("create", { title })).id);
  const titlesOf = async (name, input) => (await spine(name, input)).tasks.map(({ title }) => title);
  return { spine, ids, titlesOf };
}
const refusal = (code) => expect.objectContaining({ code });

describe("done and reopen", () => {
  test("done is entered once, with evidence, and left only by reopening", async () => {
    const {
      spine,
      ids: [id],
    } = await withTasks("Oil the press");
    await expect(spine("update", { id, status: "done" })).rejects.toEqual(refusal("needs-evidence"));
    await spine("done", { id, evidence: "4/4 passed" });
    await expect(spine("done", { id, evidence: "exit 0" })).rejects.toEqual(refusal("already-done"));
    await expect(spine("update", { id, status: "pending" })).rejects.toEqual(refusal("is-done"));
    await expect(spine("reopen", { id, reason: " \t" })).rejects.toEqual(refusal("blank"));

    await spine("reopen", { id, reason: "It squeaks again" });
    const task = await spine("get", { id });
    expect(task).toMatchObject({
      status: "pending",
      evidence: null,
      completedAt: null,
      completedBy: null,
      lastVerifiedAt: null,
    });
    expect(task.history).toMatchObject([
      { type: "created" },
      { to: "done", evidence: "4/4 passed" },
      { from: "done", note: "It squeaks again" },
    ]);
  });

  test("a reported completion leaves the list, and becomes done with evidence", async () => {
    const {
      spine,
      ids: [id],
      titlesOf,
    } = await withTasks("Phone the mill");
    await spine("update", { id, status: "reported_done" });
    expect(await titlesOf("list")).toEqual([]);
    expect((await spine("get", { id })).freshness).toBe("unproven");
    expect((await spine("done", { id, evidence: "https://example.com/call" })).status).toBe("done");
  });

  test("an edit that changes nothing writes nothing, and an empty text clears a field", async () => {
    const {
      spine,
      ids: [id],
    } = await withTasks("Order ink");
    await spine("update", { id, owner: "stores" });
    expect((await spine("update", { id, owner: "stores", status: "pending" })).changed).toBe(false);
    await spine("update", { id, owner: "" });
    expect(await spine("get", { id: id.slice(2).toLowerCase() })).toMatchObject({
      owner: null,
      history: { length: 3 },
    });
  });
});

describe("links", () => {
  test("a cycle is refused with its path", async () => {
    const {
      spine,
      ids: [a, b, c],
    } = await withTasks("a", "b", "c");
    await spine("link", { from: a, to: b, type: "blocks" });
    await spine("link", { from: c, to: b, type: "blocked_by" });
    await expect(spine("link", { from: c, to: a, type: "blocks" })).rejects.toThrow(`${a} -> ${c} -> ${b} -> ${a}`);
    await expect(spine("link", { from: a, to: a })).rejects.toEqual(refusal("cycle"));
    await spine("link", { from: a, to: c, type: "supersedes" });
    await expect(spine("link", { from: c, to: a, type: "supersedes" })).rejects.toEqual(refusal("cycle"));
  });

  test("a task cannot wait for its own parent, nor be its own ancestor", async () => {
    const {
      spine,
      ids: [parent, child],
    } = await withTasks("parent", "child");
    await spine("link", { from: parent, to: child, type: "parent_child" });
    await expect(spine("link", { from: child, to: parent, type: "parent_child" })).rejects.toEqual(refusal("cycle"));
    await expect(spine("link", { from: child, to: parent, type: "blocked_by" })).rejects.toEqual(refusal("cycle"));
  });

  test("ready leaves out what is blocked, directly or through a parent, and parents of open work", async () => {
    const {
      spine,
      ids: [paper, print],
      titlesOf,
    } = await withTasks("paper", "print");
    await spine("link", { from: paper, to: print, type: "blocks" });
    await spine("create", { title: "plates", parent: print });
    expect(await titlesOf("ready")).toEqual(["paper"]);
    await expect(spine("update", { id: print, status: "in_progress" })).rejects.toEqual(refusal("blocked"));
    expect((await spine("get", { id: paper })).links).toMatchObject([{ type: "blocks", task: print }]);
    await spine("link", { from: paper, to: print, type: "blocks", remove: true });
    expect(await titlesOf("ready")).toEqual(["paper", "plates"]);
  });
});

test("list filters, and search text is only text", async () => {
  const { spine, titlesOf } = await withTasks("Raise prices 5%", "Größe prüfen", "'; DROP TABLE tasks; --");
  await spine("create", { title: "Sweep", workstream: "Shop", tier: "ephemeral", body: "under the bench" });
  expect(await titlesOf("list", { text: "%" })).toEqual(["Raise prices 5%"]);
  expect(await titlesOf("list", { text: "PRÜFEN" })).toEqual(["Größe prüfen"]);
  expect(await titlesOf("list", { text: "'; drop" })).toHaveLength(1);
  for (const filter of [{ workstream: "shop" }, { tier: "ephemeral" }, { text: "bench sweep" }])
    expect(await titlesOf("list", filter)).toEqual(["Sweep"]);
  expect(await spine("list", { limit: 2, offset: 1 })).toMatchObject({ total: 4, tasks: { length: 2 } });
});

describe("the command line", () => {
  test("reads and refused writes create no store", () => {
    const root = makeWorkspace({ "pending-tasks.md": "- [ ] Bind the books\n" });
    const commands = [
      "list",
      "ready",
      "runs",
      "drift",
      "status",
      "sync",
      "import --dry-run",
      "get T-000000",
      "reopen T-000000 --reason x",
      "undo R-000000",
    ];
    for (const command of commands) cli(root, command.split(" "));
    expect(existsSync(join(root, ".spine"))).toBe(false);
  });

  test.each([
    [["nonsense"], "usage"],
    [["create"], "usage"],
    [["create", " "], "blank"],
    [["create", "x", "--due", "01/02/2027"], "bad-date"],
    [["list", "--limit", "many"], "bad-input"],
    [["done", "T-000000"], "missing-input"],
    [["list", "--root", "no/such/folder"], "no-workspace"],
  ])("%j is refused as one JSON value", (args, code) => {
    const { status, json } = cli(makeWorkspace(), [...args, "--json"]);
    expect(status).toBe(1);
    expect(json).toEqual({ error: { code, message: expect.any(String), hint: expect.any(String) } });
  });

  test.each([
    ["improt", "Did you mean import?"],
    ["add milk", "Did you mean `spine create <title>`?"],
    ["plan", "spine plan needs a command: create, show."],
    ["--actor me flow start", "Usage: spine flow start <id> [options]"],
    ["create Buy flour", "Put quotes around a text with spaces."],
    ["done T-000000 proof.md", "Usage: spine done <id> --evidence <text> [options]"],
  ])("the slip `spine %s` is answered with what to type", (typed, advice) => {
    const { status, stderr } = cli(makeWorkspace(), typed.split(" "));
    expect(status).toBe(1);
    expect(stderr).toContain(advice);
  });

  test("a task's text cannot steer the terminal", () => {
    const root = makeWorkspace();
    const { id } = cli(root, ["create", "Hi \x1b]0;owned\x07\x1b[2J", "--body", "a\rb\u202e", "--json"]).json;
    for (const args of [["list"], ["get", id]]) expect(cli(root, args).stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  });

  test("a mistake in the config is named", () => {
    const root = makeWorkspace({ ".spine/config.json": '\ufeff{"surfaces":{"registry":{"path":"x"}}}' });
    expect(cli(root, ["list", "--json"]).json.error).toMatchObject({
      code: "bad-config",
      message: expect.stringMatching(/surfaces\.registry.*path/),
    });
  });
});

test("a task's blockers are looked up, never scanned for", async () => {
  const { spine } = await withTasks("one");
  const [where, parameters] = whereOf({ readyAt: "2027-01-01", quietBefore: "2026-12-18" });
  const steps = spine.workspace.reader().db.prepare(`EXPLAIN QUERY PLAN SELECT id FROM tasks ${where}`).all(parameters);
  expect(steps.map(({ detail }) => detail).filter((detail) => /^SCAN (?!tasks$|line$|CONSTANT)/.test(detail))).toEqual(
    [],
  );
});
