import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { read } from "../../src/adapters/planning/index.ts";
import { readWith } from "../support/adapter.ts";
import { spineAt } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";

const planning = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`.planning/${path}`, text]));
const status = (word) => `---\nstatus: ${word}\n---\n`;
const built = (folder, plan) => ({ [`${folder}/${plan}-PLAN.md`]: "", [`${folder}/${plan}-SUMMARY.md`]: "" });

/** Each task's first title with its status, and the drift. */
async function survey(files) {
  const root = makeWorkspace(planning(files));
  const spine = await spineAt(root);
  const { items } = await spine("import", { dryRun: true });
  const leads = items.filter(({ task }, at) => items.findIndex((other) => other.task === task) === at || !task);
  const drift = async () =>
    (await spine("drift")).findings
      .filter(({ level }) => level === "drift")
      .map(({ kind, locations: [{ file, line }] }) => `${kind} ${file.slice(10)}:${line}`);
  const tasks = Object.fromEntries(leads.map((item) => [item.title, item.status ?? "skipped"]));
  return { root, spine, tasks, drift };
}

describe("proof", () => {
  const hull = { "ROADMAP.md": "- [ ] Phase 1: Hull", ...built("phases/01-hull", "01-01") };

  test("finished work that was never ticked is done, and its line is drift", async () => {
    const { tasks, drift } = await survey({
      ...hull,
      "phases/01-hull/01-VERIFICATION.md": "---\r\nstatus: passed\r\n---\r\n",
    });
    expect(tasks["Phase 1: Hull"]).toBe("done");
    expect(await drift()).toEqual(["stale-open ROADMAP.md:1"]);
  });

  test.each([
    ["no verification", {}, "done"],
    ["a verdict in the body", { "phases/01-hull/VERIFICATION.md": "# Check\n**Status:** ✅ PASSED" }, "done"],
    [
      "a no-break space in its verdict",
      { "phases/01-hull/01-VERIFICATION.md": "---\nstatus:\u00a0gaps_found\n---" },
      "pending",
    ],
    ["a superseded plan", { "phases/01-hull/01-02-PLAN.md": status("superseded") }, "done"],
    ["a review of the plans", { "phases/01-hull/01-PLAN-CHECK.md": "" }, "done"],
    ["human_needed", { "phases/01-hull/01-VERIFICATION.md": status("human_needed") }, "pending"],
    ["gaps_found", { "phases/01-hull/01-VERIFICATION.md": status("gaps_found") }, "pending"],
    ["a summary that denies it", { "phases/01-hull/01-01-SUMMARY.md": status("PARTIALLY_COMPLETE") }, "pending"],
    ["a stray summary", { "phases/01-hull/01-02-PLAN.md": "", "phases/01-hull/01-FIX-SUMMARY.md": "" }, "pending"],
    ["more plans expected", { "ROADMAP.md": "### Phase 1: Hull\n**Plans**: 3 plans" }, "pending"],
    ["an unplanned line", { "ROADMAP.md": "### Phase 1: Hull\n- [x] 01-01: Saw\n- [ ] 01-02: Nail" }, "pending"],
    [
      "a plan added after verification",
      { "phases/01-hull/01-VERIFICATION.md": status("passed"), "phases/01-hull/01-02-PLAN.md": "" },
      "pending",
    ],
    [
      "its verification still to come",
      {
        "ROADMAP.md": "- [x] Phase 0: Shed\n- [ ] Phase 1: Hull",
        "phases/00-shed/00-VERIFICATION.md": status("passed"),
      },
      "pending",
    ],
  ])("a summarised phase with %s", async (_, files, expected) => {
    expect((await survey({ ...hull, ...files })).tasks["Phase 1: Hull"]).toBe(expected);
  });

  test("missing files and empty plan boxes do not contradict a tick", async () => {
    const { tasks, drift } = await survey({
      "ROADMAP.md": "- [x] Phase 1: Hull\n### Phase 1: Hull\n- [x] 01-01: Saw\n- [ ] 01-02: Nail",
      "phases/01-hull/01-01-PLAN.md": "",
      "phases/01-hull/01-03-PLAN.md": "<objective>\nTar\n</objective>",
    });
    expect(Object.keys(tasks)).toEqual(["Phase 1: Hull", "Plan 01-01: Saw", "Plan 01-02: Nail", "Plan 01-03: Tar"]);
    expect(new Set(Object.values(tasks))).toEqual(new Set(["reported_done"]));
    expect(await drift()).toEqual([]);
  });

  test.each(["01-P0#", "01.0#-planks"])("plans numbered like %s meet their files", async (form) => {
    const [first, second] = ["1", "2"].map((number) => form.replace("#", number));
    const { tasks, drift } = await survey({
      "ROADMAP.md": `### Phase 1: Hull\n- [ ] ${first}-PLAN.md — Saw\n- [ ] ${second}-PLAN.md — Nail`,
      ...built("phases/01-hull", first),
      [`phases/01-hull/${second}-PLAN.md`]: "",
    });
    expect(Object.values(tasks)).toEqual(["pending", "done", "pending"]);
    expect(await drift()).toEqual(["stale-open ROADMAP.md:2"]);
  });

  test("an archived folder proves no live phase of the same number", async () => {
    const { tasks } = await survey({
      "ROADMAP.md": "### Phase 3: Oars",
      "phases/ABC-03-oars/03-01-PLAN.md": "# Plan 03-01: Carve",
      ...built("milestones/v1.0-phases/03-nets", "03-01"),
    });
    expect(tasks).toMatchObject({
      "Phase 3: Oars": "pending",
      "Plan 03-01: Carve": "pending",
      "Phase 3: nets": "done",
    });
  });

  test("a stale snapshot leaves no open work, and does not close a live phase", async () => {
    const { tasks, drift } = await survey({
      "ROADMAP.md": "- ✅ **v1.0 Dinghy** - Phases 1-2\n## Phases\n- Phase 2: Mast\n- [ ] Phase 3: Oars",
      "milestones/v1.0-ROADMAP.md": "- [ ] Phase 1: Hull\n- [x] Phase 3: Oars\n## v3.0 Yacht\n- [ ] Phase 9: Galley",
    });
    expect(tasks).toMatchObject({
      "Phase 1: Hull": "reported_done",
      "Phase 2: Mast": "reported_done",
      "Phase 3: Oars": "pending",
      "Phase 9: Galley": "skipped",
    });
    expect(await drift()).toEqual([]);
  });

  test("depends_on links plans within and across phases", async () => {
    const root = makeWorkspace(
      planning({
        "phases/01-hull/01-01-PLAN.md": "",
        "phases/02-mast/02-01-PLAN.md": '---\ndepends_on: ["01-01"]\nbroken: a: b\n---\n',
        "phases/02-mast/02-02-PLAN.md": "---\ndepends_on:\n  - 1\n---\n",
      }),
    );
    const plans = (await readWith(read, root)).items.filter(({ kind }) => kind === "plan");
    expect(plans.map(({ links }) => links?.[0].key)).toEqual([undefined, plans[0].key, plans[1].key]);
  });
});

describe("STATE.md", () => {
  test("a stale position is drift, and sync changes only its status", async () => {
    const state = (mark, word) => `## Current Position\r\nPhase: 01 (Hull) — ${mark}\r\nStatus: ${word}\r\n`;
    const { root, spine, drift } = await survey({
      "ROADMAP.md": "- [x] Phase 1: Hull",
      "STATE.md": state("EXECUTING", "Executing Phase 01"),
      ...built("phases/01-hull", "01-01"),
    });
    expect(await drift()).toEqual(["stale-open STATE.md:2"]);
    await spine("import");
    await spine("sync", { apply: true });
    expect(readFileSync(join(root, ".planning/STATE.md"), "utf8")).toBe(state("COMPLETE", "Complete"));
    expect(await drift()).toEqual([]);
  });

  test.each(["Phase complete", "Ready for next milestone", "Ready to plan Phase 2"])(
    "%j contradicts no tick",
    async (text) => {
      const state = `## Current Position\nPhase: 1 of 2 (Hull)\nStatus: ${text}`;
      expect(await (await survey({ "ROADMAP.md": "- [x] Phase 1: Hull", "STATE.md": state })).drift()).toEqual([]);
    },
  );

  test("a position left from the last milestone says nothing of the phase that now has its number", async () => {
    const { spine } = await survey({
      "ROADMAP.md": "- [ ] Phase 1: Galley",
      "milestones/v1.0-ROADMAP.md": "- [x] Phase 1: Hull",
      "STATE.md": "## Current Position\nPhase: 1 of 1 (Hull)\nStatus: Executing",
    });
    expect((await spine("import")).items.map(({ kind }) => kind)).not.toContain("position");
  });

  test("ISSUES.md gives a task for each numbered entry, which STATE.md may repeat", async () => {
    const { tasks, drift } = await survey({
      "ISSUES.md": `## Format
- **ISS-XXX:** Brief description
## Open Enhancements
### ISS-001: The tiller squeaks
- **Suggested phase:** Phase 4
### ISS-002: Fixed cleats are too small
**GitHub:** [#12](https://example.com/12)
### ISS-003: The hatch leaks ✅ RESOLVED
### ISS-004: Paint the mast
**Status:** Won't fix
## Closed Enhancements
- **ISS-005:** A plank is loose
  - **Resolved:** 2026-03-01, https://example.com/pull/5
- **ISS-006:** The rope frays`,
      "STATE.md": "### Deferred Issues\n- ISS-1: squeaky tiller\n- #12: cleats\n- ISS-006: rope\n- See ISSUES.md",
    });
    expect(tasks).toEqual({
      "ISS-001: The tiller squeaks": "deferred",
      "ISS-002: Fixed cleats are too small": "deferred",
      "ISS-003: The hatch leaks": "reported_done",
      "ISS-004: Paint the mast": "cancelled",
      "ISS-005: A plank is loose": "done",
      "ISS-006: The rope frays": "reported_done",
      "See ISSUES.md": "skipped",
    });
    expect(await drift()).toEqual([]);
  });

  test("todos, blockers, deferred items and quick tasks", async () => {
    const { tasks } = await survey({
      "ROADMAP.md": "- [x] Phase 1: Hull",
      "todos/pending/2026-03-01-buy-rope.md": "---\ntitle: Buy rope\n---\n",
      "todos/completed/002-oil.md": "completed: 2026-03-02\n---\ntitle: Oil the deck\n---\n",
      ...built("quick/260301-abc-fix-the-bilge", "260301-abc"),
      "quick/2-patch-the-jib/2-PLAN.md": "",
      "STATE.md": `### Pending Todos
- Buy rope — 20 metres
- 1 pending todo
- Rope costs $1 & $& more
### Blockers/Concerns
- None currently
- Phase 1: the planks need drying
- The weather may turn
- Waiting for the mooring permit
## Deferred Items
| Category | Item | Status |
|-|-|-|
| *(none)* | | |
| verification_gap | 01-VERIFICATION.md | human_needed |
| v2 | Add a cabin | Deferred |
### Quick Tasks Completed
| # | Description | Date |
|-|-|-|
| 260301-abc | Fix the bilge pump | 2026-03-01 |
## Decisions
- Use oak`,
    });
    expect(tasks).toEqual({
      "Phase 1: Hull": "reported_done",
      "Buy rope": "pending",
      "Oil the deck": "reported_done",
      "Fix the bilge pump": "done",
      "patch the jib": "pending",
      "1 pending todo": "skipped",
      "Rope costs $1 & $& more": "pending",
      "None currently": "skipped",
      "Phase 1: the planks need drying": "skipped",
      "The weather may turn": "skipped",
      "Waiting for the mooring permit": "pending",
      "01-VERIFICATION.md": "skipped",
      "(none)": "skipped",
      "Add a cabin": "deferred",
    });
  });

  test("a bullet that was completed in the store is tagged, and stays the same task", async () => {
    const { root, spine, drift } = await survey({
      "STATE.md": "### Pending Todos\n- Buy rope for the\n  main sheet.\n",
    });
    const [{ task }] = (await spine("import")).items;
    await spine("done", { id: task, evidence: "https://example.com/receipt" });
    await spine("sync", { apply: true });
    expect(readFileSync(join(root, ".planning/STATE.md"), "utf8")).toContain("main sheet. [DONE]\n");
    expect((await spine("import")).items).toMatchObject([{ task, claim: "done" }]);
    expect(await drift()).toEqual([]);
  });
});

describe("identity", () => {
  /** Imports one state of the folder and then another. Each result maps `file title` to a task. */
  async function across(...states) {
    const root = makeWorkspace();
    const spine = await spineAt(root);
    const results = [];
    for (const files of states) {
      rmSync(join(root, ".planning"), { recursive: true, force: true });
      writeFiles(root, planning(files));
      results.push(Object.fromEntries((await spine("import")).items.map(({ title, task }) => [title, task])));
    }
    return results;
  }
  const roadmap = (...lines) => ({ "ROADMAP.md": lines.join("\n") });

  test("removing a phase renumbers the later ones and their plans, which keep their tasks", async () => {
    const [before, after] = await across(
      roadmap("### Phase 1: Hull", "### Phase 2: Mast", "- [ ] 02-01: Step", "### Phase 3: Sails", "- [ ] 03-01: Sew"),
      roadmap("### Phase 1: Hull", "### Phase 2: Sails", "- [ ] 02-01: Sew"),
    );
    expect(after["Phase 2: Sails"]).toBe(before["Phase 3: Sails"]);
    expect(after["Plan 02-01: Sew"]).toBe(before["Plan 03-01: Sew"]);
  });

  test("a promoted backlog phase keeps its task", async () => {
    const [before, after] = await across(roadmap("### Phase 999.1: Cabin (BACKLOG)"), roadmap("### Phase 4: Cabin"));
    expect(after["Phase 4: Cabin"]).toBe(before["Phase 999.1: Cabin"]);
  });

  test.each([
    ["its goal", "\n**Goal**: The boat can be steered", {}],
    ["its folder", "", { "phases/02-rudder/02-01-PLAN.md": "" }],
  ])("a retitled phase is known by %s", async (_, goal, files) => {
    const [before, after] = await across(
      { ...roadmap(`### Phase 2: Rudder${goal}`), ...files },
      { ...roadmap(`### Phase 2: Steering gear${goal}`), ...files },
    );
    expect(after["Phase 2: Steering gear"]).toBe(before["Phase 2: Rudder"]);
  });

  test("an unplanned phase is known by how its title begins, unless it was finished or its figures differ", async () => {
    const [before, after] = await across(
      roadmap("- [ ] Phase 1: Sea trials", "- [ ] Phase 2: Paint coat 1", "- [x] Phase 3: Deck fittings"),
      roadmap("- [ ] Phase 1: Sea trials at dusk", "- [ ] Phase 2: Paint coat 2", "- [ ] Phase 3: Deck fittings aft"),
    );
    expect(Object.values(after).map((task) => Object.values(before).indexOf(task))).toEqual([0, -1, -1]);
  });

  test("a new phase does not inherit a reused number", async () => {
    const [before, after] = await across(roadmap("- [ ] Phase 2: Mast"), roadmap("- [ ] Phase 2: Galley"));
    expect(after["Phase 2: Galley"]).not.toBe(before["Phase 2: Mast"]);
  });

  test("archiving keeps tasks, and the next milestone's Polish is a new one", async () => {
    const first = "- [x] Phase 1: Hull\n- [x] Phase 2: Polish\n### Phase 2: Polish\n- [x] 02-01: Wax";
    const [before, after] = await across(
      { ...roadmap(first), ...built("phases/02-polish", "02-01") },
      {
        ...roadmap("- ✅ **v1.0 Dinghy** - Phases 1-2", "## Phases", "- [ ] Phase 3: Polish"),
        "milestones/v1.0-ROADMAP.md": first,
        ...built("milestones/v1.0-phases/02-polish", "02-01"),
      },
    );
    expect(after).toMatchObject(before);
    expect(Object.values(before)).not.toContain(after["Phase 3: Polish"]);
  });

  test("a restarted numbering with the same name is a new phase, also once it is ticked", async () => {
    const first = "- [x] Phase 1: Setup\n- [x] Phase 2: Hull";
    const second = (box) => ({
      ...roadmap(`- [${box}] Phase 1: Setup again\n- [ ] Phase 2: Galley`),
      "milestones/v1.0-ROADMAP.md": first,
    });
    const [before, open, ticked] = await across(roadmap(first), second(" "), second("x"));
    expect(open).toMatchObject(before);
    expect(Object.values(before)).not.toContain(open["Phase 1: Setup again"]);
    expect(ticked).toEqual(open);
  });

  test("a todo keeps its task when it moves", async () => {
    const [before, after] = await across(
      { "todos/pending/001-rope.md": "# Rope" },
      { "todos/done/001-rope.md": "# Rope" },
    );
    expect(after).toEqual(before);
  });
});

describe("places", () => {
  const roadmap = "- [ ] Phase 1: Hull";

  test("clients, projects and workstreams each have their own phases", async () => {
    const folders = [
      ".planning",
      ".planning/workstreams/rig",
      "projects/briefs/sloop/.planning",
      "clients/quay/.planning",
    ];
    const { items } = await readWith(
      read,
      makeWorkspace(Object.fromEntries(folders.map((path) => [`${path}/Roadmap.md`, roadmap]))),
    );
    expect(items.map(({ handles }) => handles[0])).toEqual(folders.map((path) => `phase:${path}:1`));
    expect(items.map(({ client, workstream }) => workstream ?? client)).toEqual([null, "rig", "sloop", "quay"]);
    expect(new Set(items.map(({ key }) => key)).size).toBe(4);
  });

  test("configured paths replace the usual ones, and a missing one is named", async () => {
    const root = makeWorkspace({ ".planning/ROADMAP.md": roadmap, "docs/plan/ROADMAP.md": roadmap });
    const { items, problems } = await readWith(read, root, { settings: { paths: ["docs/plan", "gone"] } });
    expect(items.map(({ file }) => file)).toEqual(["docs/plan/ROADMAP.md"]);
    expect(problems).toMatchObject([{ file: "gone" }]);
  });

  test.each([Buffer.from([0, 1, 2]), `${"> ".repeat(200)}deep`])(
    "an unreadable roadmap is an error, and the rest is read",
    async (bad) => {
      const root = makeWorkspace(
        planning({ "ROADMAP.md": bad, ...built("phases/01-hull", "01-01"), "todos/pending/rope.md": "" }),
      );
      const { items, problems } = await readWith(read, root);
      expect(problems).toMatchObject([{ severity: "error", file: ".planning/ROADMAP.md" }]);
      expect(items.map(({ kind }) => kind)).toEqual(["todo"]);
    },
  );
});
