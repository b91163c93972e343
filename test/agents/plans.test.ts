import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { insertRows, makeBoard, withBoard } from "../support/board.ts";
import { cli, spineAt } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";

const evidence = "3/3 passed";
const STEPS = {
  1: "Choose a vendor",
  1.1: "Try the first",
  1.2: "Try the second",
  2: { title: "Build", body: "Use the vendor's API", dod: ["An invoice is sent"], after: ["1"] },
};

async function withPlan(input = {}) {
  const spine = await spineAt(makeWorkspace());
  return { spine, plan: await spine("plan create", { title: "Billing", steps: STEPS, ...input }) };
}

test("a plan is worked through in order, and each step gets what earlier ones left", async () => {
  const { spine, plan } = await withPlan();
  await spine("update", { id: plan.id, state: { region: "eu", vendor: "none" } });
  expect((await spine("next")).task).toMatchObject({ address: "1.1", plan: plan.id, state: { region: "eu" } });
  await spine("abandon", { id: "1.1", reason: "It has no EU entity" });

  const second = (await spine("next")).task;
  expect(second.handed).toContainEqual(expect.objectContaining({ from: "earlier", reason: "It has no EU entity" }));
  expect(await spine("next")).toMatchObject({ task: null });
  await spine("done", { id: second.id, evidence, result: "It works", state: { vendor: "second" } });

  const parent = (await spine("next")).task;
  expect(parent.handed.map(({ from }) => from)).toEqual(["parent", "child", "child"]);
  await spine("done", { id: `${plan.id}/1`, evidence, result: "The second it is" });

  const build = (await spine("next", { plan: plan.id })).task;
  expect(build).toMatchObject({ address: "2", definitionOfDone: ["An invoice is sent"] });
  expect(build.state).toEqual({ region: "eu", vendor: "second" });
  expect(build.handed).toContainEqual(expect.objectContaining({ from: "blocker", result: "The second it is" }));

  const shown = await spine("plan show");
  expect(shown.counts).toEqual({ done: 2, failed: 1, in_progress: 1 });
  expect(shown.steps.map(({ address, result, reason, after }) => [address, result ?? reason ?? after])).toEqual([
    ["1", "The second it is"],
    ["1.1", "It has no EU entity"],
    ["1.2", "It works"],
    ["2", ["1"]],
  ]);
});

test("a result is final, while notes stay editable", async () => {
  const { spine } = await withPlan();
  await spine("done", { id: "1.1", evidence, result: "Works" });
  await spine("update", { id: "1.1", notes: "Seen later" });
  await expect(spine("done", { id: "1.1", evidence, result: "Other" })).rejects.toMatchObject({ code: "already-done" });
  expect(await spine("get", { id: "1.1" })).toMatchObject({ result: "Works", notes: "Seen later" });
});

test("abandoned work keeps its dependants waiting, and next says why", async () => {
  const { spine, plan } = await withPlan();
  expect((await spine("abandon", { id: "1", reason: "No budget" })).cancelled).toHaveLength(2);
  expect((await spine("next", { plan: plan.id })).why).toContain("1 is failed");
  await expect(spine("update", { id: "2", status: "in_progress" })).rejects.toMatchObject({ code: "blocked" });
  await expect(spine("abandon", { id: "1", reason: "Again" })).rejects.toMatchObject({ code: "not-open" });
});

test("a task that is handed back goes to the next agent with the reason, and without the claims", async () => {
  const { spine } = await withPlan();
  const { id } = (await spine("next", { agent: "a" })).task;
  await spine("claim", { agent: "a", paths: ["x.ts"] });
  await spine("abandon", { id, reason: "Out of context", retry: true });
  expect((await spine("claims")).total).toBe(0);
  expect((await spine("next", { agent: "b" })).task).toMatchObject({ id, reason: "Out of context" });
});

test("steps of work that is on hold are not handed out", async () => {
  const { spine, plan } = await withPlan();
  await spine("update", { id: plan.id, status: "deferred" });
  expect((await spine("next")).task).toBeNull();
});

test("inOrder chains siblings by number, not by text", async () => {
  const titles = Array.from({ length: 11 }, (_, index) => `Step ${index + 1}`);
  const { spine } = await withPlan({ steps: undefined, titles, inOrder: true });
  const { steps } = await spine("plan show");
  expect(steps.map(({ title }) => title)).toEqual(titles);
  expect(steps[10].after).toEqual(["10"]);
  expect((await spine("ready")).total).toBe(1);
});

test("within a plan, a step added later is taken at its address", async () => {
  const { spine, plan } = await withPlan({ steps: { 1: "A", 2: "B" } });
  await spine("create", { title: "Found later", parent: "1" });
  expect((await spine("next", { plan: plan.id })).task.address).toBe("1.1");
});

test.each([
  [{ 1.1: "Orphan" }, "no step 1 above"],
  [{ a: "Letter" }, "not an address"],
  [{ 1: { body: "x" } }, "has no title"],
  [{ 1: { title: "A", dependsOn: [] } }, '"dependsOn"'],
  [{ 1: { title: "A", after: ["7"] } }, "not in the plan"],
  [{ 1: { title: "A", after: ["2"] }, 2: { title: "B", after: ["1"] } }, "each would wait"],
  [{ 1: "A", 1.1: { title: "B", after: ["1"] } }, "each would wait"],
  [{}, 'needs "steps"'],
])("a bad plan creates nothing: %j", async (steps, cause) => {
  const spine = await spineAt(makeWorkspace());
  await expect(spine("plan create", { title: "P", steps })).rejects.toThrow(cause);
  expect((await spine("list", { all: true })).total).toBe(0);
});

test("a bare address is refused while two plans are open", async () => {
  const { spine, plan } = await withPlan();
  await spine("plan create", { title: "Other", titles: ["One"] });
  await expect(spine("done", { id: "1", evidence })).rejects.toMatchObject({ code: "which-plan" });
  expect((await spine("get", { id: `${plan.id.toLowerCase()}/1.2` })).title).toBe("Try the second");
  await expect(spine("get", { id: `${plan.id}/9` })).rejects.toThrow("has no step 9");
});

test("imported steps keep their addresses as others come and go", async () => {
  const root = makeWorkspace();
  const child = (id) => ({ id, title: `Step ${id}`, parentId: "top" });
  makeBoard(root, { tasks: [{ id: "old", title: "Older" }, { id: "top", title: "Top" }, child("a"), child("b")] });
  const spine = await spineAt(root);
  await spine("import");
  const { id } = await spine("plan show");
  await spine("create", { title: "By hand", parent: id });
  await spine("link", { from: id, to: "1", type: "parent_child", remove: true });
  withBoard(root, (db) => {
    db.exec("UPDATE tasks SET parentId = 'top' WHERE id = 'old'");
    insertRows(db, "tasks", [child("c")]);
  });
  await spine("import");
  expect((await spine("plan show")).steps.map(({ address, title }) => `${address} ${title}`)).toEqual([
    "2 Step b",
    "3 By hand",
    "4 Older",
    "5 Step c",
  ]);
});

test("next with nothing to take creates no store", () => {
  const root = makeWorkspace();
  expect(cli(root, ["next", "--json"])).toMatchObject({ status: 0, json: { task: null } });
  expect(existsSync(join(root, ".spine"))).toBe(false);
});

test("the address of a removed step is never given to another", async () => {
  const { spine, plan } = await withPlan();
  const idAt = async (address) => (await spine("get", { id: `${plan.id}/${address}` })).id;
  const add = (title) => spine("create", { title, parent: plan.id });
  await spine("link", { from: plan.id, type: "parent_child", to: await idAt(2), remove: true });
  const moved = await add("Moved");
  expect(await idAt(3)).toBe(moved.id);
  await spine("link", { from: await idAt(1), type: "parent_child", to: moved.id });
  await spine("merge", { keep: moved.id, other: (await add("Merged")).id });
  await add("Last");
  const { steps } = await spine("plan show", { id: plan.id });
  expect(steps.map(({ address }) => address)).toEqual(["1", "1.1", "1.2", "1.3", "5"]);
});
