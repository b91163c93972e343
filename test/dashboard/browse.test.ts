import { expect, test } from "vitest";
import { browseTasks } from "../../src/pipelines/dashboard/browse.ts";
import { filterSuggestions } from "../../src/pipelines/dashboard/overview.ts";
import { spineAt } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";

const shape = (tasks) =>
  tasks.map(({ title, children }) => (children.length > 0 ? { [title]: shape(children) } : title));

test("tasks nest under a parent that matches too, and every filter narrows them", async () => {
  let day = "2026-03-02";
  const spine = await spineAt(makeWorkspace({ "shop/menu.md": "" }), { clock: () => new Date(`${day}T12:00:00`) });
  const site = await spine("create", { title: "Site", workstream: "web" });
  const form = await spine("create", { title: "Form", parent: site.id });
  await spine("create", { title: "Footer", parent: site.id });
  day = "2026-03-04";
  await spine("create", { title: "Menu", workspace: "shop", tier: "ephemeral" });
  day = "2026-03-06";
  await spine("done", { id: form.id, evidence: "3/3 passed", result: "Validates postcodes" });
  const found = (filter) => shape(browseTasks(spine.workspace, filter).tasks);

  expect(found({})).toEqual(["Menu", { Site: ["Form", "Footer"] }]);
  expect(found({ status: ["pending"] })).toEqual(["Menu", { Site: ["Footer"] }]);
  expect(found({ status: ["done"] })).toEqual(["Form"]);
  expect(found({ text: "POSTCODES" })).toEqual(["Form"]);
  expect(found({ text: "%" })).toEqual([]);
  expect(found({ workstream: "web" })).toEqual([{ Site: ["Form", "Footer"] }]);
  expect(found({ workspace: "shop" })).toEqual(["Menu"]);
  expect(found({ tier: "ephemeral" })).toEqual(["Menu"]);
  expect(found({ since: "2026-03-04" })).toEqual(["Form", "Menu"]);
  expect(found({ until: "2026-03-02" })).toEqual([{ Site: ["Footer"] }]);
  expect(browseTasks(spine.workspace, { limit: 1, offset: 1 })).toMatchObject({ total: 2, tasks: [{ title: "Site" }] });
  expect(filterSuggestions(spine.workspace)).toEqual({ workstreams: ["web"], workspaces: ["shop"] });
});

test("the search finds an open task by its plan and its artifacts", async () => {
  const spine = await spineAt(makeWorkspace());
  const { id } = await spine("create", { title: "Menu" });
  await spine("update", { id, plan: "Typeset it", artifact: ["https://example.com/proofs"] });
  for (const text of ["typeset", "proofs"])
    expect(shape(browseTasks(spine.workspace, { text }).tasks)).toEqual(["Menu"]);
});

test("sub-tasks that are left out are counted, and can be paged through", async () => {
  const spine = await spineAt(makeWorkspace());
  const { id: parent } = await spine("create", { title: "Parent" });
  for (let step = 1; step <= 22; step++) await spine("create", { title: `Step ${step}`, parent });
  const [root] = browseTasks(spine.workspace, {}).tasks;
  expect(root.childCount).toBe(22);
  expect(shape(browseTasks(spine.workspace, { parent, offset: root.children.length }).tasks)).toEqual([
    "Step 21",
    "Step 22",
  ]);
});
