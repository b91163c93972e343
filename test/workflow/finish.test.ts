import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, commitAll, git } from "../support/spine.ts";
import { writeFiles } from "../support/workspace.ts";
import { PASSES, project, refusal, reviewer } from "./project.ts";

const read = (root, file = "src/app.js") => readFileSync(join(root, file), "utf8");
const MERGE = { how: "merge", apply: true };

function pushFromElsewhere({ outside, remote }, files, branch = "main") {
  const clone = join(outside, "other");
  git(outside, "clone", "-q", remote, clone);
  writeFiles(clone, files);
  const commit = commitAll(clone, "Elsewhere");
  git(clone, "push", "-q", "origin", `HEAD:refs/heads/${branch}`);
  return commit;
}

test("a task goes from start to merged, pushed and archived", async () => {
  const sawAll =
    'say(request.includes("+two") && request.includes("+fresh") && request.includes("Login ends") ? "PASSED" : "FAILED")';
  const app = await project({ workflow: { reviewers: [reviewer("first", sawAll), reviewer("second")] } });
  const { id, root } = app;
  const flow = (verb, ...args) => {
    const { status, stdout, stderr } = app.cli(["flow", verb, id, ...args]);
    expect([status, stderr]).toEqual([0, ""]);
    return stdout;
  };
  flow("start", "--issue", "#12");
  expect(flow("advance", "--summary", "Clear the cookie")).toContain(`fix/${id.toLowerCase()}-login-loop`);
  app.edit({ "src/app.js": "two\n", "src/-new file.js": "fresh\n", "build/out.js": "" });
  flow("advance", "--summary", "Cleared it");
  const index = readFileSync(join(root, ".git/index"));
  expect(flow("review")).toContain("has passed");
  flow("advance", "--summary", "npm test: 4/4 passed");
  app.edit({ "README.md": "# App\n\nIt logs in.\n" });
  flow("advance", "--summary", "README");

  expect(flow("finish", "merge", "--push")).toContain("Nothing was changed");
  expect(readFileSync(join(root, ".git/index"))).toEqual(index);
  expect([app.git("rev-list", "--all", "--count"), app.forgeCalls()]).toEqual(["1", []]);

  flow("finish", "merge", "--push", "--apply", "--cost", "1.5", "--ran", "npm test");
  const commit = git(app.remote, "rev-parse", "main");
  expect(app.git("log", "--format=%s", "main")).toBe("Fix: login loop\nWork");
  expect([app.git("rev-parse", "HEAD"), app.git("branch"), app.git("status", "-s")]).toEqual([commit, "* main", ""]);
  expect(app.forgeCalls()).toEqual([["gh", "issue", "close", "12"]]);
  expect(await app.run("get")).toMatchObject({ status: "done", evidence: commit, archivedAt: expect.any(String) });
  const [entry] = (await app.spine("history")).tasks;
  expect(entry).toMatchObject({ cost: 1.5, planSummary: "Clear the cookie", criteria: [{ met: true }, { met: true }] });
  expect(entry.artifacts.map(({ value }) => value)).toEqual([
    commit,
    "README.md",
    "src/-new file.js",
    "src/app.js",
    "npm test",
  ]);

  const child = await app.spine("create", { title: "Log it", parent: id });
  const { brief } = await app.spine("goal-brief", { id: child.id });
  for (const part of ["Plan: Clear the cookie", "quality review: passed", "src/app.js"]) expect(brief).toContain(part);
  expect(JSON.stringify(await app.spine("get", { id: child.id }))).not.toContain("cookie");
});

test("a dirty tree stops the branch from being made, unless its changes are the task's", async () => {
  const app = await project();
  await app.reach("investigation");
  app.edit({ "src/app.js": "mine\n", "notes.txt": "mine" });
  expect(await refusal(app.advance())).toBe("dirty-tree: The tree has uncommitted changes: src/app.js, notes.txt.");
  expect([app.git("branch"), read(app.root), (await app.run("get")).step]).toEqual([
    "* main",
    "mine\n",
    "investigation",
  ]);
  expect((await app.advance("Plan", { carryChanges: true })).branch).toMatch(/^fix\//);
  expect(read(app.root)).toBe("mine\n");
});

test("a merge conflict stops with the work intact, and its resolution needs a new review", async () => {
  const app = await project();
  await app.reach("completion");
  const theirs = pushFromElsewhere(app, { "src/app.js": "theirs\n", "src/other.js": "" });
  app.git("fetch", "-q", "origin", "main:main");
  expect(await refusal(app.run("flow finish", MERGE))).toMatch(
    /^merge-conflict: .* conflicts with main in src\/app.js/,
  );
  expect([app.git("rev-parse", "main"), app.git("status", "-s"), read(app.root)]).toEqual([theirs, "", "two\n"]);

  expect(() => app.git("merge", "--no-commit", "main")).toThrow();
  expect(await refusal(app.run("flow finish", MERGE))).toMatch(/A merge is unresolved/);
  app.edit({ "src/app.js": "both\n" });
  app.git("add", "-A");
  expect(await refusal(app.run("flow finish", MERGE))).toMatch(/^review-void/);
  await app.run("flow back", { to: "code-review" });
  await app.reach("completion");
  await app.run("flow finish", MERGE);
  expect([app.git("rev-parse", "main^"), read(app.root)]).toEqual([theirs, "both\n"]);
  expect((await app.run("get")).artifacts.slice(1)).toEqual([{ kind: "file", value: "src/app.js" }]);
});

test("a rejected push of the base moves nothing, and the next attempt builds on what was fetched", async () => {
  const app = await project();
  await app.reach("completion");
  const before = app.git("rev-parse", "main");
  const theirs = pushFromElsewhere(app, { "src/other.js": "theirs\n" });
  expect(await refusal(app.run("flow finish", { ...MERGE, push: true }))).toMatch(/^push-rejected/);
  expect([git(app.remote, "rev-parse", "main"), app.git("rev-parse", "main")]).toEqual([theirs, before]);
  expect([read(app.root), (await app.run("get")).status]).toEqual(["two\n", "in_progress"]);
  app.git("fetch", "-q", "origin", "main:main");
  const { commit } = await app.run("flow finish", { ...MERGE, push: true });
  expect(git(app.remote, "rev-parse", "main", "main^")).toBe(`${commit}\n${theirs}`);
  expect(read(app.root, "src/other.js")).toBe("theirs\n");
});

test("a rejected push of the branch is never forced, and opens no request", async () => {
  const app = await project();
  await app.reach("completion");
  const branch = app.git("branch", "--show-current");
  const theirs = pushFromElsewhere(app, { "x.js": "" }, branch);
  expect(await refusal(app.run("flow finish", { how: "pr", apply: true }))).toMatch(/^push-rejected/);
  expect([git(app.remote, "rev-parse", branch), app.forgeCalls()]).toEqual([theirs, []]);
  expect(app.git("show", "HEAD:src/app.js")).toBe("two");
});

test.each(["gh", "glab"])("%s opens one request, however often the finish is resumed", async (forge) => {
  const title = '--web "$(touch x)" & more';
  const app = await project({ workflow: { forge }, task: { title } });
  await app.reach("completion");
  const finish = () => app.run("flow finish", { how: "pr", apply: true, issue: "12" });
  writeFiles(app.bin, { "fail-create": "", "fail-close": "" });
  expect(await refusal(finish())).toMatch(/^forge-failed: Could not open.*\nthe connection dropped/);
  expect(await refusal(finish())).toMatch(/^forge-failed: Could not close issue 12/);
  rmSync(join(app.bin, "fail-close"));
  const { request, commit, branch } = await finish();
  expect(app.forgeCalls().map((call) => call[2])).toEqual(["list", "create", "list", "close", "close"]);
  expect(app.forgeCalls()[1]).toEqual(expect.arrayContaining([forge, `--title=${title}`]));
  expect(branch).toBe(`feature/${app.id.toLowerCase()}-web-touch-x-more`);
  expect([git(app.remote, "rev-parse", branch), app.git("rev-list", "--count", "HEAD")]).toEqual([commit, "2"]);
  expect((await app.run("get")).artifacts).toContainEqual({ kind: "pr", value: request });
});

test("a merge whose issue could not be closed resumes without merging again", async () => {
  const app = await project();
  await app.reach("completion");
  writeFiles(app.bin, { "fail-close": "" });
  expect(await refusal(app.run("flow finish", { ...MERGE, issue: "12" }))).toMatch(/^forge-failed/);
  expect(await refusal(app.run("flow finish", { how: "discard", apply: true }))).toMatch(/already merged/);
  expect((await app.run("flow finish", MERGE)).commit).toBe(app.git("rev-parse", "main"));
  expect([app.git("rev-list", "--count", "main"), git(app.remote, "rev-list", "--count", "main")]).toEqual(["2", "1"]);
});

test("keep commits on the branch and leaves the base alone", async () => {
  const app = await project();
  await app.reach("completion");
  app.edit({ ".spine/config.json": "{}" });
  const { branch, commit, status } = await app.run("flow finish", { how: "keep", apply: true });
  expect([status, app.git("rev-parse", branch), app.git("show", "main:src/app.js")]).toEqual(["done", commit, "one"]);
  expect(app.git("status", "-s")).toBe("M .spine/config.json");
});

test("discard cancels the task at any step, and the work can be recovered", async () => {
  const app = await project();
  await app.reach("implementation");
  app.edit({ "src/new.js": "draft" });
  const { commit, status } = await app.run("flow finish", { how: "discard", apply: true, issue: "12" });
  expect([status, app.git("branch"), existsSync(join(app.root, "src/new.js"))]).toEqual(["cancelled", "* main", false]);
  expect([app.git("show", `${commit}:src/new.js`), app.forgeCalls()]).toEqual(["draft", []]);
  await app.run("reopen", { reason: "Wanted after all" });
  expect((await app.advance()).branch).toBe(app.git("branch", "--show-current"));
});

test.each([
  ["refuses", "echo lint failed >&2; exit 1", /^git-failed: Could not commit.*\nlint failed/],
  ["rewrites the code", "echo more >> src/app.js; git add -A", /^review-void/],
])("a commit hook that %s stops the merge", async (_, script, expected) => {
  const app = await project();
  await app.reach("completion");
  app.edit({ ".git/hooks/pre-commit": `#!/bin/sh\n${script}\n` });
  chmodSync(join(app.root, ".git/hooks/pre-commit"), 0o755);
  expect(await refusal(app.run("flow finish", MERGE))).toMatch(expected);
  expect([app.git("show", "main:src/app.js"), read(app.root).slice(0, 3)]).toEqual(["one", "two"]);
});

test("from a worktree, the base is moved where it is checked out, but never over uncommitted work", async () => {
  const app = await project();
  const worktree = join(app.outside, "worktree");
  app.git("worktree", "add", "-q", "--detach", worktree);
  const flow = (verb, ...args) => cli(worktree, ["flow", verb, app.id, ...args, "--json"], { env: app.env }).json;
  flow("start", "--base", "main");
  flow("advance", "--summary", "Plan");
  writeFiles(worktree, { "src/app.js": "two\n" });
  flow("advance", "--summary", "Done");
  flow("verdict", ...PASSES);
  for (const summary of ["exit 0", "None"]) flow("advance", "--summary", summary);
  app.edit({ "src/app.js": "mine\n" });
  expect(flow("finish", "merge", "--apply").error.message).toMatch(/Could not move main/);
  expect(read(app.root)).toBe("mine\n");
  app.git("restore", ".");
  expect(flow("finish", "merge", "--apply").status).toBe("done");
  expect([read(app.root), app.git("status", "-s"), app.git("branch")]).toEqual(["two\n", "", "* main"]);
  expect((await app.run("get")).artifacts[1].value).toBe("src/app.js");
});

test("a task does not take another's branch as its base, unless it is a sub-task or is told to", async () => {
  const app = await project();
  await app.reach("completion");
  const { branch } = await app.run("flow finish", { how: "keep", apply: true });
  const baseOf = async (fields, more) => {
    app.git("switch", "-q", branch);
    const { id } = await app.spine("create", { title: "Next", dod: ["It works"], ...fields });
    await app.run("flow start", { id });
    await app.advance("A plan", { id, ...more });
    return (await app.run("flow finish", { id, how: "discard" })).base;
  };
  expect(await refusal(baseOf())).toMatch(`is the branch of ${app.id}`);
  expect([await baseOf({ parent: app.id }), await baseOf({}, { base: branch })]).toEqual([branch, branch]);
});

test("the preview of a push counts the base's own unpushed commits", async () => {
  const app = await project();
  app.git("commit", "--allow-empty", "-m", "Not meant for others yet");
  await app.reach("completion");
  const { actions } = await app.run("flow finish", { how: "merge", push: true });
  expect(actions.find(({ action }) => action === "push-base").does).toContain("1 earlier commit");
});

test("an unresolved merge does not go to review", async () => {
  const app = await project();
  await app.reach("implementation");
  for (const [text, next] of [
    ["mine\n", "main"],
    ["theirs\n", "-"],
  ]) {
    app.edit({ "src/app.js": text });
    app.git("commit", "-qam", text);
    app.git("switch", "-q", next);
  }
  expect(() => app.git("merge", "--no-commit", "main")).toThrow();
  expect(await refusal(app.advance())).toBe("merge-conflict: A merge is unresolved in src/app.js.");
});
