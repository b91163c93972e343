import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pick, SEEDED, TITLES, unlessRefused } from "./support/generated.ts";
import { spineAt } from "./support/spine.ts";
import { expectSoundStore, taskStates } from "./support/store.ts";
import { makeWorkspace, writeFiles } from "./support/workspace.ts";

const FILES = ["pending-tasks.md", ".planning/ROADMAP.md"];
const withoutBoxes = (text) => text.replace(/\[.\]/g, "[]");

/** A workspace, and what must be true of it whatever has happened. */
async function startMachine() {
  const root = makeWorkspace({ [FILES[0]]: "- [ ] Tar the hull\r\n", [FILES[1]]: "- [ ] Phase 1: Tar the hull\n" });
  const spine = await spineAt(root);
  const texts = () => FILES.map((file) => readFileSync(join(root, file), "utf8"));
  let typed = texts().map(withoutBoxes);
  let known = {};

  const type = (n, change) => {
    writeFiles(root, { [pick(FILES, n)]: change(pick(texts(), n)) });
    typed = texts().map(withoutBoxes);
  };
  const onTask = (name, input) => (n) => unlessRefused(spine(name, { id: pick(Object.keys(known), n), ...input }));
  const steps = {
    add: (n) => type(n, (text) => `${text}- [ ] ${n % 2 ? `Phase ${text.length}: ` : ""}${pick(TITLES, n >> 1)}\n`),
    note: (n) => type(n, (text) => `${text}\nA remark ${n}.\n\n`),
    tick: (n) => type(n, (text) => text.replace("[ ]", "[x]")),
    untick: (n) => type(n, (text) => text.replace("[x]", "[ ]")),
    remove: (n) => type(n, (text) => text.replace(/^- .*\r?\n/m, "")),
    import: () => spine("import"),
    done: onTask("done", { evidence: "exit 0" }),
    reopen: onTask("reopen", { reason: "Again" }),
    cancel: onTask("update", { status: "cancelled" }),
    async sync() {
      const { left } = await spine("sync", { apply: true });
      const stale = (await spine("drift")).findings.filter(({ kind }) => kind.startsWith("stale-"));
      for (const { task } of stale) expect(left.map((place) => place.task)).toContain(task);
      expect((await spine("sync")).edits).toEqual([]);
    },
    async undo(n) {
      const run = pick((await spine("runs")).runs, n % 3);
      const removable = Object.values(known).filter(({ row }) => row.seq >= run?.firstEvent || run?.kind === "undo");
      await unlessRefused(spine("undo", { run: run?.id }));
      // Only the tasks that the run itself brought may go, and none that a person has worked on.
      for (const { row } of removable) if (!row.decidedAt) delete known[row.id];
    },
  };

  return async (name, n) => {
    await steps[name](n);
    expect(texts().map(withoutBoxes)).toEqual(typed);
    const now = taskStates(spine);
    expect(Object.keys(now)).toEqual(expect.arrayContaining(Object.keys(known)));
    for (const { row } of name === "reopen" ? [] : Object.values(known))
      if (row.status === "done") expect(now[row.id].row.status).toBe("done");
    known = now;
    expectSoundStore(spine);
  };
}

test("no sequence of edits, imports, completions, syncs and undos loses an edit or a task", () => {
  const names = "add note tick untick remove import import done done reopen cancel sync sync undo".split(" ");
  const sequences = fc.array(fc.tuple(fc.constantFrom(...names), fc.nat(40)), { minLength: 10, maxLength: 30 });
  const property = fc.asyncProperty(sequences, async (sequence) => {
    const step = await startMachine();
    for (const [name, n] of sequence) await step(name, n);
  });
  return fc.assert(property, SEEDED);
});
