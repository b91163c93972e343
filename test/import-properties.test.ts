import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cycleClosers, pathBetween } from "../src/core/graph.ts";
import { STATUSES } from "../src/core/task.ts";
import { makeBoard } from "./support/board.ts";
import { checklist, entriesArbitrary, pick, SEEDED, TITLES, unlessRefused } from "./support/generated.ts";
import { spineAt } from "./support/spine.ts";
import { eventCount, expectSoundStore, taskStates } from "./support/store.ts";
import { makeWorkspace, writeFiles } from "./support/workspace.ts";

const sourcesArbitrary = fc.record({
  registry: entriesArbitrary,
  threads: entriesArbitrary,
  phases: entriesArbitrary,
  summarised: fc.boolean(),
  rows: fc.array(
    fc.record({
      title: fc.constantFrom(...TITLES),
      status: fc.constantFrom("backlog", "running", "done"),
      after: fc.nat(3),
    }),
    { maxLength: 4 },
  ),
});

function lay(root, { registry, threads, phases, summarised, rows }) {
  for (const folder of [".command-centre", ".planning"]) rmSync(join(root, folder), { recursive: true, force: true });
  writeFiles(root, {
    "pending-tasks.md": checklist(registry),
    "context/memory/2026-09-01.md": checklist(threads).replace("# Tasks", "### Open threads"),
    ".planning/ROADMAP.md": checklist(
      phases.map(({ title, box }, index) => ({ box, title: `Phase ${index + 1}: ${title}` })),
    ),
    ".planning/phases/01-first/01-01-PLAN.md": "# Plan\n",
    ...(summarised && { ".planning/phases/01-first/01-01-SUMMARY.md": "# Summary\n" }),
  });
  makeBoard(root, {
    tasks: rows.map(({ after, ...row }, index) => ({ id: `r${index}`, dependsOnTaskIds: `["r${after}"]`, ...row })),
  });
}

const commandArbitrary = fc.tuple(
  fc.nat(),
  fc.oneof(
    fc.constantFrom("exit 0", "exit 1", "looks good", "").map((evidence) => ["done", { evidence }]),
    fc.constantFrom(...STATUSES).map((status) => ["update", { status }]),
    fc.constant(["update", { title: "Retitled in the store" }]),
    fc.constant(["reopen", { reason: "Not finished" }]),
  ),
);
const roundsArbitrary = fc.array(fc.tuple(sourcesArbitrary, fc.array(commandArbitrary, { maxLength: 4 })), {
  minLength: 1,
  maxLength: 4,
});

/** Lays new sources, calls `check`, then runs commands; round after round. */
function forEveryHistory(check) {
  const property = fc.asyncProperty(roundsArbitrary, async (rounds) => {
    const root = makeWorkspace();
    const spine = await spineAt(root);
    for (const [sources, commands] of rounds) {
      lay(root, sources);
      await check(spine);
      const ids = Object.keys(taskStates(spine));
      for (const [index, [name, input]] of commands)
        await unlessRefused(spine(name, { id: pick(ids, index), ...input }));
    }
    expectSoundStore(spine);
  });
  return fc.assert(property, SEEDED);
}

test("the dry run equals the import, which leaves each task as it says", () =>
  forEveryHistory(async (spine) => {
    const planned = await spine("import", { dryRun: true });
    const done = await spine("import");
    expect({ ...done, run: null }).toEqual(planned);
    const states = taskStates(spine);
    for (const { task, status } of done.items) expect(states[task]?.row.status ?? null).toBe(status);
  }));

test("a second import appends nothing", () =>
  forEveryHistory(async (spine) => {
    await spine("import");
    const events = eventCount(spine);
    expect((await spine("import")).summary).toMatchObject({ create: 0, attach: 0, update: 0 });
    expect(eventCount(spine)).toBe(events);
  }));

test("import then undo restores the earlier view", () =>
  forEveryHistory(async (spine) => {
    const before = taskStates(spine);
    const { run } = await spine("import");
    expect((await spine("undo", { run })).left).toEqual([]);
    expect(taskStates(spine)).toEqual(before);
    await spine("import");
  }));

test("no import loses a task or reopens a done one", () =>
  forEveryHistory(async (spine) => {
    const before = Object.values(taskStates(spine));
    await spine("import");
    const after = taskStates(spine);
    for (const { row } of before)
      expect(after[row.id].row).toMatchObject(row.status === "done" ? { status: "done" } : { id: row.id });
  }));

test("reordering, moving and re-ticking items keeps their ids", () => {
  const rearranged = entriesArbitrary.chain((entries) =>
    fc.tuple(
      fc.constant(entries),
      fc.shuffledSubarray(entries, { minLength: entries.length }),
      fc.infiniteStream(fc.constantFrom(" ", "x")),
      fc.nat(6),
    ),
  );
  const property = fc.asyncProperty(rearranged, async ([entries, shuffled, boxes, cut]) => {
    const root = makeWorkspace({ "pending-tasks.md": checklist(entries) });
    const spine = await spineAt(root);
    const idsByTitle = async () =>
      Object.fromEntries((await spine("import")).items.map(({ title, task }) => [title.replace(/ https.*/, ""), task]));
    const before = await idsByTitle();
    const reticked = shuffled.map((entry) => ({ ...entry, box: boxes.next().value }));
    const moved = checklist(reticked.slice(cut)).replace("# Tasks", "\n## Boatyard");
    writeFiles(root, { "pending-tasks.md": `Some words above.\n\n${checklist(reticked.slice(0, cut))}${moved}` });
    expect(await idsByTitle()).toEqual(before);
  });
  return fc.assert(property, SEEDED);
});

test("whatever links are proposed, those that are kept form no cycle", () => {
  const edges = fc.array(fc.tuple(fc.nat(7), fc.nat(7)), { maxLength: 20 });
  const property = fc.property(edges, edges, (old, added) => {
    const asEdges = (pairs) => pairs.map(([from, to]) => ({ from: `${from}`, to: `${to}` }));
    const [existing, proposed] = [asEdges(old.filter(([from, to]) => from < to)), asEdges(added)];
    const refused = cycleClosers(existing, proposed);
    const kept = [...existing, ...proposed.filter((edge) => !refused.has(edge))];
    const next = (node) => kept.filter(({ from }) => from === node).map(({ to }) => to);
    for (const { from, to } of kept) expect(pathBetween(to, from, next)).toBeUndefined();
    for (const edge of refused.keys()) expect(proposed).toContain(edge);
  });
  fc.assert(property, { ...SEEDED, numRuns: 500 });
});
