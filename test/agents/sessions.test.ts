import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { chainHead } from "../../src/core/store/append.ts";
import { osUser } from "../../src/pipelines/workspace/workspace.ts";
import { cli, isolatedEnv, spineAt } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";

const deadPid = () => spawnSync(process.execPath, ["-e", "0"]).pid;

async function withClock(root = makeWorkspace()) {
  let now = Date.parse("2027-03-01T09:00:00Z");
  const spine = await spineAt(root, { clock: () => new Date(now) });
  const wait = (minutes) => {
    now += minutes * 60_000;
  };
  return { root, spine, wait };
}

test("storage allows one active session for an owner and an agent", async () => {
  const spine = await spineAt(makeWorkspace());
  const first = await spine("session open", { agent: "a" });
  expect(first).toMatchObject({ owner: osUser(), agent: "a", opened: true });
  expect(await spine("session open", { agent: "a" })).toMatchObject({ id: first.id, opened: false });
  expect((await spine("session open", { agent: "a", owner: "other" })).opened).toBe(true);
  const set = { owner: osUser(), agent: "a", status: "active" };
  const twin = { type: "created", sessionId: "S-000000", change: { set } };
  expect(() => spine.workspace.write(({ record }) => record(twin))).toThrow("UNIQUE");
  await spine("session close", { agent: "a" });
  expect((await spine("session open", { agent: "a" })).id).not.toBe(first.id);
});

test("a close gives counts and duration, and frees what is left", async () => {
  const { spine, wait } = await withClock();
  await spine("plan create", { title: "P", titles: ["A", "B"] });
  await spine("next");
  await spine("abandon", { id: "1", reason: "No" });
  const { task } = await spine("next");
  await spine("claim", { paths: ["a.ts", "b.ts"] });
  wait(90);
  const closed = await spine("session close");
  expect(closed).toMatchObject({ durationSeconds: 5400, counts: { touched: 2, files: 2 }, released: [task.id] });
  expect(await spine("get", { id: task.id })).toMatchObject({ status: "pending", sessionId: null });
  expect((await spine("session show", { id: closed.id })).files).toEqual(["a.ts", "b.ts"]);
  await expect(spine("session close", { id: closed.id })).rejects.toMatchObject({ code: "ended" });
});

test("the command line credits a write to the caller's session, and to no other", () => {
  const root = makeWorkspace();
  const run = (env, ...args) => cli(root, [...args, "--json"], { env }).json;
  const claude = { CLAUDE_CODE_SESSION_ID: "abcdef12-0000" };
  expect(run(claude, "session", "open").agent).toBe("claude-abcdef12");
  const { id } = run(claude, "create", "By the agent");
  run(claude, "done", id, "--evidence", "exit 0");
  run({}, "create", "By a person");
  run({ ...claude, SPINE_AGENT: "other" }, "create", "By another worker");
  expect(run(claude, "session", "close").counts).toMatchObject({ touched: 1, created: 1, done: 1 });
});

test("a session keeps its ids and how each was known, but no IDE token", async () => {
  const root = makeWorkspace();
  const lock = (folder) =>
    JSON.stringify({ pid: process.ppid, workspaceFolders: [folder], authToken: "made-up-token" });
  writeFiles(root, {
    [`.claude-home/sessions/${process.pid}.json`]: JSON.stringify({ sessionId: "abc", name: "billing" }),
    ".claude-home/ide/1.lock": lock(root),
    ".claude-home/ide/2.lock": lock(`${root}-other`),
    ".claude-home/ide/3.lock": "{half",
  });
  const spine = await spineAt(root, { env: isolatedEnv(root, { CLAUDE_CODE_SESSION_ID: "abc" }) });
  await spine("session open");
  await spine("session close");
  const session = await spine("session show", { id: "abc" });
  expect(session).toMatchObject({ name: "billing", pid: process.pid, cwd: root });
  expect(session.ide).toEqual({ pid: process.ppid, workspace: root });
  expect(session.knownBy).toMatchObject({ transcriptId: "environment", pid: "session-file", ide: "ide-lock" });
  spine.workspace.close();
  expect(readFileSync(join(root, ".spine/tasks.db")).includes("made-up-token")).toBe(false);
});

test("an ended session can be claimed after the fact", async () => {
  const spine = await spineAt(makeWorkspace());
  const { id } = await spine("session open");
  await spine("session close");
  await spine("session claim", { id, transcriptId: "t-1", name: "night shift" });
  expect(await spine("session show", { id: "t-1" })).toMatchObject({
    id,
    status: "closed",
    knownBy: { name: "given", cwd: "process" },
  });
});

test("a collision shows on both sides, stops nothing, and ends with the task or the session", async () => {
  const { root, spine } = await withClock(makeWorkspace({ "src/a.ts": "" }));
  symlinkSync(join(root, "src"), join(root, "link"), "junction");
  await spine("plan create", { title: "P", titles: ["A", "B"] });
  for (const agent of ["a", "b"]) await spine("next", { agent });
  await spine("claim", { agent: "a", paths: ["./src/a.ts", "src-old/a.ts"] });
  const second = await spine("claim", { agent: "b", paths: ["link\\a.ts"] });
  expect(second).toMatchObject({ claimed: ["src/a.ts"], collisions: [{ agent: "a" }] });
  const sides = async () =>
    (await spine("claims", { collisions: true })).claims.map(
      ({ agent, collidesWith }) => agent + collidesWith[0].agent,
    );
  expect((await sides()).sort()).toEqual(["ab", "ba"]);
  await spine("done", { id: "2", evidence: "exit 0" });
  expect(await sides()).toEqual([]);
  expect((await spine("claim", { agent: "c", paths: ["src"] })).collisions).toMatchObject([{ path: "src/a.ts" }]);
  expect(await sides()).toEqual(["ca", "ac"]);
  await spine("session close", { agent: "c" });
  expect(await sides()).toEqual([]);
});

test("two tasks of one session collide, until one lets go", async () => {
  const spine = await spineAt(makeWorkspace());
  await spine("plan create", { title: "P", titles: ["A", "B"] });
  await spine("claim", { paths: ["a.ts"], task: "1" });
  expect((await spine("claim", { paths: ["a.ts"], task: "2" })).collisions).toHaveLength(1);
  expect((await spine("claim", { task: "1", release: true })).released).toEqual(["a.ts"]);
  expect((await spine("claims")).claims).toMatchObject([{ collidesWith: [] }]);
});

test("reap only reads until it is applied, then frees the dead session's work with no outcome", async () => {
  const { spine } = await withClock();
  const { id } = await spine("create", { title: "A" });
  const dead = await spine("session open", { agent: "dead", pid: deadPid() });
  await spine("session open", { agent: "live", pid: process.pid });
  await spine("next", { agent: "dead" });
  await spine("claim", { agent: "dead", paths: ["a.ts"] });
  const head = chainHead(spine.workspace.reader());
  const plan = await spine("reap");
  expect(plan).toMatchObject({ reap: [{ id: dead.id, tasks: [{ id }], claims: 1 }], keep: [{ agent: "live" }] });
  expect(chainHead(spine.workspace.reader())).toEqual(head);

  expect(await spine("reap", { apply: true })).toEqual({ ...plan, applied: true });
  expect((await spine("session show", { id: dead.id })).status).toBe("reaped");
  expect((await spine("claims")).total).toBe(0);
  expect((await spine("next", { agent: "live" })).task.id).toBe(id);
});

test("a process on another host, or another user's, is not gone", async () => {
  const { spine } = await withClock();
  const { id } = await spine("session open", { pid: deadPid() });
  const kill = vi.spyOn(process, "kill").mockImplementation(() => {
    throw Object.assign(new Error("not permitted"), { code: "EPERM" });
  });
  const denied = await spine("reap").finally(() => kill.mockRestore());
  expect(denied.keep).toMatchObject([{ process: "running" }]);
  spine.workspace.write(({ record }) =>
    record({ type: "identified", sessionId: id, change: { set: { host: "far" } } }),
  );
  expect((await spine("reap")).keep).toMatchObject([{ process: "other-host" }]);
});

test("--idle spares a running process, and --close needs --force for one", async () => {
  const { spine, wait } = await withClock();
  const live = await spine("session open", { agent: "live", pid: process.pid });
  await spine("session open", { agent: "silent" });
  await spine("session open", { agent: "busy" });
  wait(45);
  await spine("claim", { agent: "busy", paths: ["a.ts"] });
  expect((await spine("reap", { idle: 30 })).reap).toMatchObject([{ agent: "silent" }]);
  await expect(spine("reap", { close: live.id, apply: true })).rejects.toMatchObject({ code: "not-gone" });
  await spine("reap", { close: live.id, force: true });
  expect((await spine("session list")).total).toBe(3);
  await spine("reap", { close: live.id, force: true, apply: true });
  expect((await spine("session list")).total).toBe(2);
});

test("with no store, these commands create none", () => {
  const root = makeWorkspace();
  const statuses = ["reap --apply", "session list", "claims", "session close", "session claim S-1", "claim"].map(
    (line) => cli(root, line.split(" ")).status,
  );
  expect(statuses).toEqual([0, 0, 0, 1, 1, 1]);
  expect(existsSync(join(root, ".spine"))).toBe(false);
});
