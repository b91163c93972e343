import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { project, refusal, reviewer } from "./project.ts";

const [pass, fail] = [reviewer("pass"), reviewer("fail", 'console.log("app.js:1 leaks"); say("FAILED")')];
const crash = reviewer("crash", 'say("PASSED"); process.exitCode = 3');

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nothing may be there to collect an orphan that has ended.
    return !existsSync("/proc") || !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch {
    return false;
  }
}

async function review(workflow) {
  const app = await project({ workflow });
  const report = await app.run("flow review");
  const heard = report.stages.map(({ opinions }) => opinions.map(({ outcome }) => outcome).join());
  return { app, report, heard };
}

test.each([
  ["agree", [pass, pass], fail, "passed", ["passed,passed", "passed,passed"]],
  ["both object", [fail, fail], pass, "failed", ["failed,failed"]],
  ["disagree and the third passes", [pass, fail], pass, "passed", ["passed,failed,passed", "passed,failed,passed"]],
  ["disagree and the third objects", [pass, fail], fail, "failed", ["passed,failed,failed"]],
  ["disagree and the third crashes", [pass, fail], crash, "failed", ["passed,failed,unanswered"]],
  ["disagree with no third", [pass, fail], undefined, "failed", ["passed,failed"]],
  ["are one short", [pass, crash], undefined, "pending", ["passed,unanswered"]],
])("reviewers that %s", async (_, reviewers, tieBreaker, gateStatus, expected) => {
  const { report, heard } = await review({ reviewers, tieBreaker });
  expect([report.gateStatus, heard]).toEqual([gateStatus, expected]);
});

test.each([
  ["is missing", { name: "missing", command: ["spine-no-such-reviewer"] }, "not found on the PATH"],
  ["crashes after its verdict", crash, "exited with status 3"],
  ["says nothing", reviewer("r", ""), "does not end with"],
  ["is cut off", reviewer("r", 'say("PASSED"); console.log("However, the second criter")'), "does not end with"],
  ["is cut off within the verdict", reviewer("r", 'say("PASS")'), "does not end with"],
  ["echoes the request", reviewer("r", "console.log(request)"), "does not end with"],
  ["answers the other stage", reviewer("r", 'console.log("QUALITY_REVIEW: PASSED")'), "does not end with"],
  ["floods", reviewer("r", 'console.log("x".repeat(5e6)); say("PASSED")'), "more than 4 MB"],
])("a reviewer that %s has not passed", async (_, odd, why) => {
  const { report, app } = await review({ reviewers: [odd] });
  expect(report.stages).toMatchObject([
    { outcome: "unanswered", opinions: [{ findings: expect.stringContaining(why) }] },
  ]);
  expect(app.cli(["flow", "review", app.id]).status).toBe(1);
});

test("a verdict is read through markdown and CRLF, and its findings are kept", async () => {
  const script = 'process.stdout.write("Tidy.\\r\\n**" + stage.toUpperCase() + "_REVIEW:** PASSED\\r\\n\\r\\n")';
  const { report } = await review({ reviewers: [reviewer("r", script)] });
  expect(report).toMatchObject({ gateStatus: "passed", stages: [{ opinions: [{ findings: "Tidy." }] }, {}] });
});

test("reviewers run side by side", async () => {
  const meets = (own, other) =>
    reviewer(own, `fs.writeFileSync(".spine/${own}", ""); while (!fs.existsSync(".spine/${other}")); say("PASSED")`);
  const { report } = await review({ reviewers: [meets("a", "b"), meets("b", "a")], reviewTimeoutSeconds: 60 });
  expect(report.gateStatus).toBe("passed");
});

test("a time-out is no pass, and ends what the reviewer started", async () => {
  const lingers = 'require("node:fs").writeFileSync(".spine/pid", String(process.pid)); setInterval(() => {}, 1000)';
  const script = `say("PASSED"); require("node:child_process").spawn(process.execPath, ["-e", ${JSON.stringify(lingers)}])`;
  const { report, app } = await review({ reviewers: [reviewer("slow", script)], reviewTimeoutSeconds: 3 });
  expect(report.stages[0].opinions[0]).toMatchObject({
    outcome: "unanswered",
    findings: expect.stringContaining("timed out"),
  });
  const pid = Number(readFileSync(join(app.root, ".spine/pid"), "utf8"));
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 10_000);
});

test("a reviewer that edits the code gives no verdict", async () => {
  const app = await project({
    workflow: { reviewers: [reviewer("r", 'fs.writeFileSync("x.js", ""); say("PASSED")')] },
  });
  expect(await refusal(app.run("flow review"))).toMatch(/^review-void/);
  expect((await app.run("get")).gateStatus).toBeNull();
});

test("with no reviewer, the refusal names the way to record a verdict", async () => {
  const app = await project();
  await expect(app.run("flow review")).rejects.toMatchObject({ hint: expect.stringContaining("spine flow verdict") });
});
