import { expect, it } from "vitest";
import { decidedStatus } from "../../src/core/rules.ts";
import { TASKS } from "../../src/core/store/tables.ts";
import { gateText } from "../../src/frontends/text/gate.ts";
import { Terminal } from "../../src/frontends/text/terminal.ts";
import { gated } from "../../src/pipelines/bulk-gate.ts";
import { spineAt } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";
import { filled } from "./support.ts";

const setPending = (status) => (store, author) => {
  const tasks = [...store.select(TASKS, "WHERE status = 'pending'")];
  return {
    tasks: tasks.map(({ id, title, status }) => ({ id, title, status })),
    drafts: tasks.map((task) => ({
      type: "updated",
      taskId: task.id,
      change: { set: decidedStatus(task, status, author) },
    })),
  };
};
const gate = ({ workspace }, confirm, status = "cancelled") => gated(workspace, "bulk", confirm, setPending(status));
const pending = async (spine) => (await spine("list", { status: ["pending"] })).tasks.length;

it("previews, then snapshots and applies as one run that undo takes back", async () => {
  const { spine } = await filled();
  const preview = await gate(spine);
  expect(gateText(preview, new Terminal(), ["cancel", "Cancelled"])).toMatch(
    /would cancel 3 tasks.*--confirm \w{10}$/s,
  );
  expect(await pending(spine)).toBe(3);
  const { run, snapshot } = await gate(spine, preview.confirm);
  expect([await pending(spine), snapshot]).toEqual([0, expect.stringContaining("before-bulk")]);
  await spine("undo", { run });
  expect(await pending(spine)).toBe(3);
});

it("refuses a token for another change or another set, also one that changes during the snapshot", async () => {
  const { root, spine } = await filled();
  const { confirm } = await gate(spine);
  await expect(gate(spine, confirm, "deferred")).rejects.toMatchObject({ code: "stale-confirmation" });
  const applying = gate(await spineAt(root), confirm);
  const set = { title: "One more", status: "pending", kind: "task", tier: "durable", origin: "store" };
  spine.workspace.write(({ record }) => record({ type: "created", taskId: "T-000001", change: { set } }));
  await expect(applying).rejects.toMatchObject({ code: "stale-confirmation" });
  expect(await pending(spine)).toBe(4);
});

it("offers no token, and creates no store, when there is nothing to do", async () => {
  const spine = await spineAt(makeWorkspace());
  expect(await gate(spine)).toMatchObject({ applied: false, confirm: null });
  expect(spine.workspace.hasStore).toBe(false);
});
