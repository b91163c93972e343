import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { MAX_HISTORY } from "../../src/adapters/cron/board-runs.ts";
import { read } from "../../src/adapters/cron/index.ts";
import { readWith } from "../support/adapter.ts";
import { BOARD, makeBoard, withBoard } from "../support/board.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";

const JOB = "cron/jobs/stock.md";
const RUNTIME = "scripts/cron/cron-runtime.js";
const jobFile = (frontMatter = "name: Stock count", prompt = "Count the stock.") =>
  `---\n${frontMatter}\n---\n${prompt}\n`;
const readFiles = (files, overrides) => readWith(read, makeWorkspace(files), overrides);
const factsOf = async (frontMatter, files) => (await readFiles({ [JOB]: jobFile(frontMatter), ...files })).items[0].job;

describe("job files", () => {
  it("reads the jobs of every scope, and no templates", async () => {
    const { items, problems } = await readFiles({
      [JOB]: `\ufeff${jobFile("name: Stock count\ndescription: Weekly")}`.replaceAll("\n", "\r\n"),
      "clients/mill/cron/jobs/stock.md": jobFile("active: 'false'"),
      "cron/templates/blank.md": jobFile(),
    });
    expect(problems).toEqual([]);
    expect(items).toMatchObject([
      {
        key: "stock",
        kind: "job",
        title: "Stock count",
        body: "Weekly\n\nCount the stock.",
        claim: "open",
        client: null,
      },
      { key: "mill/stock", title: "stock", claim: "deferred", client: "mill" },
    ]);
  });

  it("reads configured folders and files instead", async () => {
    const files = { [JOB]: jobFile(), "ops/a.md": jobFile(), "more/b.md": jobFile(), "more/c.md": jobFile() };
    const { items } = await readFiles(files, { settings: { paths: ["./ops/", "more/b.md", "gone.md"] } });
    expect(items.map(({ file }) => file)).toEqual(["ops/a.md", "more/b.md"]);
  });

  it.each([
    ["active:", true],
    ["active: 'TRUE'", true],
    ["active: yes", false],
  ])("reads %s as active: %s", async (line, active) => expect((await factsOf(line)).active).toBe(active));

  it.each([
    ["name: x", ["0 0 * * *"]],
    ["time: '09:05, 17:30'\ndays: Weekdays", ["5 9 * * 1-5", "30 17 * * 1-5"]],
    ["time: every_15m\ndays: [sun, wed]", ["*/15 * * * 0,3"]],
    ["time: every_48h\ndays: weekends", ["0 0 * * 0,6"]],
  ])("schedules %j", async (frontMatter, patterns) => {
    expect(await factsOf(frontMatter)).toMatchObject({ patterns, invalid: undefined });
  });

  it.each(["time: '9:00'", "time: every_0m", "time: 0 9 * * *", "days: weekdays,sat", "days: mon-fri"])(
    "finds %s invalid",
    async (line) =>
      expect(await factsOf(line)).toMatchObject({ patterns: [], invalid: expect.stringContaining("never") }),
  );

  it("needs a prompt, or a command for a shell job", async () => {
    const { items } = await readFiles({
      "cron/jobs/a.md": jobFile("name: a", " "),
      "cron/jobs/b.md": jobFile("runner: shell\ncommand: make backup", ""),
    });
    expect(items.map(({ job }) => job.invalid)).toEqual([expect.stringContaining("no prompt"), undefined]);
  });

  it("warns of keys that do not do what they seem to", async () => {
    const { problems } = await readFiles({ [JOB]: jobFile("schedule: 0 9 * * *\nTime: '09:00'\nactive: yes") });
    expect(problems.map(({ severity, line }) => [severity, line])).toEqual([2, 3, 4].map((line) => ["warning", line]));
  });

  it.each(["time: 17:00", "days: Sunday"])("judges %s by the workspace's own runtime", async (line) => {
    expect((await factsOf(line, { [RUNTIME]: 'require("gray-matter")' })).invalid).toContain("never");
    expect((await factsOf(line, { [RUNTIME]: 'const days = ["wednesday"]' })).invalid).toBeUndefined();
    const unknown = await readFiles({ [JOB]: jobFile(line) });
    expect(unknown.items[0].job.invalid).toBeUndefined();
    expect(unknown.problems).toMatchObject([{ severity: "warning", line: 2 }]);
  });

  it.each(["time: '17:00'", "time: 09:00"])("accepts %s under a YAML runtime", async (line) => {
    expect((await factsOf(line, { [RUNTIME]: 'require("gray-matter")' })).invalid).toBeUndefined();
  });

  it("lets broken YAML hide its own scope's jobs, unless the runtime forgives it", async () => {
    const files = {
      "cron/jobs/broken.md": jobFile("name: Tills\ndescription: Note: this breaks"),
      [JOB]: jobFile(),
      "clients/mill/cron/jobs/stock.md": jobFile(),
    };
    const { items, problems } = await readFiles(files);
    expect(items.map(({ title, job }) => [title, job.invalid])).toEqual([
      ["Tills", expect.stringContaining("not valid YAML")],
      ["Stock count", expect.stringContaining("cron/jobs/broken.md:3")],
      ["Stock count", undefined],
    ]);
    expect(problems).toMatchObject([{ file: "cron/jobs/broken.md", line: 3 }]);
    const forgiven = await readFiles({ ...files, [RUNTIME]: "// splits lines by itself" });
    expect(forgiven.items.filter(({ job }) => job.invalid)).toEqual([]);
  });

  it("never runs ---js front matter", async () => {
    const root = makeWorkspace();
    const mark = join(root, "ran");
    writeFiles(root, { [JOB]: `---js\n{ name: require("fs").writeFileSync(${JSON.stringify(mark)}, "") }\n---\nGo` });
    const { items, problems } = await readWith(read, root);
    expect(existsSync(mark)).toBe(false);
    expect(items[0].job.invalid).toContain("---js");
    expect(problems).toMatchObject([{ file: JOB, line: 1 }]);
  });
});

describe("runs", () => {
  const minute = (count) => new Date(Date.UTC(2026, 9, 1) + count * 60_000).toISOString();
  const run = (start, result, more = {}) => ({
    jobSlug: "stock",
    startedAt: minute(start),
    completedAt: minute(start + 1),
    result,
    ...more,
  });
  const status = (more = {}) => ({
    "cron/status/stock.json": JSON.stringify({ last_run: minute(1), result: "failure", exit_code: 2, ...more }),
  });
  const since = ({ history }) => ({ historyCursor: () => history.at(-1).cursor });
  const stock = async (root, overrides) => (await readWith(read, root, overrides)).items[0];
  function workspace(runs, options) {
    const root = makeWorkspace({ [JOB]: jobFile() });
    makeBoard(root, { runs, ...options });
    return root;
  }

  it("tells outcomes apart, and keeps clients' runs apart", async () => {
    const { job, history } = await stock(
      workspace([
        run(0, "success", { clientId: "root" }),
        run(10, "failure", { resultSource: "inferred" }),
        run(20, "failure", { completionReason: "needs_input" }),
        run(30, "failure", { exitCode: 2, durationSec: 61.2 }),
        run(40, "running", { completedAt: null }),
        run(50, "timeout", { clientId: "mill" }),
      ]),
    );
    expect(job.recentRuns.map(({ outcome }) => outcome)).toEqual([
      "running",
      "failure",
      "needs_input",
      "unknown",
      "success",
    ]);
    expect(history).toHaveLength(4);
    expect(history[3]).toMatchObject({ at: minute(31), type: "run_failure", note: "Failed after 61 s, exit 2" });
  });

  it("reads an old database, whose createdAt is UTC with no marker", async () => {
    const runs = [{ jobSlug: "stock", result: "success", createdAt: "2026-10-01 23:30:00" }];
    expect((await stock(workspace(runs, { oldSchema: true }))).history[0].at).toBe("2026-10-01T23:30:00.000Z");
  });

  it("gives each run once, also one that ends after a later one", async () => {
    const root = workspace([run(0, "running", { completedAt: null }), run(5, "success")]);
    const first = await stock(root);
    expect((await stock(root, since(first))).history).toEqual([]);
    withBoard(root, (db) =>
      db.prepare("UPDATE cron_runs SET result = 'timeout', completedAt = ? WHERE id = 1").run(minute(30)),
    );
    expect((await stock(root, since(first))).history).toMatchObject([{ type: "run_timeout" }]);
  });

  it("counts the runs of a very long history", async () => {
    const root = workspace(Array.from({ length: MAX_HISTORY + 7000 }, (_, index) => run(index, "success")));
    const first = await stock(root);
    expect(first.history).toHaveLength(MAX_HISTORY + 1);
    expect(first.history[0].note).toContain("7,000 earlier runs");
    expect(await stock(root, since(first))).toMatchObject({ history: [], job: { recentRuns: first.job.recentRuns } });
  });

  it("uses the status file without a database, and does not repeat its run from one", async () => {
    const root = makeWorkspace({ [JOB]: jobFile(), ...status(), "cron/status/dispatcher.json": "{" });
    const { items, problems } = await readWith(read, root);
    expect(problems).toEqual([]);
    expect(items[0].history).toMatchObject([{ at: minute(1), note: "Failed, exit 2" }]);
    expect((await stock(root, since(items[0]))).history).toEqual([]);
    const withDatabase = workspace([run(0, "failure")]);
    expect((await stock(withDatabase, since(items[0]))).history).toEqual([]);
    expect((await stock(root, since(await stock(withDatabase)))).history).toEqual([]);
  });

  it("still reads the jobs when the database is damaged, and infers no run", async () => {
    const { items, problems } = await readFiles({
      [JOB]: jobFile(),
      ...status(),
      [BOARD]: "not a database ".repeat(20),
    });
    expect(items).toMatchObject([{ history: undefined, job: { recentRuns: [] } }]);
    expect(problems).toMatchObject([{ severity: "error", file: BOARD }]);
  });
});
