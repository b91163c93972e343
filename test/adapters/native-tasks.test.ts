import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { read } from "../../src/adapters/native-tasks/index.ts";
import { taskItem, taskKeyPrefix, todoItems } from "../../src/adapters/native-tasks/items.ts";
import { readWith } from "../support/adapter.ts";
import { sessionId, writeSession } from "../support/claude-home.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";

const ID = sessionId("a");
const fromHook = { list: ID, file: "", client: null, seenAt: new Date(0) };

function setUp(files = {}) {
  const base = makeWorkspace({ "app/AGENTS.md": "", ...files });
  const [root, home] = [join(base, "app"), join(base, "home")];
  return { base, root, home, readNow: (more) => readWith(read, root, { claudeHome: home, ...more }) };
}

it("reads tasks as ephemeral claims, with their dependencies", async () => {
  const { root, home, readNow } = setUp();
  const tasks = [
    { id: "1", subject: "Price the rye", description: "Per kilo", status: "completed", blocks: ["10"], future: {} },
    { id: "2", subject: "Print labels", status: "in_progress", blockedBy: ["1", "99"], owner: "printer" },
    { id: "10", subject: "Open the stall" },
  ];
  writeSession(home, { id: ID, cwd: root, tasks });
  writeFiles(home, { [`tasks/${ID}/.lock`]: "", [`tasks/${ID}/3.json.tmp.77`]: "{" });
  utimesSync(join(home, `tasks/${ID}/1.json`), new Date(), new Date("2026-10-01T08:00:00Z"));
  const { items, problems } = await readNow();
  expect(problems).toEqual([]);
  const links = [{ type: "blocked_by", key: items[0].key }];
  expect(items).toMatchObject([
    {
      file: `../home/tasks/${ID}/1.json`,
      ref: "1",
      body: "Per kilo",
      claim: "done",
      details: { tier: "ephemeral", expiresAt: "2026-10-08T08:00:00.000Z" },
    },
    { claim: "active", links, details: { owner: "printer" } },
    { claim: "open", links },
  ]);
  expect(items[0].proof).toBeUndefined();
});

it.each([true, false])(
  "takes only this workspace's lists (transcripts record their folder: %s)",
  async (recordsCwd) => {
    const { base, home, readNow } = setUp({ "app/clients/old-mill/x": "", "app/.claude/worktrees/fix/x": "" });
    writeFiles(base, { "app/.git/worktrees/side/gitdir": `${join(base, "side", ".git")}\n` });
    const folders = ["app", "app/clients/old-mill", "app/.claude/worktrees/fix", "side", "app-two", "apple", "."];
    for (const [index, folder] of folders.entries()) {
      writeSession(home, {
        id: sessionId(String(index)),
        cwd: join(base, folder),
        tasks: [{ id: "1", subject: folder }],
        recordsCwd,
      });
    }
    writeFiles(home, { "tasks/unowned/1.json": "{" });
    const { items, problems } = await readNow();
    expect(problems).toEqual([]);
    expect(items.map(({ title }) => title)).toEqual(folders.slice(0, 4));
    expect(items.map(({ client }) => client)).toEqual([null, "old-mill", null, null]);
  },
);

it("tells app-two from app/two, which share a project folder", async () => {
  const { base, home, readNow } = setUp({ "app/two/x": "" });
  writeSession(home, { id: sessionId("1"), cwd: join(base, "app/two"), tasks: [{ id: "1", subject: "Ours" }] });
  writeSession(home, { id: sessionId("2"), cwd: join(base, "app-two"), tasks: [{ id: "1", subject: "Theirs" }] });
  expect((await readNow()).items.map(({ title }) => title)).toEqual(["Ours"]);
});

it("finds a named list through the workspace's settings, a team's lead, or the config", async () => {
  const { root, home, readNow } = setUp({ "app/.claude/settings.json": '{"env":{"CLAUDE_CODE_TASK_LIST_ID":"shop"}}' });
  for (const list of ["crew", "other", "shop"])
    writeSession(home, { id: ID, cwd: root, list, tasks: [{ id: "1", subject: list }] });
  writeFiles(home, { "teams/crew/config.json": JSON.stringify({ leadSessionId: ID }) });
  const titles = async (more) => (await readNow(more)).items.map(({ title }) => title);
  expect(await titles()).toEqual(["crew", "shop"]);
  expect(await titles({ settings: { paths: [join(home, "tasks/other")] } })).toEqual(["other"]);
});

it("gives a task the same key from a file and from a hook", async () => {
  const { root, home, readNow } = setUp();
  const task = { id: "1", subject: "Price the rye" };
  const todos = ["Sweep", "Mop"].map((content) => ({ content, status: "pending" }));
  writeSession(home, { id: ID, cwd: root, list: "session-aaaaaaaa", tasks: [task], todos });
  const keys = (await readNow()).items.map(({ key }) => key);
  expect(keys).toEqual([taskItem(task, fromHook), ...todoItems(todos, fromHook)].map(({ key }) => key));
  expect(keys[0].startsWith(taskKeyPrefix(ID, "1"))).toBe(true);
});

it("tells a reused id from a changed subject", () => {
  const first = taskItem({ id: "1", subject: "Price the rye", description: "Per kilo" }, fromHook);
  const renamed = taskItem({ id: "1", subject: "Price all flour", description: "Per kilo" }, fromHook);
  const reused = taskItem({ id: "1", subject: "Fix the door", description: "It sticks" }, fromHook);
  expect(renamed.aliases).toEqual(first.aliases);
  expect(reused.key).not.toBe(first.key);
  expect(reused.aliases).not.toContain(first.aliases[0]);
});

it("keys todos by text and agent, not by place or status", () => {
  const keys = (contents, more) =>
    todoItems(
      contents.map((content) => ({ content, status: more?.status })),
      { ...fromHook, ...more },
    ).map(({ key }) => key);
  expect(keys(["Mop", "Sweep"], { status: "completed" }).reverse()).toEqual(keys(["Sweep", "Mop"]));
  expect(new Set([...keys(["Mop", "Mop"]), ...keys(["Mop"], { agent: "b7" })]).size).toBe(3);
});

it("reports what it cannot read and keeps the rest", async () => {
  const { root, home, readNow } = setUp();
  const tasks = [{ id: "1", subject: "Fine", status: "pondering" }, { id: "3" }];
  writeSession(home, { id: ID, cwd: root, tasks, todos: [] });
  writeFiles(home, { [`tasks/${ID}/2.json`]: '{"id":"2","subj' });
  const { items, problems } = await readNow();
  expect(items).toMatchObject([{ title: "Fine", claim: "open" }]);
  expect(problems.map(({ severity, file }) => [severity, file.slice(-6)])).toEqual([
    ["warning", "1.json"],
    ["error", "2.json"],
    ["warning", "3.json"],
  ]);
});
