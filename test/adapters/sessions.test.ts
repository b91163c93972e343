import { describe, expect, test } from "vitest";
import { read } from "../../src/adapters/sessions/index.ts";
import { readWith } from "../support/adapter.ts";
import { makeWorkspace } from "../support/workspace.ts";

const NOTE = "context/memory/2026-03-02.md";
const readNote = (text, overrides) => readWith(read, makeWorkspace({ [NOTE]: text }), overrides);
const titles = async (text) => (await readNote(text)).items.filter(({ skip }) => !skip).map(({ title }) => title);
const bullet = async (text, overrides) => (await readNote(`### Open threads\n- ${text}\n`, overrides)).items[0];

describe("finding notes", () => {
  const threads = (title) => `### Open threads\n- ${title}\n`;

  test("reads the daily notes of every scope in date order, and none of their neighbours", async () => {
    const root = makeWorkspace({
      "context/memory/2026-03-03.md": threads("Oil the lathe"),
      "context/memory/2026-03-04-kiln.md": threads("Rewire the kiln"),
      "context/memory/2026-03-03.aos.md": threads("Machine summary"),
      "context/memory/2026-03-03_gap-analysis.md": threads("Gap report"),
      "clients/mill/Context/Memory/2026-03-01.md": threads("Dress the millstone"),
      ".claude/worktrees/a/context/memory/2026-03-03.md": threads("Second copy"),
    });
    const { items } = await readWith(read, root);
    expect(items.map(({ title, client, date }) => [title, client, date])).toEqual([
      ["Dress the millstone", "mill", "2026-03-01"],
      ["Oil the lathe", null, "2026-03-03"],
      ["Rewire the kiln", null, "2026-03-04"],
    ]);
  });

  test("configured paths replace the usual folder, and a missing one is named", async () => {
    const root = makeWorkspace({ [NOTE]: threads("Usual"), "diary/2026-03-05.md": threads("Moved") });
    const { items, problems } = await readWith(read, root, { settings: { paths: ["diary", "gone"] } });
    expect(items.map(({ title }) => title)).toEqual(["Moved"]);
    expect(problems).toMatchObject([{ severity: "warning", file: "gone" }]);
  });

  test("an unreadable note is an error and the others are still read", async () => {
    const root = makeWorkspace({
      [NOTE]: Buffer.from([0, 1, 2]),
      "context/memory/2026-03-03.md": `### Open threads\n${"> ".repeat(500)}deep\n`,
      "context/memory/2026-03-04.md": threads("Oil the lathe"),
    });
    const { items, problems } = await readWith(read, root);
    expect(items).toHaveLength(1);
    expect(problems.map(({ severity }) => severity)).toEqual(["error", "error"]);
  });

  test("CRLF, no-break spaces and a byte-order mark change nothing", async () => {
    const text = "### Open threads\n- Oil the lathe\n  and the press\n- [x] Rewire the kiln\n";
    expect((await readNote(`\ufeff${text.replaceAll("\n", "\r\n").replaceAll("- ", "-\u00a0")}`)).items).toEqual(
      (await readNote(text)).items,
    );
  });
});

describe("sections", () => {
  test.each([
    "### Open threads",
    "## OPEN LOOPS",
    "### 🧵 Open Threads (evening)",
    "**Open threads**:",
    "**Open loops:**",
    "**Open threads**",
    "Open threads:",
    "### Still open (carried forward)",
  ])("%s", async (heading) => {
    const text = `- Before\n\n${heading}\n- Oil the lathe\n1. Rewire the kiln\n\n**Decisions**:\n- After\n`;
    expect(await titles(text)).toEqual(["Oil the lathe", "Rewire the kiln"]);
  });

  test("entries on the label's own line are split outside brackets and code", async () => {
    const text =
      "**Open threads**: oil the lathe (belt; chuck); run `a; b`; order clay; needs a van.\n\nOther prose.\n";
    expect(await titles(text)).toEqual(["oil the lathe (belt; chuck)", "run a; b", "order clay; needs a van."]);
    expect(await titles("- **Open loops:** (a) oil the lathe, (b) order clay\n- **Goal**: tidy")).toEqual([
      "oil the lathe",
      "order clay",
    ]);
  });

  test("a line of carried-over threads is one task each, and any other line stays whole", async () => {
    const text =
      "### Open threads\n- **Carried over:** oil the lathe; order clay (red; white).\n- Kiln: rewired; test it\n";
    expect(await titles(text)).toEqual(["oil the lathe", "order clay (red; white)", "Kiln: rewired; test it"]);
  });

  test("sub-headings, groups and tables belong to the section; code and later parts do not", async () => {
    const text = `## Open loops
### Workshop
- Carried over:
  - Oil the lathe
  - Order clay

| # | Thread |
|---|---|
| 1 | Rewire the kiln |

\`\`\`
- Example
\`\`\`
### Decisions
- Close on Mondays
`;
    expect(await titles(text)).toEqual(["Oil the lathe", "Order clay", "Rewire the kiln"]);
  });

  test("each section is a list of its own, with its session's project", async () => {
    const { items } = await readNote(
      "## Session 1\n### Project\nspring-fair (stall)\n### Open threads\n- Book a table\n## Session 2\n### Open threads\n- Book a table\n",
    );
    expect(items.map(({ workstream, line }) => [workstream, line])).toEqual([
      ["spring-fair", 5],
      [null, 8],
    ]);
    expect(items[0].list).not.toBe(items[1].list);
    expect(items[0].key).not.toBe(items[1].key);
  });

  test("deliverables come with their proof", async () => {
    const { deliverables } = await readNote("### Deliverables\n- `out/prices.md` — price\n  list\n- None yet.\n");
    expect(deliverables).toEqual([
      {
        file: NOTE,
        line: 2,
        date: "2026-03-02",
        client: null,
        text: "out/prices.md — price list",
        proof: ["out/prices.md"],
      },
    ]);
  });
});

describe("a thread", () => {
  test.each([
    ["[x] Oil the lathe", "done"],
    ["~~Oil the lathe~~ this morning", "done"],
    ["Lathe belt: **RESOLVED** in `1a2b3c4`", "done"],
    ["Kiln permit GRANTED by the council", "done"],
    ["The shop page is live.", "done"],
    ["~~Oil the lathe~~ dropped, we sold it", "cancelled"],
    ["Deferred: glaze tests", "deferred"],
    ["Waiting on the council: kiln permit", "blocked"],
    ["Glazing done, firing still pending", "active"],
    ["Quote SENT 03-01 — follow up on Friday", "active"],
    ["Batch 1 DONE. Batch 2: order the clay", "active"],
    ["Mugs ✅, bowls ❌", "active"],
    ["Glazing is not yet done", "open"],
    ["Permit question unresolved", "open"],
    ["Firing should be done by now", "open"],
    ["Once it is done, unload the kiln", "open"],
    ["Shelves need rebuilding, done right", "open"],
    ["Make the shop page LIVE", "open"],
    ["Widen the DONE column", "open"],
    ["Ask whether the invoice was PAID", "open"],
    ["~~Tuesday~~ class moves to Friday", "open"],
    ["[ ] Announce that the shop is live.", "open"],
    ["Prepare the stall:\n  - ~~print prices~~ done", "open"],
  ])("%s is %s", async (text, claim) => {
    const item = await bullet(text);
    expect([item.claim, item.skip]).toEqual([claim, undefined]);
  });

  test.each([
    ["None — the firing went well.", "placeholder"],
    ["Session in progress.", "placeholder"],
    ["[Anything unfinished]", "placeholder"],
    ["Carried from the earlier session", "pointer"],
    ["Lesson: wedge the clay twice", "not-a-task"],
    ["The spare key lives under the sink", "not-a-task"],
    ["Kiln specs:\n  - 1280 °C", "reference"],
    ["None of the shelves is level", undefined],
    ["None, except the kiln permit", undefined],
    ["Nothing is backed up", undefined],
    ["Price list live on the test shop only", undefined],
    ["Same as yesterday, plus renew the lease", undefined],
    ["Context menu overlaps the footer", undefined],
    ["The export always crashes on Mondays", undefined],
  ])("%s is skipped as %s", async (text, skip) => {
    expect((await bullet(text)).skip).toBe(skip);
  });

  test.each([
    "[x] Oil the **lathe**",
    "~~Oil the lathe~~ DONE, took an hour",
    "✅ Oil the lathe",
    "✅ DONE: Oil the lathe",
    "**DONE** Oil the lathe",
    "(Session 2 cont.) DONE: Oil the lathe",
    "[DONE 2026-03-04] Oil the lathe",
    "Oil the lathe — DONE 2026-03-04",
    "Oil the lathe (done)",
  ])("keeps its key and title as %s", async (text) => {
    const { key, title } = await bullet("Oil the lathe");
    expect(await bullet(text)).toMatchObject({ key, title, claim: "done" });
  });

  test("keeps in its body whatever the title leaves out", async () => {
    const long = `Rebuild the shelves ${"and brace them ".repeat(20)}properly`;
    expect(await bullet(long)).toMatchObject({ title: expect.stringMatching(/…$/), body: long });
    expect((await bullet("Oil the lathe\n  - buy oil")).body).toBe("Oil the lathe\n  - buy oil");
    expect((await bullet("Oil the lathe")).body).toBe("");
  });

  test("has proof only beside a done claim, and never the file that it is about", async () => {
    expect((await bullet("Fix `src/a.ts` — DONE in 1a2b3c4")).proof).toEqual(["1a2b3c4"]);
    expect((await bullet("DONE — lease renewed, see `docs/lease.pdf`")).proof).toEqual(["docs/lease.pdf"]);
    expect((await bullet("Revert 1a2b3c4")).proof).toBeUndefined();
  });

  test.each([
    ["Ship the crates — https://example.com/1", ["https://example.com/1"]],
    ["Write the guide → out.md", ["out.md"]],
    ["Fix `app.ts` (see `docs/fix.md`)", ["docs/fix.md"]],
    ["Fix the crash (`app.ts`)", undefined],
    ["Read https://example.com/1", undefined],
  ])("takes a closing citation as proof: %s", async (text, proof) => {
    expect((await bullet(`[x] ${text}`)).proof).toEqual(proof);
  });

  test("takes configured status words", async () => {
    const settings = { statusWords: { done: ["erledigt"] } };
    expect(await bullet("Ofen prüfen — erledigt", { settings })).toMatchObject({ title: "Ofen prüfen", claim: "done" });
  });
});
