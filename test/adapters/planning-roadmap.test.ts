import { describe, expect, test } from "vitest";
import { read } from "../../src/adapters/planning/index.ts";
import { editStatuses } from "../../src/adapters/status-edit.ts";
import { readWith } from "../support/adapter.ts";
import { makeWorkspace } from "../support/workspace.ts";

const itemsOf = async (roadmap, settings = {}) =>
  (await readWith(read, makeWorkspace({ ".planning/ROADMAP.md": roadmap }), { settings })).items;
const phasesOf = async (roadmap, settings) => (await itemsOf(roadmap, settings)).filter(({ kind }) => kind === "phase");
const claimsOf = async (roadmap, settings) =>
  (await phasesOf(roadmap, settings)).map(({ ref, claim }) => `${ref} ${claim}`).join(", ");
const table = (...rows) =>
  `| Phase | Milestone | Plans Complete | Status | Completed |\n|-|-|-|-|-|\n${rows.join("\n")}\n`;
const row = (status) => table(`| 3. Oars | v1.0 | 1/2 | ${status} | - |`);

/** Each is a way to declare phase 3, "Oars". */
const FORMS = {
  done: [
    "- [x] **Phase 3: Oars** - Carve two (completed 2026-03-01)",
    "* [X] Phase 03 — Oars (2/2 plans) — completed 2026-03-01",
    "- [x] **Phase 3**: Oars",
    "- [x] **Phase 3: Oars** - Carve two; varnish (deferred to v2)",
    "- [x] [Phase 3: Oars](phases/03-oars/)",
    "- ✅ Phase 3: Oars",
    "- Phase 3: Oars (2/2 plans) — completed 2026-03-01",
    "- Phase 3: Oars (2/2 plans)",
    "- Phase 3: Oars — 1/1 plan complete",
    "- Phase 3: Oars (Complete)",
    "#### ✅ Phase 3: Oars",
    "## Phase 3: Oars ✅",
    "## Phase 3: Oars ✓",
    "### Phase 3: Oars ✅ FIXED",
    "### Phase 3: Oars — COMPLETE",
    "### Phase 3: Oars [DONE]",
    "### Phase 3: Oars (SHIPPED in v1.2)",
    "### Phase 3: Oars (INSERTED) ✅ COMPLETE",
    "### ~~Phase 3: Oars~~ ✅ Done",
    "### Phase 3: Oars\n**Status**: Already fixed",
    "### Phase 3: Oars\n- **Status:** **SHIPPED** 2026-03-01",
    "### Phase 3: Oars\n**Goal**: Row | **Status**: ✅ Complete",
    "### Phase 3: Oars\n**Completed**: 2026-03-01",
    "### Phase 3: Oars\n**Plans:** 2/2 plans complete",
    "### 阶段 3：Oars\n**状态**：已完成",
    "<details><summary>Phase 3: Oars ✅</summary>\n\nText\n</details>",
    ...["Completed", "✓ Complete", "**Complete**", "Complete; one oar short", "✅"].map(row),
    table("| 3. Oars | 2/2 | Complete | 2026-03-01 | - |"),
    "| # | Phase | Status |\n|-|-|-|\n| 3 | Oars | Done |",
    "| Phase | Name | Status |\n|-|-|-|\n| **3** | Oars | Done |",
    "| Milestone | Phase | Status |\n|-|-|-|\n| v1 | Phase 3. Oars | Done |",
    "| Status | Phase |\n|-|-|\n| ✅ | 3. Oars |",
    "## Phases\n| # | Name | Status |\n|-|-|-|\n| 3 | Oars | Done |",
    "### Phase 3: Oars\n## Progress\n| Phase | Status |\n|-|-|\n| P3 | Done |",
    "**Phase 3: Oars**\n**Status:** Complete",
    ...["### [x] Phase 3: Oars", "### Phase 3 (Complete): Oars"],
    ...["（已完成）", " (Completed Mar 1, 2026)", " `DONE`"].map((remark) => `### Phase 3: Oars${remark}`),
    ...[
      "**Status as logged:** ✅ Complete",
      "**Current status** — Complete",
      "#### Status\n\nComplete",
      "| | |\n|-|-|\n| **Status** | Complete |",
      "**Plans:** 2 plans (2/2 complete)",
    ].map((field) => `### Phase 3: Oars\n${field}`),
    ...["100%", "Implementation complete", "Готово", "Complete (varnish skipped)"].map(row),
  ],
  open: [
    "- [ ] **Phase 3 — Oars**",
    "- [ ] **Phase 3: Oars** - Complete the pair, tested and done",
    "### Phase 3: Oars (INSERTED)\n**Plans**: 2/2 plans executed\n- [x] 03-01: Carve\n- [x] 03-02: Oil",
    "### Phase 3: Oars\n**Status**: Ready to plan",
    "### Phase 3: Oars\n**Deferred:** varnish\n**Delivered:** a drawing\n#### Blades\n**Status**: Complete",
    "### Phase 3: Oars ⏳",
    "### 📋 Phase 3: Oars (Planned)",
    ...["Not started", "Not planned", "Planning complete"].map(row),
    "| Phase | Focus |\n|-|-|\n| 3 | Oars |",
    "- [ ] **Phase 3: Oars** - Mark each pair DONE, then stack it",
    "- [ ] **Phase 3: Oars** - Carve two (MERGED: blades and looms)",
    "### Phase 3: Oars (Future)",
    "### Phase 3: Oars\n**Status values:** done or not",
    "- [ ] Phase 3: Oars\n## Risks\n| Phase | Risk | Status |\n|-|-|-|\n| 3 | Knots | Resolved |",
    "- [ ] Phase 3: Oars\n## Next\n- Phase 2 is done - move on\n- [x] Phase 3 drawings made\n\n**Phase 4: Later**",
  ],
  active: [
    "### Phase 3: Oars\n- **Status**: In progress — plans 1-4 COMPLETE",
    "### Phase 3: Oars 🚧 IN PROGRESS",
    "- [ ] Phase 3: Oars (in progress)",
    "- [ ] Phase 3: Oars\n  - Status: In progress",
    row("In Progress"),
  ],
  deferred: [
    "### Phase 3: Oars (BACKLOG)",
    "### Phase 3: Oars\n**Status**: **BACKLOG**",
    row("⏸️ Paused"),
    "- [ ] **Phase 3: Oars** - Carve two (deferred to v2)",
    `- [x] Phase 3: Oars\n\n${row("Deferred")}`,
  ],
  cancelled: [
    "### Phase 3: ~~Oars~~",
    "- [x] **Phase 3: Oars** - Skipped, the sail is enough",
    ...["Closed (won't do)", "Merged → Phase 4", "Out of scope"].map(row),
    "### Phase 3: Oars (REJECTED after a trial)",
    "### Phase 3: Oars\n**Status**: Merged into Phase 4",
    "### Phase 3: Oars\n> **SUPERSEDED** by the outboard",
    "- [x] ~~**Phase 3: Oars**~~ - *Superseded: the sail is enough*",
    `- [x] Phase 3: Oars\n\n${row("Abandoned")}`,
  ],
  conflict: [`- [x] Phase 3: Oars\n\n${row("In progress")}`, "- [ ] Phase 3: Oars\n\n### Phase 3: Oars ✅"],
};

describe.each(Object.entries(FORMS))("a phase that is %s", (claim, roadmaps) => {
  test.each(roadmaps)("%j", async (roadmap) => {
    const phases = await phasesOf(roadmap);
    expect(phases).toMatchObject([{ ref: "3", title: "Phase 3: Oars", claim }]);

    const [{ statements, key }] = phases;
    const open = statements.filter((one) => one.claim !== "done" && one.claim !== "cancelled");
    if (open.length === 0) return;
    const edits = open.map(({ line, mark }) => ({ line, mark, target: "done" }));
    const flipped = editStatuses(Buffer.from(roadmap), edits, "planning").after;
    expect(await phasesOf(flipped)).toMatchObject([{ key, title: "Phase 3: Oars", claim: "done" }]);
  });
});

test("numbers are lists of parts", async () => {
  const numbers = ["0", "03.1", "3.1.2", "3b", "7.2bcd", "7.2.bug3", "8.1", "8.10", "G.2c"];
  const phases = await phasesOf(numbers.map((number) => `## Phase ${number}: Part`).join("\n"));
  expect(phases.map(({ ref }) => ref).join(" ")).toBe("0 3.1 3.1.2 3B 7.2BCD 7.2.BUG3 8.1 8.10 G.2C");
  expect(phases[1].handles).toEqual(["phase:.planning:3.1"]);
});

test("a section headed with a range is one phase, and other ranges are none", async () => {
  const roadmap = `## Phase 3.1–3.2: Oars\n## Phases\n- [x] Phase 1-2: Hull\n\n${table("| 4–6 | v1 | 3/3 | Complete | - |")}`;
  expect(await claimsOf(roadmap)).toBe("3.1 open");
});

test("references to phases declare none", async () => {
  const roadmap = `## Phase Details
### Phase 1: Hull, as in the old Phase 9
**Depends on**: Phase 8
- [ ] Phase 7 drawings are still valid
### 2A — Planks
\`\`\`
### Phase 6: Example
\`\`\`
## Dependencies
- Phase 5: needs the hull
## Coverage
| Requirement | Phase | Status |
|-|-|-|
| HULL-1 | Phase 4 | Complete |

| Phase | Risk |
|-|-|
| 3 | Rain |

| Milestone | Phases | Status |
|-|-|-|
| v0.1 | 2 | Complete |
`;
  expect(await claimsOf(roadmap)).toBe("1 open");
});

test.each([
  "Complete Rigging",
  "Review",
  "Rigging (Live)",
  "Rigging — Testing",
  "Rigging, Done Right",
  "Feature Complete",
])("a status word in the name %j is no status", async (name) => {
  expect(await phasesOf(`### Phase 1: ${name}`)).toMatchObject([{ title: `Phase 1: ${name}`, statements: [] }]);
});

test("a phase is one item with a statement for each place", async () => {
  const phases = await phasesOf(
    `- [ ] Phase 3: Oars\n\n${row("Planned")}\n### Phase 3: Oars and rowlocks\n**Status:** Ready`,
  );
  expect(phases).toHaveLength(1);
  expect(phases[0].statements.map(({ line }) => line)).toEqual([1, 5, 8]);
});

test("one number can head two phases", async () => {
  const roadmap = "- [x] Phase 5: Mast\n- [ ] Phase 5: Galley\n### Phase 5: Galley\n### Phase 5: Mast";
  const phases = await phasesOf(roadmap);
  expect(phases.map(({ title, claim }) => `${title} ${claim}`)).toEqual(["Phase 5: Mast done", "Phase 5: Galley open"]);
});

test("numbering can restart with a milestone, even under the same name", async () => {
  const roadmap = "## v1.0 Dinghy\n- [x] Phase 1: Setup\n## v2.0 Sloop\n- [ ] Phase 1: Setup";
  expect(await claimsOf(roadmap)).toBe("1 done, 1 open");
});

test("phases in a collapsed block are live, and leave their milestone unfinished", async () => {
  const items = await itemsOf(
    "<details>\n<summary>v1.0 Dinghy</summary>\n- [x] Phase 1: Hull\n- [ ] Phase 2: Mast\n</details>",
  );
  expect(items.map(({ title, claim }) => `${title} ${claim}`)).toEqual([
    "Milestone v1.0: Dinghy open",
    "Phase 1: Hull done",
    "Phase 2: Mast open",
  ]);
  expect(items[2].parent).toBe(items[0].key);
});

test("a version heading hides no earlier phase", async () => {
  expect(await claimsOf("## Phases\n### Phase 1: Keel\n## Progress\n### v2.0")).toBe("1 open");
});

test("plan lines are told from criteria and placeholders", async () => {
  const items = await itemsOf(`### Phase 3: Oars
- [x] 03-01-PLAN.md — Gap closure: carve
- [ ] **03-02**: Oil
- [ ] 03-03
- [ ] ~~03-04-PLAN — Paint~~ **DEFERRED to v2**
- [ ] TBD (run the planner)
- [ ] 2026-03-01 launch
- [ ] 2 oars float`);
  expect(items.slice(1).map(({ title, claim }) => `${title} ${claim}`)).toEqual([
    "Plan 03-01: Gap closure: carve done",
    "Plan 03-02: Oil open",
    "Plan 03-03 of Phase 3: Oars open",
    "Plan 03-04: Paint deferred",
  ]);
});

test("a plan that is only TBD is no task, and a title keeps its code", async () => {
  const items = await itemsOf("### Phase 3: Oars\n- [ ] 03-01: TBD (run the planner)\n- [ ] 03-02: `oil` and `wax`");
  expect(items.slice(1).map(({ title }) => title)).toEqual(["Plan 03-02: oil and wax"]);
});

test("a ticked milestone is done", async () => {
  expect(await itemsOf("## Milestones\n- [x] **v1.0 Dinghy** - Phases 1-2")).toMatchObject([{ claim: "done" }]);
});

test("an unknown status word is named once, unless a box settles its phase", async () => {
  const rows = ["1. Hull | Caulked", "2. Mast | Afloat", "3. Oars | Afloat", "4. Sails | -"];
  const roadmap = `- [x] Phase 1: Hull\n\n| Phase | Status |\n|-|-|\n${rows.map((one) => `| ${one} |`).join("\n")}`;
  const { problems } = await readWith(read, makeWorkspace({ ".planning/ROADMAP.md": roadmap }));
  expect(problems).toMatchObject([{ severity: "warning", line: 6, message: expect.stringContaining('"Afloat"') }]);
});

test("Depends on gives links, but not to phases named in passing", async () => {
  const needs = ["Nothing (before Phase 2)", "Phase 1 (not Phase 3)", "Phases 1-2", "Phase 1, 3, Phase 2 is parallel"];
  const phases = await phasesOf(
    needs.map((text, at) => `### Phase ${at + 1}: Part\n**Depends on**: ${text}`).join("\n"),
  );
  const refOf = ({ key }) => phases.find((phase) => phase.key === key).ref;
  expect(phases.map(({ links = [] }) => links.map(refOf).join())).toEqual(["", "1", "1,2", "1,3"]);
});

test("configured status words win", async () => {
  expect(await claimsOf(row("Afloat"), { statusWords: { done: ["afloat"] } })).toBe("3 done");
  expect(await claimsOf(row("Code complete"), { statusWords: { active: ["code complete"] } })).toBe("3 active");
});

test("a byte-order mark and CRLF change nothing", async () => {
  const roadmap = `- [ ] Phase 3: Oars\n\n${row("Planned")}`;
  expect(await itemsOf(`\ufeff${roadmap.replaceAll("\n", "\r\n")}`)).toEqual(await itemsOf(roadmap));
});
