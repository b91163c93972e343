import { expect, test } from "vitest";
import { registry, scene } from "../drift/support.ts";

async function story() {
  const { spine, clock } = await scene({}, { day: "2026-03-01" });
  const { id } = await spine("create", { title: "Draft the offer" });
  const child = (await spine("create", { title: "Ask for prices", parent: id })).id;
  const later = (await spine("create", { title: "Send the offer" })).id;
  await spine("link", { from: id, type: "blocks", to: later });
  clock.day = "2026-03-05";
  await spine("update", { id, title: "Write the offer" });
  await spine("done", { id: child, evidence: "exit 0" });
  await spine("create", { title: "Check the prices", parent: id });
  return { spine, id, child, later };
}

test("get --at shows a task, its links and its sub-tasks as they stood", async () => {
  const { spine, id, child, later } = await story();
  expect(await spine("get", { id, at: "2026-03-05 11:59" })).toMatchObject({
    title: "Draft the offer",
    links: [{ type: "blocks", task: later }],
    children: [{ id: child, status: "pending" }],
    history: [{ type: "created" }],
  });
  expect(await spine("get", { id, at: "2026-03-05" })).toMatchObject(await spine("get", { id }));
  await expect(spine("get", { id, at: "2026-02-28" })).rejects.toMatchObject({ code: "not-found" });
  for (const at of ["yesterday", "2026-02-31", "03/05/2026", "2026-03-05 25:00"])
    await expect(spine("get", { id, at })).rejects.toMatchObject({ code: "bad-date" });
});

test("log filters and pages, newest first", async () => {
  const { spine, id, child } = await story();
  const types = async (input) => (await spine("log", input)).events.map(({ type }) => type);
  expect(await types({ id })).toEqual(["updated", "created"]);
  expect(await types({ since: "2026-03-05" })).toEqual(["created", "completed", "updated"]);
  expect(await types({ until: "2026-03-01", type: "created" })).toHaveLength(3);
  expect(await types({ by: "nobody-at-all" })).toEqual([]);
  expect(await spine("log", { limit: 1, offset: 1 })).toMatchObject({ events: [{ task: child }], nextOffset: 2 });
});

test("a task that an undo took back still has its past", async () => {
  const { spine, clock } = await scene(registry("[ ] Renew the domain"));
  const { run, items } = await spine("import");
  clock.day = "2026-03-25";
  await spine("undo", { run });
  expect((await spine("log", { id: items[0].task, run })).events).toMatchObject([{ type: "created" }]);
  expect((await spine("get", { id: items[0].task, at: "2026-03-21" })).sources).toMatchObject([{ line: 3 }]);
});

test("get shows only the latest of a long history, and log has it all", async () => {
  const { spine } = await scene({});
  const { id } = await spine("create", { title: "Hourly job" });
  const runs = Array.from({ length: 3000 }, (_, hour) => ({ at: new Date(hour * 3.6e6).toISOString(), type: "ran" }));
  spine.workspace.write(({ record }) => {
    for (const start of [0, 1000, 2000])
      record({ type: "history_imported", taskId: id, change: { history: runs.slice(start, start + 1000) } });
  });
  const { history, moreHistory } = await spine("get", { id });
  expect([history.length, history.at(-1).ts, moreHistory]).toEqual([100, runs.at(-1).at, true]);
  expect((await spine("log", { id })).events).toHaveLength(3001);
});
