import { expect, it } from "vitest";
import { completeRows, planCompletions, restoreRows } from "../../src/adapters/command-centre/write.ts";
import { boardRow, makeBoard, withBoard } from "../support/board.ts";
import { makeWorkspace } from "../support/workspace.ts";

const NOW = "2026-10-01T12:00:00.000Z";
const ids = (rows) => rows.map(({ id }) => id);

function setUp(tasks, options = {}) {
  const root = makeWorkspace();
  const path = makeBoard(root, { tasks: tasks.map((task) => ({ title: "A task", ...task })), ...options });
  const run = (sql) => withBoard(root, (db) => db.exec(sql));
  return { root, path, run, plan: planCompletions(path, ids(tasks), NOW) };
}

it.each([false, true])("completes a row and restores every cell (old schema: %s)", (oldSchema) => {
  const { root, path, plan } = setUp([{ id: "a", status: "review", completedAt: "2026-09-03T08:00:00.000Z" }], {
    oldSchema,
  });
  const before = boardRow(root, "a");
  expect(before.status).toBe("review");
  const { changes } = completeRows(path, plan.changes);
  expect(boardRow(root, "a")).toEqual({ ...before, status: "done", updatedAt: NOW, startedAt: NOW, completedAt: NOW });
  expect(restoreRows(path, JSON.parse(JSON.stringify(changes))).refused).toEqual([]);
  expect(boardRow(root, "a")).toEqual(before);
});

it("plans only real task rows that are at rest", () => {
  const { path, plan } = setUp([
    { id: "backlog" },
    { id: "queued", status: "queued" },
    { id: "running", status: "running" },
    { id: "run", cronJobSlug: "backup" },
    { id: "terminal", status: "review", description: "Working directory: /srv" },
  ]);
  expect(ids(plan.changes)).toEqual(["backlog"]);
  expect(ids(plan.refused)).toEqual(["queued", "running", "run", "terminal"]);
  expect(planCompletions(path, ["gone"], NOW).refused[0].why).toContain("no longer");
});

it("leaves a row that changed after it was read, or after it was written", () => {
  const { root, path, plan, run } = setUp([{ id: "a" }, { id: "b" }, { id: "c" }]);
  run("UPDATE tasks SET status = 'running' WHERE id = 'a'");
  const written = completeRows(path, plan.changes);
  expect(ids(written.refused)).toEqual(["a"]);
  run("UPDATE tasks SET updatedAt = '2026-10-02T00:00:00.000Z' WHERE id = 'b'");
  expect(ids(restoreRows(path, written.changes).refused)).toEqual(["b"]);
  expect(["a", "b", "c"].map((id) => boardRow(root, id).status)).toEqual(["running", "done", "backlog"]);
});

it("never writes queued, whatever a receipt says", () => {
  const { root, path, plan } = setUp([{ id: "a" }]);
  const [change] = plan.changes;
  expect(completeRows(path, [{ ...change, after: { ...change.after, status: "queued" } }]).changes).toEqual([]);
  completeRows(path, [change]);
  expect(restoreRows(path, [{ ...change, before: { ...change.before, status: "queued" } }]).changes).toEqual([]);
  expect(boardRow(root, "a").status).toBe("done");
});

it("refuses to set off a trigger", () => {
  const { root, path, plan, run } = setUp([{ id: "a" }]);
  run("CREATE TRIGGER next AFTER UPDATE ON tasks BEGIN DELETE FROM task_outputs; END");
  expect(() => completeRows(path, plan.changes)).toThrow(/trigger \(next\)/);
  expect(boardRow(root, "a").status).toBe("backlog");
});
