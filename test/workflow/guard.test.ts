import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { effectsOf } from "../../src/core/workflow/shell.ts";
import { guardRefusal } from "../../src/pipelines/workflow/guard.ts";
import { BIN, cli, isolatedEnv } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";
import { project } from "./project.ts";

const editOf = (app, file) => ({ tool_name: "Edit", tool_input: { file_path: join(app.root, file) }, cwd: app.root });
const edit = (app, file) => guardRefusal(app.spine.workspace, editOf(app, file));
const bash = (app, command) =>
  guardRefusal(app.spine.workspace, { tool_name: "Bash", tool_input: { command }, cwd: app.root });

test("each step allows what its mode does", async () => {
  const app = await project();
  const allowed = () =>
    [edit(app, "src/app.js"), edit(app, "docs/new.md"), bash(app, "git commit -am x")].map((why) => !why);
  expect(allowed()).toEqual([true, true, true]);
  const modes = {
    investigation: [false, false, false],
    implementation: [true, true, false],
    "code-review": [false, false, false],
    documentation: [false, true, false],
    completion: [false, false, true],
  };
  for (const [step, expected] of Object.entries(modes)) {
    await app.reach(step);
    expect([step, allowed()]).toEqual([step, expected]);
    expect(edit(app, ".spine/config.json")).toContain("Spine's own");
  }
  await app.run("update", { status: "deferred" });
  expect(allowed()).toEqual([true, true, true]);
});

test("it denies in Claude Code's format, and says how to go on", async () => {
  const app = await project();
  await app.reach("investigation");
  const { status, stdout } = app.cli(["flow", "guard"], { input: JSON.stringify(editOf(app, "src/app.js")) });
  expect([status, JSON.parse(stdout)]).toEqual([
    0,
    {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: "deny",
        permissionDecisionReason: expect.stringMatching(/investigation, which is read-only.*spine flow advance/),
      },
    },
  ]);
  const fromOutside = { input: JSON.stringify(editOf(app, "src/app.js")), env: { CLAUDE_PROJECT_DIR: app.root } };
  expect(cli(app.outside, ["flow", "guard"], fromOutside).stdout).toBe(stdout);
  for (const input of ["", "null", "[]", '{"tool_name":"Edit","tool_input":{"file_path":7}}'])
    expect(app.cli(["flow", "guard"], { input })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(app.cli(["flow", "guard"], { input: "{" })).toMatchObject({ status: 0, stdout: "" });
});

test("a broken config stops neither the guard nor the hooks, unless it may name another store", async () => {
  const app = await project();
  await app.reach("documentation");
  const guard = () => app.cli(["flow", "guard"], { input: JSON.stringify(editOf(app, "src/app.js")) });
  for (const config of ["{oops", "null", '{"typo":1,"workflow":{"docs":"docs"}}']) {
    app.edit({ ".spine/config.json": config });
    expect(guard()).toMatchObject({ status: 0, stdout: expect.stringContaining('"deny"') });
    const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "a" });
    expect(app.cli(["hook"], { input }).stdout).toContain("Task Spine");
  }
  app.edit({ ".spine/config.json": '{"store": "other.db",' });
  expect(guard()).toMatchObject({ status: 0, stdout: "", stderr: expect.stringContaining("config.json") });
  app.edit({ ".spine/config.json": '{"workflow":{"docs":["src"]}}' });
  expect(guard()).toMatchObject({ status: 0, stdout: "", stderr: "" });
});

test("it answers although its input is never closed", async () => {
  const app = await project();
  await app.reach("investigation");
  const running = promisify(execFile)(process.execPath, [BIN, "flow", "guard"], { env: isolatedEnv(app.root) });
  running.child.stdin.write(JSON.stringify(editOf(app, "src/app.js")));
  expect((await running).stdout).toContain('"deny"');
});

test("with no store it allows, and creates none", () => {
  const root = makeWorkspace({ "CLAUDE.md": "" });
  const input = JSON.stringify(editOf({ root }, "a.js"));
  expect(cli(root, ["flow", "guard"], { input })).toMatchObject({ status: 0, stdout: "" });
  expect(existsSync(join(root, ".spine"))).toBe(false);
});

test("it reads shell commands for writes and commits", async () => {
  const app = await project();
  await app.reach("investigation");
  const denied = [
    "npm test && git -c core.pager=cat commit -m x",
    "cd src; CI=1 git push",
    "echo x>src/app.js",
    "cat <<'EOF' >> 'src/my file.js'\nx\nEOF",
    "cat <<EOF\nx\nEOF\nrm -rf src",
    "sed -i.bak -e s/a/b/ src/app.js",
    "ls | tee list.txt",
    "git reset --hard",
  ];
  const allowed = [
    "git log --grep commit | head -5 2>&1",
    'grep -r "a > b; git commit" src 2>/dev/null # then git push',
    "cat <<EOF\ngit commit > x\nEOF",
    "npm test > build/test.log",
    "cd .. && touch elsewhere.txt",
    "cp src/app.js ../copy.js; sed -n 1p src/app.js",
    'echo x > "$TMPDIR/x"',
    "git stash list",
  ];
  expect(denied.filter((command) => !bash(app, command))).toEqual([]);
  expect(allowed.filter((command) => bash(app, command))).toEqual([]);
});

test("it keeps edits inside the task's workspace, and leaves other worktrees alone", async () => {
  const app = await project({ task: { workspace: "src" } });
  await app.reach("implementation");
  app.git("worktree", "add", "-q", "--detach", "trees/other");
  expect([edit(app, "src/new.js"), edit(app, "trees/other/x.js")]).toEqual([undefined, undefined]);
  expect(edit(app, "src-old/x.js")).toContain("confined to src");
});

test("of two tasks, the one whose branch is checked out decides", async () => {
  const app = await project();
  await app.reach("implementation");
  await app.spine("flow start", { id: (await app.spine("create", { title: "Next" })).id });
  expect(edit(app, "src/app.js")).toBeUndefined();
});

test("it stops an agent from passing a high-risk review through the shell", async () => {
  const app = await project({ task: { riskTier: "high" } });
  expect(bash(app, `npx spine flow verdict ${app.id} "SPEC_REVIEW: PASSED"`)).toContain("high-risk");
  expect(bash(app, `spine flow verdict ${app.id} "SPEC_REVIEW: FAILED"`)).toBeUndefined();
  await app.spine("create", { title: "A step", parent: app.id, riskTier: "high" });
  expect(bash(app, `spine flow verdict ${app.id}/1 "SPEC_REVIEW: PASSED"`)).toContain("high-risk");
});

test("quoted text is never read as a command", () => {
  const pieces = fc.array(fc.constantFrom("git commit", "rm x", ";", "\n", ">", "<<", '"', "\\", "#", " ", "("));
  fc.assert(
    fc.property(pieces, (parts) => {
      expect(effectsOf(`echo '${parts.join("")}'`)).toEqual([]);
      expect(effectsOf(`git push\n${parts.join("")}`)[0]).toMatchObject({ what: "git push" });
    }),
    { seed: 1 },
  );
});
