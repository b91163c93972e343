import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { operationsFor } from "../../src/frontends/catalogue.ts";
import { flagOf } from "../../src/frontends/invoke.ts";
import { openSpine } from "../../src/frontends/library/index.ts";
import { makeBoard } from "../support/board.ts";
import { CONVERSATION, hooksAt, OTHER_CONVERSATION } from "../support/hooks.ts";
import { mcpAt } from "../support/mcp.ts";
import { cli, isolatedEnv, spineAt } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";

test("the tool list is small, marks its readers, and offers nothing in bulk", async () => {
  const list = await (await mcpAt(makeWorkspace())).client.listTools();
  expect(Buffer.byteLength(JSON.stringify(list))).toBeLessThanOrEqual(9000);
  const readOnly = Object.fromEntries(
    list.tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint ?? false]),
  );
  expect(readOnly).toMatchObject({ get: true, list: true, plan_show: true, done: false, next: false });
  expect(
    Object.keys(readOnly).filter((name) => /import|sync|undo|restore|rebuild|erase|reap|setup/.test(name)),
  ).toEqual([]);
});

test("only protocol reaches stdout, and calls sent together are all answered", () => {
  const root = makeWorkspace();
  const call = (id, name, input) =>
    JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: input } });
  const lines = [
    call(1, "create", { title: "A" }),
    "not json",
    call(2, "drift", {}),
    call(3, "nope", {}),
    call(4, "list", {}),
  ];
  const { status, stdout } = cli(root, ["mcp"], { input: `${lines.join("\n")}\n` });
  const answers = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.id - b.id);
  expect(status).toBe(0);
  expect(answers.map(({ jsonrpc, id, error }) => [jsonrpc, id, error?.code])).toEqual([
    ["2.0", 1, undefined],
    ["2.0", 2, undefined],
    ["2.0", 3, -32602],
    ["2.0", 4, undefined],
  ]);
  expect(JSON.parse(answers[3].result.content[0].text).total).toBe(1);
});

test("a refusal is a tool error with its reason, and reads create no store", async () => {
  const root = makeWorkspace();
  const { call } = await mcpAt(root);
  await expect(call("done", { id: "T-1" })).rejects.toThrow('done needs "evidence"');
  await expect(call("list", { limit: "many" })).rejects.toThrow('"limit" must be a whole number');
  await expect(call("create", { title: "A", riskTier: "low" })).rejects.toThrow('no input "riskTier"');
  expect(await call("list")).toEqual({ tasks: [], total: 0, needVerification: 0 });
  expect(existsSync(join(root, ".spine"))).toBe(false);
  const { id } = await call("create", { title: "A" });
  await expect(call("done", { id, evidence: "looks good" })).rejects.toMatchObject({ code: "bad-evidence" });
});

test("lists are paged and a huge task is cut to size", async () => {
  const root = makeWorkspace();
  const children = Array.from({ length: 1500 }, (_, id) => ({ id: `${id}`, title: `Invoice ${id}`, parentId: "top" }));
  makeBoard(root, { tasks: [{ id: "top", title: "Top", description: "word ".repeat(50_000) }, ...children] });
  cli(root, ["import"]);
  const { call } = await mcpAt(root);
  const first = await call("list");
  expect([first.tasks.length, first.total, first.orMore]).toEqual([25, 1000, true]);
  const last = await call("list", { offset: 1200, limit: 100_000 });
  expect([last.tasks.length, last.total, last.orMore]).toEqual([200, 1501, undefined]);
  const top = await call("get", { id: first.tasks[0].id });
  expect(JSON.stringify(top).length).toBeLessThan(40_000);
  expect(top.body).toMatch(/more characters\)$/);
  expect(top.cut).toEqual([`children: the first ${top.children.length} of 1500`]);
});

test("a server joins the session that the hooks opened, and follows it through /clear", async () => {
  const root = makeWorkspace({ ".spine/.gitignore": "*" });
  const [before, after] = [CONVERSATION, OTHER_CONVERSATION].map((id) =>
    hooksAt(root, id, { CLAUDE_PID: `${process.pid}` }),
  );
  const { call } = await mcpAt(root, { CLAUDE_CODE_SESSION_ID: CONVERSATION });
  before.send("SessionStart");
  await call("create", { title: "Parse" });
  await call("next");
  expect(before.statusline()).toContain("Parse");
  before.send("SessionEnd", { reason: "clear" });
  after.send("SessionStart", { source: "clear" });
  await call("next");
  expect(after.statusline()).toContain("Parse");
  expect((await call("session_list")).total).toBe(1);
});

test("other clients get a session each, hear of collisions once, and close it as they leave", async () => {
  const root = makeWorkspace();
  const [a, b] = [await mcpAt(root), await mcpAt(root)];
  await a.call("create", { title: "A" });
  await a.call("next");
  await a.call("claim", { paths: ["x.ts"] });
  expect((await b.call("claim", { paths: ["x.ts"] })).collisions).toHaveLength(1);
  const notices = async () => (await a.client.callTool({ name: "ready" })).content.slice(1);
  expect(await notices()).toMatchObject([{ text: expect.stringContaining('"x.ts": "test-client-') }]);
  expect(await notices()).toEqual([]);
  await Promise.all([a.client.close(), b.client.close()]);
  expect(cli(root, ["reap", "--json"]).json).toMatchObject({ reap: [{ tasks: [{ title: "A" }] }], keep: [] });
});

test("a server that outlives an upgrade refuses to write, and says why", async () => {
  const root = makeWorkspace();
  const { call } = await mcpAt(root);
  await call("create", { title: "Before" });
  (await spineAt(root)).workspace.writer().db.pragma("user_version = 99");
  await expect(call("create", { title: "After" })).rejects.toMatchObject({
    code: "newer-store",
    message: expect.stringContaining("upgraded by a newer release"),
  });
  expect((await call("list")).total).toBe(1);
});

async function scenario(call) {
  const plan = await call("plan create", {
    title: "Billing",
    steps: { 1: "Choose", 2: { title: "Build", after: ["1"] } },
  });
  const extra = await call("create", { title: "Tell finance", due: "2027-05-01", blockedBy: [plan.id] });
  await call("next", {});
  await call("claim", { paths: ["src/a.ts"] });
  await call("done", { id: "1", evidence: "proof.md", result: "Chosen", state: { vendor: "x" } });
  await call("next", { plan: plan.id });
  await call("abandon", { id: "2", reason: "No API" });
  await call("reopen", { id: "2", reason: "It has one now" });
  await call("update", { id: extra.id, notes: "Ask on Monday" });
  await call("link", { from: extra.id, to: "2" });
  await call("next", {});
}

const DRIVERS = {
  cli: async (root, env) => (name, input) => {
    const fields = operationsFor("cli").find((operation) => operation.name === name).input;
    const args = Object.entries(input).flatMap(([field, value]) =>
      [value].flat().flatMap((entry) => {
        const text = typeof entry === "string" ? entry : JSON.stringify(entry);
        return fields[field].positional ? [text] : [flagOf(field), text];
      }),
    );
    return cli(root, [...name.split(" "), ...args, "--json"], { env }).json;
  },
  library: async (root, env) => async (name, input) => {
    const spine = await openSpine({ root, cwd: root, env: isolatedEnv(root, env) });
    return spine[name.replace(" c", "C")](input).finally(spine.close);
  },
  mcp: async (root, env) => {
    const { call } = await mcpAt(root, env);
    return (name, input) => call(name.replace(" ", "_"), input);
  },
};

/** Every row of the store, with what must differ between runs replaced: random ids, times, salts and the folder. */
function contentOf(root, db) {
  const ids = new Map();
  const tables = ["task_events", "tasks", "sessions", "task_links", "claims"].map((table) =>
    db
      .prepare(`SELECT * FROM ${table}`)
      .all()
      .map(({ salt, hash, ...row }) =>
        JSON.stringify(row)
          .replace(/\b[TS]-\w{6}\b/g, (id) => ids.get(id) ?? ids.set(id, `#${ids.size}`).get(id))
          .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "time")
          .replaceAll(root.split(/[\\/]/).at(-1), "root"),
      ),
  );
  return tables.map((rows) => rows.sort());
}

test("one scenario gives the same store through the command line, the library and MCP", async () => {
  const stores = [];
  for (const driver of Object.values(DRIVERS)) {
    const root = makeWorkspace({ "proof.md": "" });
    const env = { SPINE_AGENT: "worker" };
    cli(root, ["session", "open"], { env });
    await scenario(await driver(root, env));
    stores.push(contentOf(root, (await spineAt(root)).workspace.reader().db));
  }
  expect(stores[0].map(({ length }) => length)).toEqual([16, 4, 1, 3, 1]);
  expect(stores[1]).toEqual(stores[0]);
  expect(stores[2]).toEqual(stores[0]);
});

test("drift and history come in pages, and history stops counting", async () => {
  const root = makeWorkspace();
  const rows = (count, status) =>
    Array.from({ length: count }, (_, n) => ({ id: `${status}-${n}`, title: `Order ${status} ${n}`, status }));
  makeBoard(root, { tasks: [...rows(30, "backlog"), ...rows(1000, "done")] });
  const spine = await spineAt(root);
  await spine("import");
  const { tasks } = await spine("list");
  for (const { id } of tasks) await spine("done", { id, evidence: "3/3 passed" });
  const { call } = await mcpAt(root);
  const first = await call("drift", { kind: ["stale-open"] });
  const second = await call("drift", { kind: ["stale-open"], offset: first.nextOffset });
  expect([first.drift, first.nextOffset, second.nextOffset]).toEqual([30, 25, null]);
  expect([...first.findings, ...second.findings].map(({ task }) => task).sort()).toEqual(
    tasks.map(({ id }) => id).sort(),
  );

  expect(await call("history", { limit: 2 })).toMatchObject({ tasks: { length: 2 }, total: 1000, orMore: true });
  expect(await call("history", { offset: 1025 })).toEqual({
    tasks: expect.objectContaining({ length: 5 }),
    total: 1030,
  });
  expect((await spine("history")).total).toBe(1030);
});
