import { describe, expect, test } from "vitest";
import { checkOutcome } from "../src/core/evidence.ts";
import { commitAll, spineAt } from "./support/spine.ts";
import { makeWorkspace } from "./support/workspace.ts";

describe("check results", () => {
  test.each([
    "12/12 passed",
    "12 of 12 tests passing",
    "npm test: exit 0",
    "exited with code 0",
    "41 passed, 0 failed",
    "Tests: 7 passed, 7 total",
    "1,200/1,200 passed",
    "\x1b[32m12 passed\x1b[39m",
    "```\n$ make\nok\n```",
    "```text\r\nBUILD SUCCESSFUL\r\n```",
  ])("accepts %j", (text) => expect(checkOutcome(text)).toBe("passed"));

  test.each([
    "3/5 passed",
    "0/0 passed",
    "exit 1",
    "5 passed, returned 1",
    "exit 0 expected, got 1",
    "exit 0 then exit 2",
    "12/12 passed, exit 1",
    "9 passed, 1 failed",
    "\x1b[31m2 failed\x1b[39m | \x1b[32m10 passed\x1b[39m",
    "10 passed, 2\u00a0 failed",
    "10 passed, 1,000 failed",
    "10 passed, two failed",
    "10 passed, 2 test suites failed",
    "10 passed, 1 timed out",
    "5 passed out of 9",
    "3 of the 5 tests passed",
    "5 passed, exit code was 1",
    "5 passed; exited with non-zero status",
    "```\nfatal: not a git repository\n```",
    "```\n    Error: no such table\n```",
    "```\nsh: make: command not found\n```",
    "```\nFAIL src/a.test.ts\n```",
    "```\n3/5 passed\n```",
    "```\nTypeError: x is not a function\n```",
  ])("sees the failure in %j", (text) => expect(checkOutcome(text)).toBe("failed"));

  test.each([
    "looks good",
    "tests pass",
    "done",
    "should exit 0",
    "I expect 12/12 passed",
    "```\n```",
    "```\n \n```",
    "0 passed",
  ])("takes %j for a claim", (text) => expect(checkOutcome(text)).toBeUndefined());
});

describe("the gate", () => {
  async function completing(evidence, prepare = (root) => root) {
    const root = makeWorkspace({ "out/report.md": "text" });
    const prepared = prepare(root);
    const spine = await spineAt(root);
    const { id } = await spine("create", { title: "Write the report" });
    await spine("done", { id, evidence: evidence(prepared) });
    return { ...(await spine("get", { id })), prepared };
  }

  test.each([(root) => `${root}/out/report.md`, () => "./out/../out/report.md", () => "out\\report.md"])(
    "stores a file relative to the root",
    async (path) =>
      expect(await completing(path)).toMatchObject({ status: "done", evidence: "out/report.md", evidenceKind: "file" }),
  );

  test("stores a commit in full", async () => {
    const task = await completing((hash) => hash.slice(0, 8), commitAll);
    expect(task).toMatchObject({ evidence: task.prepared, evidenceKind: "commit" });
  });

  test("takes a URL as it is", async () => {
    expect((await completing(() => "https://example.com/pull/7")).evidenceKind).toBe("url");
  });

  test.each([
    ["out/missing.md", "There is no file"],
    ["out", "claim"],
    ["deadbeef", "not a commit"],
    ["https://", "not well formed"],
    ["javascript:alert(1)", "claim"],
    ["   ", "blank"],
  ])("refuses %j", async (evidence, cause) => {
    await expect(completing(() => evidence, commitAll)).rejects.toMatchObject({
      code: "bad-evidence",
      message: expect.stringContaining(cause),
    });
  });
});
