import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { operationsFor } from "../../src/frontends/catalogue.ts";
import { spineAt } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";

async function threeTasks() {
  const root = makeWorkspace({ "offer.md": "", "quote.md": "" });
  let now = Date.now();
  const spine = await spineAt(root, { clock: () => new Date(++now) });
  const ids = [];
  for (const workstream of ["acme", "acme", "home"])
    ids.push((await spine("create", { title: "Task", workstream })).id);
  return {
    root,
    spine,
    ids,
    confirmed: async (name, input) => spine(name, { ...input, confirm: (await spine(name, input)).confirm }),
    each: async (field) => (await spine("list", { all: true })).tasks.map((task) => task[field]),
  };
}

test("a preview changes nothing; its token applies it after a snapshot; undo takes it back", async () => {
  const { root, spine, each } = await threeTasks();
  const input = { workstream: "acme", reason: "The client left" };
  const { confirm, tasks } = await spine("bulk cancel", input);
  expect([tasks.length, await each("status")]).toEqual([2, ["pending", "pending", "pending"]]);
  const { run, snapshot } = await spine("bulk cancel", { ...input, confirm });
  expect(await each("status")).toEqual(["cancelled", "cancelled", "pending"]);
  expect((await spine("get", { id: tasks[0].id })).reason).toBe("The client left");
  expect(existsSync(join(root, snapshot))).toBe(true);
  await spine("undo", { run });
  expect(await each("status")).toEqual(["pending", "pending", "pending"]);
});

test("a token is for one set and one change", async () => {
  const { spine } = await threeTasks();
  const { confirm } = await spine("bulk defer", { workstream: "acme" });
  const stale = { code: "stale-confirmation" };
  await expect(spine("bulk cancel", { workstream: "acme", confirm })).rejects.toMatchObject(stale);
  await spine("create", { title: "Late", workstream: "acme" });
  await expect(spine("bulk defer", { workstream: "acme", confirm })).rejects.toMatchObject(stale);
});

test("fields change together, also where that sets an expiry", async () => {
  const { confirmed, each, ids } = await threeTasks();
  await confirmed("bulk update", {
    ids: [ids[0], ids[0].toLowerCase(), ids[2]],
    toTier: "ephemeral",
    toWorkstream: "x",
  });
  expect(await each("tier")).toEqual(["ephemeral", "durable", "ephemeral"]);
  expect(await each("workstream")).toEqual(["x", "acme", "x"]);
});

test("nothing becomes done, and done is left only by reopening", async () => {
  const { spine, confirmed, each, ids } = await threeTasks();
  await expect(spine("bulk update", { toStatus: "done" })).rejects.toMatchObject({ code: "bad-input" });
  await spine("done", { id: ids[0], evidence: "offer.md" });
  expect((await confirmed("bulk cancel", { ids })).left).toMatchObject([
    { task: ids[0], why: expect.stringMatching(/only reopening/) },
  ]);
  await confirmed("bulk reopen", { workstream: "acme", reason: "The client is back" });
  expect(await each("status")).toEqual(["pending", "pending", "cancelled"]);
  expect(operationsFor("mcp").filter(({ name }) => name.startsWith("bulk"))).toEqual([]);
});

test("an unclear choice is refused", async () => {
  const { spine, ids } = await threeTasks();
  await expect(spine("bulk cancel", { workstream: "" })).rejects.toMatchObject({ code: "blank" });
  await expect(spine("bulk cancel", { ids, workstream: "acme" })).rejects.toMatchObject({ code: "bad-input" });
  await expect(spine("bulk update", { ids })).rejects.toMatchObject({ code: "missing-input" });
});

test("verify re-checks what it can, and names the rest", async () => {
  const { root, spine, confirmed, each, ids } = await threeTasks();
  for (const [index, evidence] of ["offer.md", "quote.md", "exit 0"].entries())
    await spine("done", { id: ids[index], evidence });
  rmSync(join(root, "quote.md"));
  expect((await confirmed("bulk verify", {})).left).toMatchObject([{ task: ids[2] }]);
  expect(await each("freshness")).toEqual(["verified", "failed", "unverified"]);
});
