import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findCompletions } from "../src/core/matching/completions.ts";
import { matchMentions } from "../src/core/matching/match.ts";

function note(day, title, more = {}) {
  const date = new Date(Date.UTC(2026, 2, day)).toISOString().slice(0, 10);
  const place = { surface: "sessions", list: date, client: null, workstream: null, date };
  return { title, body: "", kind: "task", closed: false, ...place, ...more };
}
const on = (surface, title, more = {}) => note(1, title, { surface, list: surface, date: null, ...more });

/** For each mention, the index of the first mention of its task. */
function tasksOf(mentions) {
  const { matches } = matchMentions([], mentions);
  return mentions.map((_, index) => matches.get(index)?.target ?? index);
}

describe("two wordings on following days", () => {
  test.each([
    ["Oil the lathe", "oil the LATHE."],
    ["Reorder stoneware clay from the quarry (12 bags left)", "Reorder stoneware clay from the quarry (4 bags left)"],
    ["Rotate the storage token that was pasted into chat", "Storage token pasted in chat still needs rotation"],
    [
      "Kiln thermostat overshoots by 40 degrees — ask the maker",
      "Still waiting: kiln thermostat overshoot, maker asked",
    ],
    ["Apply the pricing migration to production", "Apply the pricing migration to prod"],
    ["Pay invoice QR-2291 for the glaze delivery", "QR-2291 glaze invoice is overdue"],
    ["请更新客户合同模板并发送给法务审核", "客户合同模板还需要更新并发送给法务审核"],
  ])("%s = %s", (first, second) => {
    expect(matchMentions([], [note(1, first), note(2, second)]).matches.get(1)).toEqual({
      target: 0,
      why: expect.stringMatching(/^same text$|^reworded: both mention \S/),
    });
  });

  test.each([
    ["Refund order #1042 (cracked mug)", "Refund order #1024 (cracked mug)"],
    ["Write the summary of phase 2 for the board", "Write the summary of phase 3 for the board"],
    ["March rota: collect holidays and print it", "April rota: collect holidays and print it"],
    ["Send the glaze samples to Northgate School", "Send the glaze samples to Riverside College"],
    ["Print the blue price labels for the stall", "Print the green price labels for the stall"],
    ["Add MAIL_API_KEY to the server settings", "Add MAPS_API_KEY to the server settings"],
    ["Draft the spring catalogue introduction", "Publish the spring catalogue introduction"],
    ["Run migration 0071 on staging", "Run migration 0072 on staging after 0071"],
    ["Still waiting on the permit", "Still waiting on the electrician"],
    ["田中さんに見積書を送付する", "佐藤さんに見積書を送付する"],
  ])("%s ≠ %s", (first, second) => {
    expect(tasksOf([note(1, first), note(2, second)])).toEqual([0, 1]);
  });
});

describe("where a mention stands", () => {
  const TASK = "Replace the cracked kiln shelf";
  const REWORDED = "Cracked kiln shelf still needs replacing";

  test("one list holds a task once, unless the text is the same", () => {
    expect(tasksOf([note(1, TASK), note(1, REWORDED), note(1, TASK)])).toEqual([0, 1, 0]);
    expect(tasksOf([note(1, TASK), note(2, REWORDED), note(2, TASK)])).toEqual([0, 1, 0]);
  });

  test("clients never merge, and a move from the root is suggested", () => {
    const { matches, suggestions } = matchMentions([], [note(1, TASK), note(2, TASK, { client: "mill" })]);
    expect(matches.size).toBe(0);
    expect(suggestions).toMatchObject([{ mention: 1, target: 0 }]);
  });

  test("workstreams keep tasks apart, but a session's project does not", () => {
    const [a, b] = [{ workstream: "a" }, { workstream: "b" }];
    expect(tasksOf([on("planning", TASK, a), on("registry", TASK, b)])).toEqual([0, 1]);
    expect(tasksOf([note(1, TASK, a), note(2, TASK, b)])).toEqual([0, 0]);
  });

  test("rows of one surface never merge, not even through a third mention", () => {
    const row = on("command-centre", TASK);
    expect(tasksOf([row, row])).toEqual([0, 1]);
    expect(tasksOf([on("registry", TASK), row, row])).toEqual([0, 0, 2]);
    const known = [on("registry", REWORDED), on("command-centre", "Renamed")].map((one) => ({ ...one, task: "T-1" }));
    expect(matchMentions(known, [row]).matches.size).toBe(0);
  });

  test("a note finds its row on a large board", () => {
    const rows = Array.from({ length: 5000 }, (_, n) => on("command-centre", `Replace the gasket of pump ${n}`));
    rows[1234] = on("command-centre", TASK);
    expect([...matchMentions([], [...rows, note(1, REWORDED)]).matches]).toMatchObject([[5000, { target: 1234 }]]);
  });

  test("a job or a milestone matches by its very text only", () => {
    const job = on("cron", TASK, { kind: "job" });
    expect(tasksOf([job, note(1, REWORDED)])).toEqual([0, 1]);
    expect(tasksOf([job, note(1, TASK)])).toEqual([0, 0]);
  });

  test("an entry reworded in place continues the one that vanished", () => {
    const known = [{ ...on("registry", TASK, { list: null }), task: "T-1" }];
    expect(matchMentions(known, [on("registry", `${TASK} and its props`)]).matches.get(0)?.target).toBe("T-1");
  });

  test("an entry reworded and moved to another section continues too", () => {
    const known = [{ ...on("registry", TASK, { list: null, workstream: "Kiln" }), task: "T-1" }];
    const moved = on("registry", `${TASK} and its props`, { workstream: "Urgent repairs" });
    expect(matchMentions(known, [moved]).matches.get(0)?.target).toBe("T-1");
  });

  test("a workstream is the same however it is spelt, and a client's name is none", () => {
    const pair = (heading, project, client = null) => [
      on("registry", TASK, { workstream: heading, client }),
      on("command-centre", TASK, { workstream: project, client }),
    ];
    expect(tasksOf(pair("Kiln Repairs", "kiln-repairs"))).toEqual([0, 0]);
    expect(tasksOf(pair("Kiln Repairs", "mill", "mill"))).toEqual([0, 0]);
    expect(matchMentions([], pair("Kiln Repairs", "studio"))).toMatchObject({
      matches: new Map(),
      suggestions: [{ mention: 1, target: 0, why: "same text in another workstream" }],
    });
  });

  test("one plain word in common suggests nothing", () => {
    const pair = [on("registry", "Archive 2025 invoices"), note(1, "Invoice #1042 is overdue, chase it")];
    expect(matchMentions([], pair).suggestions).toEqual([]);
  });

  test.each([
    [
      "PRICES.md lists the old mug sizes and wholesale discounts",
      "Translate the heading of PRICES.md for the Welsh shop",
    ],
    [
      "Courtyard drain floods the glaze shed whenever the gutter overflows; the landlord promised a plumber, sandbags and a survey of the roof",
      "Glaze shed inventory: weigh cobalt, rutile and tin oxide, label the buckets, photograph the shelves and send the landlord a hazard sheet",
    ],
  ])("a file or a few words in passing suggest nothing: %s", (first, second) => {
    expect(matchMentions([], [note(1, first), note(2, second)])).toEqual({ matches: new Map(), suggestions: [] });
  });

  test("a copy soon after the done note is stale, and one weeks after is new work", () => {
    const done = note(1, "Pay the studio rent", { closed: true });
    expect(tasksOf([done, note(3, done.title), note(30, done.title), note(31, done.title)])).toEqual([0, 0, 2, 2]);
  });

  test("a bundle does not chain its tasks together", () => {
    const bundle = "Carried over: replace the cracked kiln shelf; renew the studio fire certificate";
    const tasks = tasksOf([note(1, TASK), note(2, bundle), note(3, "Renew the studio fire certificate")]);
    expect(tasks).toEqual([0, 0, 2]);
  });

  test("what is only likely is suggested, until a list shows the two side by side", () => {
    const pair = [note(1, "Open studio evening: pick a date"), note(2, "Studio evening — the neighbours are keen")];
    expect(matchMentions([], pair).suggestions).toMatchObject([{ mention: 1, target: 0 }]);
    expect(matchMentions([], [...pair, ...pair.map(({ title }) => note(3, title))]).suggestions).toEqual([]);
  });
});

test("matching day by day gives the same tasks as matching all at once", () => {
  const word = fc.constantFrom(..."fix order kiln shelf glaze blue clay permit stall rota #12 #21 — still".split(" "));
  const title = fc.array(word, { minLength: 2, maxLength: 7 }).map((words) => words.join(" "));
  const days = fc.array(fc.array(title, { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(days, (lists) => {
      const notes = lists.map((titles, day) => titles.map((text) => note(day + 1, text)));
      const known = [];
      for (const fresh of notes) {
        const { matches } = matchMentions(known, fresh);
        const start = known.length;
        for (const [index, mention] of fresh.entries()) {
          const target = matches.get(index)?.target ?? index;
          if (typeof target === "number") expect(target).toBeLessThanOrEqual(index);
          known.push({ ...mention, task: typeof target === "string" ? target : String(start + target) });
        }
      }
      expect(known.map(({ task }) => Number(task))).toEqual(tasksOf(notes.flat()));
    }),
    { seed: 7, numRuns: 200 },
  );
});

describe("completions", () => {
  const task = {
    id: "T-1",
    title: "Add rate limiting to the login endpoint",
    body: "",
    client: null,
    since: "2026-03-02",
  };
  const work = (text, more = {}) => ({ text, date: "2026-03-04", client: null, ...more });

  test("the best later work is offered, with why", () => {
    const best = work("feat(auth): add rate limiting to login endpoint");
    expect(findCompletions([task], [work("Tidy the login page"), best])).toEqual([
      { task: "T-1", candidate: best, why: "both mention rate, limiting, login, endpoint" },
    ]);
  });

  test.each([
    work(task.title, { date: "2026-03-01" }),
    work(task.title, { client: "mill" }),
    work("WIP: rate limiting on the login endpoint"),
    work('Revert "Add rate limiting to the login endpoint"'),
    work("Add rate limiting to the signup endpoint"),
  ])("$text on $date for $client is no completion", (candidate) => {
    expect(findCompletions([task], [candidate])).toEqual([]);
  });
});
