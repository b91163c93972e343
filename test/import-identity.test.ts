import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { spineAt } from "./support/spine.ts";
import { makeWorkspace, writeFiles } from "./support/workspace.ts";

const tasksOf = ({ items }) => items.map(({ task }) => task);

describe("a client's folder", () => {
  const client = (name, last = "Price the wedding cards") => ({
    [`clients/${name}/pending-tasks.md`]: `- [ ] Send the contract\n- [x] Draw the logo, \`logo.txt\`\n- [ ] ${last}\n`,
    [`clients/${name}/logo.txt`]: "logo",
    [`clients/${name}/context/memory/2026-03-02.md`]: "## Open threads\n- Send the contract\n- Book the van\n",
    [`clients/${name}/context/MEMORY.md`]: "## Active Threads\n- Find a cheaper courier\n",
    [`clients/${name}/cron/jobs/invoice.md`]: "---\ntime: '09:00'\n---\nWrite the invoice.\n",
    [`clients/${name}/.planning/ROADMAP.md`]: "- [ ] Phase 1: Lunch menus\n  - [ ] 01-01-PLAN.md — Set the type\n",
  });

  test("keeps its tasks when it is renamed, even with a rewording", async () => {
    const root = makeWorkspace({ ...client("pier"), ...client("quay") });
    const spine = await spineAt(root);
    const before = await spine("import");
    renameSync(join(root, "clients/pier"), join(root, "clients/pier-cafe"));
    writeFiles(root, client("pier-cafe", "Price the wedding cards today"));
    expect(tasksOf(await spine("import"))).toEqual(tasksOf(before));
    expect((await spine("list", { all: true, workstream: "pier" })).tasks).toEqual([]);
    expect((await spine("drift")).findings.filter(({ kind }) => /vanished|missing|duplicate/.test(kind))).toEqual([]);
    expect((await spine("import")).summary).toMatchObject({ create: 0, attach: 0, update: 0 });
  });

  test("keeps its tasks when the rename is imported one surface at a time", async () => {
    const root = makeWorkspace(client("pier"));
    const spine = await spineAt(root);
    const before = await spine("import");
    renameSync(join(root, "clients/pier"), join(root, "clients/quay"));
    await spine("import", { surface: ["registry"] });
    expect(tasksOf(await spine("import"))).toEqual(tasksOf(before));
  });

  test("gives nothing to a copy, or to a new client with only the same checklist", async () => {
    const root = makeWorkspace(client("pier"));
    const spine = await spineAt(root);
    const before = tasksOf(await spine("import"));
    writeFiles(root, client("copy"));
    await spine("import");
    rmSync(join(root, "clients/pier"), { recursive: true });
    writeFiles(root, { "clients/new/pending-tasks.md": client("new")["clients/new/pending-tasks.md"] });
    expect(tasksOf(await spine("import")).filter((task) => before.includes(task))).toEqual([]);
  });
});

describe("a finished copy in a registry", () => {
  const OPEN = "## Shop\n- [ ] Renew the permit\n";
  const completed = (...lines) => `## Completed\n${lines.join("\n")}\n`;

  test.each([
    "- [x] Renew the permit (2026-03-04)",
    "- 2026-03-04: Renew the permit",
    "- Renew the permit — done 4 March",
  ])("%s is its open original's task, and a disagreement", async (copy) => {
    const spine = await spineAt(makeWorkspace({ "pending-tasks.md": OPEN + completed(copy) }));
    expect((await spine("import")).summary).toMatchObject({ create: 1, attach: 1 });
    expect((await spine("drift")).counts).toMatchObject({ disagreement: 1 });
  });

  test("joins an original that was imported before it, wherever it stands", async () => {
    const open = "## Open\n- [ ] Renew the permit\n";
    const root = makeWorkspace({ "pending-tasks.md": open });
    const spine = await spineAt(root);
    const [task] = tasksOf(await spine("import"));
    writeFiles(root, { "pending-tasks.md": completed("- [x] Renew the permit (2026-03-04)") + open });
    expect(tasksOf(await spine("import"))).toEqual([task, task]);
  });

  test("is only offered as a duplicate of an open item that came after it", async () => {
    const copy = completed("- [x] Renew the permit (2026-03-04)");
    const root = makeWorkspace({ "pending-tasks.md": copy });
    const spine = await spineAt(root);
    await spine("import");
    writeFiles(root, { "pending-tasks.md": OPEN + copy });
    expect(await spine("import")).toMatchObject({ summary: { create: 1 }, suggestions: [expect.anything()] });
  });

  test("closes nothing when it is one of several rounds", async () => {
    const rounds = completed("- [x] Renew the permit (2025-03-04)", "- [x] Renew the permit (2026-03-04)");
    const spine = await spineAt(makeWorkspace({ "pending-tasks.md": OPEN + rounds }));
    expect((await spine("import")).items[0].status).toBe("pending");
  });
});

test("a search finds words that only an attached source holds", async () => {
  const spine = await spineAt(
    makeWorkspace({
      "pending-tasks.md": "- [ ] Renew the permit\n- [ ] Oil the press\n",
      "context/memory/2026-03-02.md": "## Open threads\n- Renew the permit\n  - ask at the Bürgeramt counter\n",
    }),
  );
  expect((await spine("import")).summary.attach).toBe(1);
  for (const text of ["permit counter", "BÜRGERAMT"])
    expect((await spine("list", { text })).tasks).toMatchObject([{ title: "Renew the permit" }]);
  expect((await spine("list", { text: "body" })).tasks).toEqual([]);
});
