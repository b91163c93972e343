import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withBoard } from "../support/board.ts";
import { spineAt } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";
import { PASSES, project, refusal, reviewer } from "./project.ts";

const PROOF = { evidence: "4/4 passed" };
const HIGH = { task: { riskTier: "high" } };

describe("a task in the workflow", () => {
  test("reaches done by no other way, at any step", async () => {
    const app = await project();
    for (const step of ["investigation", "implementation", "code-review", "documentation", "completion"]) {
      await app.reach(step);
      expect(await refusal(app.run("done", PROOF))).toMatch(/^in-workflow/);
      expect(await refusal(app.run("update", { status: "reported_done" }))).toMatch(/^in-workflow/);
      if (step !== "completion")
        expect(await refusal(app.run("flow finish", { how: "keep", apply: true }))).toContain(`at ${step}`);
    }
    expect(await refusal(app.advance())).toMatch(/^last-step/);
    await app.run("update", { status: "cancelled" });
    expect(await refusal(app.run("done", PROOF))).toMatch(/^in-workflow/);
    await app.run("reopen", { reason: "Again" });
    expect(await refusal(app.run("done", PROOF))).toContain("at investigation");
    expect((await app.run("get")).flow.spec).toBeUndefined();
  });

  test("is not closed by an import", async () => {
    const app = await project({ repository: false });
    const note = (mark) =>
      app.edit({
        "context/MEMORY.md": `## Active Threads\n\n- [${mark}] Ship the importer${mark === "x" ? " https://example.com/pull/1" : ""}\n`,
      });
    note(" ");
    const id = (await app.spine("import")).items[0].task;
    await app.spine("flow start", { id });
    note("x");
    expect((await app.spine("import")).items).toMatchObject([{ task: id, action: "conflict", status: "in_progress" }]);
  });

  test("needs criteria to leave investigation, and changes them only there", async () => {
    const app = await project({ task: { dod: [] } });
    await app.reach("investigation");
    expect(await refusal(app.advance())).toMatch(/^needs-criteria/);
    expect(await refusal(app.run("dod", { criteria: ["Works", " "] }))).toMatch(/^blank/);
    await app.run("dod", { criteria: ["Works"] });
    expect(await refusal(app.advance(" "))).toMatch(/^blank/);
    await app.reach("documentation");
    expect(await refusal(app.run("dod", { criteria: ["Easier"] }))).toMatch(/^wrong-step/);
    expect(await refusal(app.run("flow back", { to: "documentation" }))).toMatch(/no step back/);
    expect((await app.run("flow back")).step).toBe("investigation");
    expect((await app.run("dod", { criteria: ["Fast"], add: true })).definitionOfDone).toEqual(["Works", "Fast"]);
    await app.reach("code-review");
    expect(await refusal(app.advance())).toMatch(/^needs-review/);
  });

  test("leaves code-review with both verdicts, in order, and a literal result", async () => {
    const app = await project();
    await app.reach("implementation");
    const verdict = (...lines) => app.run("flow verdict", { lines });
    expect(await refusal(verdict(...PASSES))).toMatch(/^wrong-step/);
    await app.reach("code-review");
    expect(await refusal(app.advance(`${PASSES.join("\n")}\n4/4 passed`))).toMatch(/spec review .* not been done/);
    expect(await refusal(verdict(PASSES[1]))).toMatch(/comes before quality/);
    expect(await refusal(verdict("SPEC_REVIEW: PASSED if the tests pass"))).toMatch(/no verdict/);
    await verdict(PASSES[0]);
    expect(await refusal(app.advance())).toMatch(/quality review .* not been done/);
    await verdict("It leaks", "QUALITY_REVIEW: FAILED");
    expect(await refusal(app.advance())).toMatch(/^review-failed/);
    expect((await app.run("goal-brief")).brief).toContain("It leaks");
    await verdict(PASSES[1]);
    for (const summary of [
      "Looks good",
      "3/4 passed",
      "no-verification-applicable:",
      "exit 1 no-verification-applicable: x",
    ])
      expect(await refusal(app.advance(summary))).toMatch(/^needs-verification/);
    await app.advance("no-verification-applicable: only wording");
    expect((await app.run("get")).history).toContainEqual(
      expect.objectContaining({ type: "verification_waived", note: "only wording" }),
    );
  });

  test.each([
    ["an edit", (app) => app.edit({ "src/app.js": "three\n" })],
    ["an untracked file", (app) => app.edit({ "src/new.js": "" })],
    ["code among the docs", (app) => app.edit({ "docs/conf.py": "" })],
    ["a text file that is no doc", (app) => app.edit({ "requirements.txt": "" })],
    ["a deletion", (app) => rmSync(join(app.root, "src"), { recursive: true })],
    ["a rename", (app) => renameSync(join(app.root, "src/app.js"), join(app.root, "src/main.js"))],
  ])("has its verdict voided by %s", async (_, change) => {
    const app = await project();
    await app.reach("documentation");
    change(app);
    expect(await refusal(app.advance())).toMatch(/^review-void/);
  });

  test("keeps its verdict through docs, ignored files, staging and an edit that was undone", async () => {
    const app = await project();
    await app.reach("documentation");
    app.edit({ "docs/guide.md": "", "docs/shot.png": "", "build/out.js": "", "src/app.js": "two\n" });
    app.git("add", "-A");
    expect((await app.advance()).step).toBe("completion");
    app.edit({ "src/app.js": "three\n" });
    expect(await refusal(app.run("flow finish", { how: "keep", apply: true }))).toMatch(/^review-void/);
  });

  test("does not go on from another branch", async () => {
    const app = await project();
    await app.reach("implementation");
    app.git("switch", "-q", "main");
    expect(await refusal(app.advance())).toMatch(/^wrong-branch/);
  });

  test("works outside a repository, and is closed by done", async () => {
    const app = await project({ repository: false });
    await app.reach("completion");
    expect((await app.run("goal-brief")).brief).toContain(`spine done ${app.id} --evidence`);
    expect(await refusal(app.run("done", { evidence: "no-verification-applicable: words" }))).toMatch(/^bad-evidence/);
    app.edit({ "src/app.js": "three\n" });
    expect(await refusal(app.run("done", PROOF))).toMatch(/^review-void/);
    app.edit();
    await app.run("done", PROOF);
    expect(await app.run("get")).toMatchObject({ status: "done", archivedAt: expect.any(String) });
  });
});

describe("a high-risk task outside the workflow", () => {
  test("is done only after a review that still stands", async () => {
    const app = await project(HIGH);
    for (const attempt of [{ riskTier: "low" }, { status: "reported_done" }])
      expect(await refusal(app.run("update", attempt))).toMatch(/^gate-not-passed/);
    expect(await refusal(app.run("done", PROOF))).toMatch(/^gate-not-passed/);
    await app.run("flow verdict", { lines: PASSES });
    app.edit();
    expect(await refusal(app.run("done", PROOF))).toMatch(/^review-void/);
    await app.run("flow verdict", { lines: PASSES });
    await app.run("dod", { criteria: ["Something else"] });
    expect(await refusal(app.run("done", PROOF))).toMatch(/^gate-not-passed/);
    await app.run("flow verdict", { lines: PASSES });
    expect((await app.run("done", PROOF)).status).toBe("done");
    await app.run("reopen", { reason: "It broke" });
    expect(await refusal(app.run("done", PROOF))).toMatch(/^gate-not-passed/);
  });
});

test.each([
  ["a task in the workflow", {}, (app) => app.reach("investigation"), /^in-workflow/],
  ["a high-risk task", HIGH, () => {}, /^gate-not-passed/],
])("%s is not closed by a merge, in either direction", async (_, setting, prepare, expected) => {
  const app = await project(setting);
  await prepare(app);
  const { id: plain } = await app.spine("create", { title: "The same", riskTier: "low" });
  expect(await refusal(app.spine("merge", { keep: plain, other: app.id }))).toMatch(expected);
  await app.spine("done", { id: plain, ...PROOF });
  expect(await refusal(app.spine("merge", { keep: app.id, other: plain }))).toMatch(expected);
});

test("a task in the workflow is not closed by settling a finding", async () => {
  const app = await project({ repository: false });
  app.edit({ "pending-tasks.md": "# Tasks\n\n- [ ] Ship the importer\n- [ ] Pay the rent\n" });
  const id = (await app.spine("import")).items[0].task;
  await app.spine("flow start", { id });
  app.edit({ "pending-tasks.md": "# Tasks\n\n- [ ] Pay the rent\n" });
  const settled = app.cli(["resolve", id, "--action", "reported_done", "--json"]);
  expect(settled.json.error.code).toBe("in-workflow");
});

describe("over MCP", () => {
  test("nothing in the repository changes or runs, and the next command makes the branch", async () => {
    const app = await project();
    app.edit({ ".git/info/attributes": "* filter=spy\n", "src/app.js": "one\n" });
    app.git("config", "filter.spy.clean", "touch ran; cat");
    app.git("config", "filter.spy.required", "true");
    const inGit = () => readdirSync(join(app.root, ".git"), { recursive: true }).sort();
    const before = inGit();
    await app.asAgent("flow start");
    await app.asAgent("flow advance", { summary: "Plan" });
    app.edit();
    await app.asAgent("flow advance", { summary: "Changed" });
    await app.asAgent("flow verdict", { lines: PASSES });
    for (const name of ["flow review", "flow finish"]) expect(await refusal(app.asAgent(name))).toMatch(/^not-offered/);
    expect([inGit(), existsSync(join(app.root, "ran"))]).toEqual([before, false]);
    app.git("config", "--remove-section", "filter.spy");
    expect((await app.advance()).branch).toBe(app.git("branch", "--show-current"));
  });

  test.each([
    ["a high-risk task", HIGH],
    ["a workspace with reviewers", { workflow: { reviewers: [reviewer("first")] } }],
  ])("an agent may fail the review of %s, but not pass it", async (_, setting) => {
    const app = await project(setting);
    await app.reach("code-review");
    expect(await refusal(app.asAgent("flow verdict", { lines: PASSES }))).toMatch(/^needs-reviewer/);
    expect((await app.asAgent("flow verdict", { lines: ["SPEC_REVIEW: FAILED"] })).gateStatus).toBe("failed");
  });

  test("an agent's pass stops counting once the task is high-risk", async () => {
    const app = await project();
    await app.asAgent("flow verdict", { lines: PASSES });
    await app.run("update", { riskTier: "critical" });
    expect(await refusal(app.run("done", PROOF))).toMatch(/agent's own word/);
  });
});

test("done keeps the cost, the artifacts and each criterion's result", async () => {
  const app = await project();
  expect(await refusal(app.run("done", { ...PROOF, artifact: ["gone.js"] }))).toMatch(/^bad-artifact/);
  expect(await refusal(app.run("done", { ...PROOF, met: ["3"] }))).toMatch(/^no-criterion/);
  const artifact = ["src/app.js", "https://example.com/a/b/pull/3"];
  await app.run("done", { ...PROOF, cost: 0.4, artifact, met: ["all"], unmet: ["a test shows it"] });
  expect((await app.spine("history", { text: "app.js" })).tasks).toMatchObject([
    { cost: 0.4, artifacts: [{ kind: "file" }, { kind: "pr" }], criteria: [{ met: true }, { met: false }] },
  ]);
  expect(await refusal(app.run("dod", { criteria: ["Less"] }))).toMatch(/^is-done/);
});

test("an import neither passes a task's gate nor lowers its risk", async () => {
  const root = makeWorkspace();
  const legacy = (sql) => withBoard(root, (db) => db.exec(sql), ".command-centre/tasks.db");
  legacy(`CREATE TABLE tasks (id, title, status, risk_tier, gate_status);
    INSERT INTO tasks VALUES ('1', 'Rotate the keys', 'pending', 'high', 'pending')`);
  const spine = await spineAt(root);
  const [{ task: id }] = (await spine("import")).items;
  for (const change of ["gate_status = 'passed'", "risk_tier = 'low'", "risk_tier = NULL"]) {
    legacy(`UPDATE tasks SET ${change}`);
    expect((await spine("import")).items[0].reason).toContain("only a review opens its gate");
    expect((await spine("import")).summary.unchanged).toBe(1);
    expect(await refusal(spine("done", { id, evidence: "3/3 passed" }))).toMatch(/^gate-not-passed/);
  }
});
