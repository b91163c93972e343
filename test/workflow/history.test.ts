import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, spineAt } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";

const FILES = { "app/api/a.js": "", "app-old/b.js": "", "shared/c.js": "" };
const outline = ({ tasks }) => tasks.map(({ title, children }) => [title, ...outline({ tasks: children })]);

async function closedWork() {
  let now = new Date(2027, 2, 1, 9);
  const root = makeWorkspace(FILES);
  const spine = await spineAt(root, { clock: () => now });
  const finish = async (title, day, fields = {}, outcome = {}) => {
    now = new Date(2027, 2, day, 22);
    const { id } = await spine("create", { title, ...fields });
    now = new Date(2027, 2, day, 23, 30);
    await spine("done", { id, evidence: "3/3 passed", ...outcome });
    return id;
  };
  const login = await finish("Login", 1, { workspace: "app" });
  await finish("Tokens", 2, { parent: login, workspace: "app/api" }, { result: "Rotated hourly" });
  await finish("Archive", 3, { workspace: "app-old" });
  await spine("create", { title: "Follow up", parent: login });
  await spine("update", { id: (await spine("create", { title: "Dropped" })).id, status: "cancelled" });
  return { root, spine, login, finish };
}

describe("history", () => {
  test("nests sub-tasks, the latest first, and leaves a finished parent done", async () => {
    const { root, spine } = await closedWork();
    const history = await spine("history");
    expect(outline(history)).toEqual([["Dropped"], ["Archive"], ["Login", ["Tokens"], ["Follow up"]]]);
    expect(history.tasks[2]).toMatchObject({ status: "done", workspace: "app", durationMs: 90 * 60_000 });
    expect(cli(root, ["history"]).stdout).toMatch(/took 1 h 30 min, in app\n.*\n {2}└ T-\w+ {2}done {2}Tokens/);
  });

  test.each([
    [{ text: "HOURLY" }, [["Tokens"]]],
    [{ workspace: "app/" }, [["Login", ["Tokens"], ["Follow up"]]]],
    [{ status: ["cancelled"] }, [["Dropped"]]],
    [{ since: "2027-03-02", until: "2027-03-02" }, [["Tokens"]]],
    [{ limit: 1, offset: 1 }, [["Archive"]]],
    [{ text: "%" }, []],
  ])("filters by %j", async (input, expected) => {
    const { spine } = await closedWork();
    expect(outline(await spine("history", input))).toEqual(expected);
  });

  test("refuses days that are malformed or out of order", async () => {
    const spine = await spineAt(makeWorkspace());
    await expect(spine("history", { since: "03/04/2027" })).rejects.toMatchObject({ code: "bad-date" });
    await expect(spine("history", { since: "2027-03-02", until: "2027-03-01" })).rejects.toThrow("is after");
    expect(spine.workspace.hasStore).toBe(false);
  });

  test("counts the sub-tasks that it leaves out, and pages through them", async () => {
    const { spine, login, finish } = await closedWork();
    for (let part = 0; part < 50; part++) await finish(`Part ${part}`, 4, { parent: login });
    expect((await spine("history")).tasks[2].moreChildren).toBe(2);
    expect(outline(await spine("history", { parent: login, offset: 50 }))).toEqual([["Part 48"], ["Part 49"]]);
  });
});

describe("a sub-task's workspace", () => {
  test("is its parent's or narrower, by real path and whole segments", async () => {
    const { root, spine, login } = await closedWork();
    symlinkSync(join(root, "shared"), join(root, "app/link"), "junction");
    for (const workspace of [".", "app-old", "app/../shared", "app/link"])
      await expect(spine("create", { title: "x", parent: login, workspace })).rejects.toThrow("is outside");
    await expect(spine("create", { title: "x", workspace: "nowhere" })).rejects.toMatchObject({ code: "no-folder" });
    const wider = await spine("create", { title: "x", workspace: "shared" });
    await expect(spine("link", { from: login, to: wider.id, type: "parent_child" })).rejects.toThrow("is outside");
    const { id } = await spine("create", { title: "x", parent: login, workspace: "app\\api" });
    expect((await spine("get", { id })).workspace).toBe("app/api");
  });

  test("may be one that the config approves", async () => {
    const spine = await spineAt(makeWorkspace({ ...FILES, ".spine/config.json": '{"approvedWorkspaces":["shared"]}' }));
    const parent = (await spine("create", { title: "Login", workspace: "app" })).id;
    expect((await spine("create", { title: "x", parent, workspace: "shared" })).status).toBe("pending");
    await expect(spine("create", { title: "x", parent, workspace: "." })).rejects.toThrow("is outside");
  });
});
