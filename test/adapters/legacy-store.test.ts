import { expect, it } from "vitest";
import { read } from "../../src/adapters/legacy-store/index.ts";
import { readWith } from "../support/adapter.ts";
import { insertRows, withBoard } from "../support/board.ts";
import { makeWorkspace } from "../support/workspace.ts";

const STORE = ".command-centre/tasks.db";

/** A store whose tables have just the columns that their rows name. */
function readStore(tables, overrides) {
  const root = makeWorkspace();
  const fill = (db) => {
    for (const [table, rows] of Object.entries(tables)) {
      db.exec(`CREATE TABLE ${table} (${[...new Set(rows.flatMap(Object.keys))]})`);
      insertRows(db, table, rows);
    }
  };
  withBoard(root, fill, STORE);
  return readWith(read, root, overrides);
}
const task = (id, more = {}) => ({ id, title: `Task ${id}`, status: "pending", ...more });

it("reads fields by snake or camel case, and keeps the other columns in the body", async () => {
  const cells = {
    description: "Two ovens",
    risk_tier: "high",
    gateStatus: "open",
    tier: "Ephemeral",
    expires_at: 1790000000n,
    due: "2 Oct 2026",
    createdAt: "2026-09-01 09:00:00",
    updated_at: "2026-09-02T09:00:00+02:00",
    definition_of_done: '["Hot","Clean"]',
    parent_id: "TSK-0",
    workstream: "kitchen",
    supplier: "The mill",
    cost: "plenty",
  };
  const { items, problems } = await readStore({ tasks: [task("TSK-1", cells)] });
  expect(problems).toEqual([]);
  expect(items).toMatchObject([
    {
      taskId: "TSK-1",
      body: "Two ovens\n\nsupplier: The mill\ncost: plenty",
      parent: "TSK-0",
      workstream: "kitchen",
      createdAt: "2026-09-01T09:00:00.000Z",
      details: {
        riskTier: "high",
        gateStatus: "open",
        tier: "ephemeral",
        expiresAt: "2026-09-21T14:13:20.000Z",
        due: "2026-10-02",
        definitionOfDone: ["Hot", "Clean"],
      },
    },
  ]);
});

it.each([
  ["in_progress", "active", ""],
  ["Completed", "done", "status: Completed"],
  ["escalated", "blocked", "status: escalated"],
  ["failed", "cancelled", "status: failed"],
  ["baked", "done", "status: baked"],
])("reads the status %s as %s", async (status, claim, body) => {
  const found = await readStore({ tasks: [task("a", { status })] }, { settings: { statusWords: { done: ["baked"] } } });
  expect(found).toMatchObject({ items: [{ claim, body }], problems: [] });
});

it("leaves an unknown status open, with a warning", async () => {
  const found = await readStore({ tasks: [task("a", { status: "done-ish" })] });
  expect(found).toMatchObject({
    items: [{ claim: "open" }],
    problems: [{ severity: "warning", message: expect.stringContaining('Row a: the status "done-ish"') }],
  });
});

it("offers evidence as proof only when done, and keeps its words in any case", async () => {
  const evidence = "See out/menu.md";
  const { items } = await readStore({ tasks: [task("a", { status: "done", evidence }), task("b", { evidence })] });
  expect(items.map(({ proof }) => proof)).toEqual([[evidence, "out/menu.md"], undefined]);
  for (const { history } of items) expect(history).toMatchObject([{ note: `evidence: ${evidence}` }]);
});

it("keeps history, each entry once", async () => {
  const event = { task_id: "a", ts: "2026-09-02T09:00:00Z", actor: "agent", event_type: "status_change" };
  const tables = {
    tasks: [task("a", { status: "done", evidence: "4/4 passed" })],
    task_events: [
      { ...event, event_id: "e1", note: "Begun", mood: "fine" },
      { ...event, event_id: "e2", from_value: "pending", to_value: "done", evidence: "4/4 passed" },
      { ...event, event_id: "e3", task_id: "gone" },
    ],
  };
  const { items, problems } = await readStore(tables);
  expect(items[0].history).toMatchObject([
    { at: "2026-09-02T09:00:00.000Z", actor: "agent", type: "status_change", note: "Begun\nmood: fine" },
    { note: "pending -> done\nevidence: 4/4 passed" },
  ]);
  expect(problems).toMatchObject([{ message: expect.stringContaining("Row e3 of task_events") }]);
  const later = await readStore(tables, { historyCursor: () => items[0].history[0].cursor });
  expect(later.items[0].history).toEqual(items[0].history.slice(1));
});

it("keeps links, and names those it cannot", async () => {
  const link = (toTask, linkType) => ({ fromTask: "a", toTask, linkType });
  const { items, problems } = await readStore({
    tasks: [task("a"), task("b")],
    task_links: [link("b", "blockedBy"), link("b", "inspires"), link("gone", "blocks")],
  });
  expect(items[0].links).toEqual(["blocked_by", "related"].map((type) => ({ type, key: "b" })));
  expect(problems).toHaveLength(2);
});

it("refuses another kind of database, and passes over Spine's own", async () => {
  expect((await readStore({ notes: [{ text: "x" }] })).problems).toMatchObject([{ severity: "error", file: STORE }]);
  const own = await readStore({ tasks: [task("a")], write_permit: [{ held: 1 }], bindings: [{ key: "a" }] });
  expect(own).toEqual({ files: [], items: [], problems: [] });
});
