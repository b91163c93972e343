import { describe, expect, test } from "vitest";
import { read } from "../../src/adapters/registry/index.ts";
import { editStatuses } from "../../src/adapters/status-edit.ts";
import { readWith } from "../support/adapter.ts";
import { makeWorkspace } from "../support/workspace.ts";

const readText = (text, settings = {}) => readWith(read, makeWorkspace({ "pending-tasks.md": text }), { settings });
const tasksIn = async (text) => (await readText(text)).items.filter(({ skip }) => !skip);
const told = ({ skip, claim, title, parent }) => `${parent ? "> " : ""}${skip ?? claim}: ${title}`;

const SHAPES = [
  [
    "## ✅ High-priority tasks\n- Oil the gate\n## ✅ Yard tasks\n- Sweep up\n## Low priority ✅\n- New hose",
    "open: Oil the gate",
    "open: Sweep up",
    "done: New hose",
  ],
  [
    "## 1. Yard\n- [ ] Oil the gate\n## 2. Shed — north wall and roof\n- [x] New felt",
    "open: Oil the gate",
    "done: New felt",
  ],
  [
    "## Open\n- New tap\n## Planting decisions made\n1. Beech\n## Comments from the vet\n- Good hay\n## 🔄 Recent changes\n- Wider gate\n## Estimated effort\n|Task|Time|\n|-|-|\n|Tap|1 h|",
    "open: New tap",
    "reference: Beech",
    "reference: Good hay",
    "reference: Wider gate",
    "reference: Tap",
  ],
  [
    "## Loose ends\n(Jot anything here before sorting it.)\n## Replace the yard tap\nIt drips.",
    "open: Replace the yard tap",
  ],
  ["- [x] Fence posts (9/9 ✓)", "done: Fence posts (9/9)"],
  ["|Task|Status|\n|-|-|\n|Shed|Being built|\n|Puits|Terminée|", "active: Shed", "done: Puits"],
  [
    "- 3.5 litres of paint\n- 2 - 3 quotes\n- A4 Flyer run\n- Order tabs (pending, shipped)",
    "open: 3.5 litres of paint",
    "open: 2 - 3 quotes",
    "open: A4 Flyer run",
    "open: Order tabs (pending, shipped)",
  ],
  ["## Completed (3)\nSince May.\n- New hose", "done: New hose"],
  [
    "- [ ] Oil the gate\n- [X] Sweep the yard\n- [/] Paint the shed\n- [-] Dig a pond",
    "open: Oil the gate",
    "done: Sweep the yard",
    "active: Paint the shed",
    "cancelled: Dig a pond",
  ],
  ["- [ ] Paint the shed\n  - it is green\n  - [x] Buy paint", "open: Paint the shed", "> done: Buy paint"],
  ["[ ] Oil the gate\n[x] Sweep the yard", "open: Oil the gate", "done: Sweep the yard"],
  ["## Yard [BLOCKED]\n- [ ] Oil the gate\n- [x] Sweep up", "blocked: Oil the gate", "done: Sweep up"],
  ["## ✅ Yard\n- Sweep up\n- [ ] Oil the gate", "done: Sweep up", "open: Oil the gate"],
  [
    "## Needs input\n- Gate colour\n## Parked\n- A pond\n## Recently completed\n- New hose",
    "blocked: Gate colour",
    "deferred: A pond",
    "done: New hose",
  ],
  ["**Done:**\n- New hose\n\n**To do:**\n- New tap", "done: New hose", "open: New tap"],
  ["- Yard:\n  - [ ] Oil the gate\n- Done\n  - New hose", "open: Oil the gate", "done: New hose"],
  ["<details><summary>Completed</summary>\n- New hose\n</details>\n\n- New tap", "done: New hose", "open: New tap"],
  [
    "1. ~~Oil the gate~~ DONE 2 May\n2. Leaky tap — partially fixed\n2a. ~~A pond~~ dropped\n3. ~~New hose~~",
    "done: Oil the gate",
    "active: Leaky tap",
    "cancelled: A pond",
    "done: New hose",
  ],
  [
    "- ✅ Review the lease\n- ⏳ Call the vet\n- New hose ✅\n- Blocked: new tap\n- New rake DONE",
    "done: Review the lease",
    "open: Call the vet",
    "done: New hose",
    "blocked: new tap",
    "done: New rake",
  ],
  [
    "- [x] ~~Oil the gate~~\n- [x] ✅ New hose\n- [x] New tap — DONE 2026-05-02\n- [ ] ~~A pond~~\n- [ ] New rake (on hold)",
    "done: Oil the gate",
    "done: New hose",
    "done: New tap",
    "cancelled: A pond",
    "deferred: New rake",
  ],
  [
    "- Mark the order as DONE in the till\n- Menu (closed on Mondays)\n- Draft: spring flyer\n- Wash pots (done so far: three)\n- ~~Tuesday~~ Friday call with the vet",
    "open: Mark the order as DONE in the till",
    "open: Menu (closed on Mondays)",
    "open: Draft: spring flyer",
    "open: Wash pots (done so far: three)",
    "open: Tuesday Friday call with the vet",
  ],
  ["- [ ] Oil the gate — DONE 2026-05-02", "conflict: Oil the gate"],
  ["- Oil the gate\n  before the frost\n  Status: in progress", "active: Oil the gate before the frost"],
  [
    "## 1) Leaky tap\n- drips at night\n## 2) [DONE 2026-05-02] New hose\n## 2b. A pond\n**Status:** Parked until May, the digging is done",
    "open: Leaky tap",
    "done: New hose",
    "deferred: A pond",
  ],
  [
    "# Tasks\n## High priority\n### 1. Leaky tap\n**Status:** blocked\n#### Steps\n- [ ] Find the valve\n#### How to test\n1. Turn it",
    "blocked: Leaky tap",
    "> open: Find the valve",
  ],
  [
    "# Tasks\n## Leaky tap\nIt drips.\n## Garden pond\n**Deferred.** Too dear.\n## Notes\nNone.",
    "open: Leaky tap",
    "deferred: Garden pond",
  ],
  ["# Tasks\n## Yard\n- [ ] Oil the gate\n## Deliveries\nThey come on Fridays.", "open: Oil the gate"],
  ["## 1. Yard\n- [ ] Oil the gate\n## 2. Shed\n- [x] Sweep up", "open: Oil the gate", "done: Sweep up"],
  ["**1. Leaky tap**\n- drips\n\n**2. New hose** ✅", "open: Leaky tap", "done: New hose"],
  [
    "# Tasks\nItems 1–2 shipped in May.\n## 1. Yard work\n1. New hose\n## 2. Shed work\n2. New lock\n3. New roof",
    "done: New hose",
    "done: New lock",
    "open: New roof",
  ],
  [
    "## Yard\n- Replace the garden hose\n## Priorities\n1. Garden hose first\n2. Ring the vet",
    "open: Replace the garden hose",
    "pointer: Garden hose first",
    "open: Ring the vet",
  ],
  [
    "## Open\n- None yet.\n## How to use this file\n- [ ] Add a line\n## Notes\n- We shut at five\n- [ ] New tap",
    "placeholder: None yet",
    "reference: Add a line",
    "reference: We shut at five",
    "open: New tap",
  ],
  [
    "|#|Task|Status|\n|-|-|-|\n|1|New hose|✅|\n|-|New tap|Not done|\n||||\n|3|New rake| |\n|4|New lock|Hmm|",
    "done: New hose",
    "open: New tap",
    "open: New rake",
    "open: New lock",
  ],
  ["| | What | Who |\n|-|-|-|\n| [x] | New hose | me |\n| [ ] | New tap | me |", "done: New hose", "open: New tap"],
  ["|Task|Completed|\n|-|-|\n|New hose|2026-05-02|\n|New tap||", "done: New hose", "open: New tap"],
  [
    "## Completed\n|Date|Change|\n|-|-|\n|2 May 2026|New hose|\n## Prices\n|Item|Cost|\n|-|-|\n|Hose|9|\n\n|Status|Meaning|\n|-|-|\n|Done|It is over|",
    "done: New hose",
    "reference: Hose",
    "reference: It is over",
  ],
];

describe.each(SHAPES)("%j", (text, ...expected) => {
  test("is read, also as saved on Windows", async () => {
    expect((await readText(text)).items.map(told)).toEqual(expected);
    expect((await readText(`\ufeff${text.replaceAll("\n", "\r\n")}`)).items.map(told)).toEqual(expected);
  });

  test("has marks that flip one task and keep every key", async () => {
    const keys = (await tasksIn(text)).map(({ key }) => key);
    expect(new Set(keys).size).toBe(keys.length);
    for (const index of keys.keys()) {
      let current = text;
      for (const target of ["done", "open", "cancelled", "open", "done"]) {
        const before = await tasksIn(current);
        const edits = before[index].statements
          .filter(({ claim }) => claim !== target)
          .map((statement) => ({ ...statement, target }));
        current = editStatuses(Buffer.from(current), edits, "registry").after.toString();
        const after = await tasksIn(current);
        const settled = ({ claim }) => (["done", "cancelled", "conflict"].includes(claim) ? claim : "open");
        expect(after.map(settled), current).toEqual(before.map(settled).with(index, target));
        expect(
          after.map(({ key }) => key),
          current,
        ).toEqual(keys);
      }
    }
  });
});

test("among checklists, a section of plain sentences is commentary unless it speaks of work", async () => {
  const boxes = `## Yard\n${[..."abcdefg"].map((post) => `- [ ] Post ${post}\n`).join("")}`;
  const rest =
    "## Soil\n- The north bed is clay.\n- It drains slowly.\n## Known issues\n- The tap drips.\n## Shed\n- New felt\n## Pond\n- The liner needs a patch.";
  const skipped = async (text) => (await readText(text)).items.filter(({ skip }) => skip).map(({ title }) => title);
  expect(await skipped(boxes + rest)).toEqual(["The north bed is clay", "It drains slowly"]);
  expect(await skipped(rest)).toEqual([]);
});

describe("fields", () => {
  test.each([
    ["Update `docs/tap.md` with the new washer", undefined],
    ["Fix src/pump.ts", undefined],
    ["Check https://example.com/rates for changes", undefined],
    ["Fix the leak in src/pump.ts in 9fceb02", ["9fceb02"]],
    ["Fix the leak — see docs/tap.md", ["docs/tap.md"]],
    ["Fix the leak (docs/tap.md)", ["docs/tap.md"]],
    ["Write docs/tap.md", ["docs/tap.md"]],
    ["Updated docs/tap.md", ["docs/tap.md"]],
  ])("what a ticked task is about does not prove it: %s", async (text, proof) => {
    expect((await tasksIn(`- [x] ${text}`))[0].proof).toEqual(proof);
  });

  test("a table gives workstream, owner, due date, dependencies and proof", async () => {
    const [hose, tap] = await tasksIn(
      "|ID|Task|Area|Owner|Due|Depends on|Status|Notes|\n|-|-|-|-|-|-|-|-|\n|Y-1|New hose|yard|@me|||Done 2 May 2026|in 9fceb02|\n|Y-2|New tap|shed||30 June 2026|Y-1|Open|see docs/tap.md|",
    );
    expect(hose).toMatchObject({
      ref: "Y-1",
      workstream: "yard",
      details: { owner: "me" },
      proof: ["9fceb02"],
      completedAt: "2026-05-02",
    });
    expect(tap).toMatchObject({ details: { due: "2026-06-30" }, links: [{ type: "blocked_by", key: hose.key }] });
    expect(tap.proof).toBeUndefined();
    expect(tap.body).toContain("Notes: see docs/tap.md");
  });

  test("no text is lost", async () => {
    const long = `Ask about ${"the very long hedge ".repeat(10)}today`;
    const items = await tasksIn(
      `- [ ] ${long}\n- [ ] Read [it](https://example.com)\n  - twice\n- [ ] Short\n## 1) Tap\n\nIt drips.\n\n- a lot`,
    );
    expect(items.map(({ body }) => body)).toEqual([
      long,
      "Read [it](https://example.com)\n  - twice",
      "",
      "It drips.\n\n- a lot",
    ]);
  });

  test("doubtful dates, unknown statuses and open fences are warned of", async () => {
    const text = "- [ ] Tax (due 01/02/2026)\n- Tap\n  - Status: banked\n```\n- [ ] Hose";
    expect((await readText(text)).problems.map(({ severity, line }) => `${severity} ${line}`).sort()).toEqual([
      "warning 1",
      "warning 3",
      "warning 4",
    ]);
    expect((await readText(text, { statusWords: { done: ["banked"] } })).items[1].claim).toBe("done");
  });
});

describe("identity", () => {
  const carriesOver = async (before, after) => {
    const [[old], now] = [await tasksIn(before), await tasksIn(after)];
    return (
      now.find(({ key }) => key === old.key) ??
      now.find(({ aliases }) => aliases.some((alias) => old.aliases.includes(alias)))
    );
  };

  test.each([
    "## Completed\n- Oil the gate (2026-05-02)",
    "7. ~~Oil the gate~~ DONE 2026-05-02 9fceb02",
    "## 4) Oil the gate [DONE]",
    "|Task|Status|\n|-|-|\n|**Oil the gate**|Done|",
  ])("the key survives %j", async (text) =>
    expect((await tasksIn(text))[0].key).toBe((await tasksIn("## Yard\n1. [ ] Oil the gate"))[0].key),
  );

  test("an id carries a task across a rewording, and a closing note does not lose it", async () => {
    expect(await carriesOver("- YARD-7: Oil the gate", "- YARD-7: Grease both hinges")).toBeDefined();
    expect(await carriesOver("- #12 Oil the gate", "- #12 Grease both hinges")).toBeDefined();
    expect(await carriesOver("- [ ] Oil the gate", "- [x] Oil the gate — took an hour")).toBeDefined();
  });

  test.each([
    ["1. Oil the gate", "1. Ring the vet"],
    ["## Task 1: Oil the gate", "## Task 1: Ring the vet"],
    ["- #1 Oil the gate\n- #2 Ring the vet", "- #1 Ring the vet"],
    ["|#|Task|\n|-|-|\n|4|Oil the gate|", "|#|Task|\n|-|-|\n|4|Ring the vet|"],
  ])("a reused number hands nothing over: %j", async (before, after) =>
    expect(await carriesOver(before, after)).toBeUndefined(),
  );

  test("equal texts keep their own keys when their sections swap", async () => {
    const [yard, shed] = ["## Yard\n- [ ] Sweep up\n", "## Shed\n- [x] Sweep up\n- [ ] Sweep up\n"];
    const keys = (await tasksIn(yard + shed)).map(({ key }) => key);
    expect(new Set(keys).size).toBe(3);
    expect((await tasksIn(shed + yard)).map(({ key }) => key)).toEqual([keys[1], keys[2], keys[0]]);
  });
});

describe("finding files", () => {
  const files = {
    "Context/Pending-Tasks-Registry.MD": "- a task",
    "clients/bakery/docs/pending-tasks.md": "- a task",
    ".claude/worktrees/x/pending-tasks.md": "- a copy",
    "ops/list.md": "- elsewhere",
  };

  test("the usual places of the root and of each client, in any letter case", async () => {
    const { items } = await readWith(read, makeWorkspace(files));
    expect(items.map(({ file, client }) => [file, client])).toEqual([
      ["Context/Pending-Tasks-Registry.MD", null],
      ["clients/bakery/docs/pending-tasks.md", "bakery"],
    ]);
    expect(items[0].key).not.toBe(items[1].key);
  });

  test("configured paths replace them, and a missing one is an error", async () => {
    const found = await readWith(read, makeWorkspace(files), { settings: { paths: ["ops\\list.md", "gone.md"] } });
    expect(found.files).toEqual(["ops/list.md"]);
    expect(found.problems).toMatchObject([{ severity: "error", file: "gone.md" }]);
  });

  test("an unreadable registry does not stop the others", async () => {
    const root = makeWorkspace({
      ...files,
      "pending-tasks.md": `${">".repeat(500)} x`,
      "docs/pending-tasks.md": Buffer.from([0, 1]),
    });
    const { items, problems } = await readWith(read, root);
    expect(items).toHaveLength(2);
    expect(problems.map(({ severity }) => severity)).toEqual(["error", "error"]);
  });
});
