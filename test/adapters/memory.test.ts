import { join } from "node:path";
import { expect, test } from "vitest";
import { encodeProjectPath } from "../../src/adapters/claude-home.ts";
import { read } from "../../src/adapters/memory/index.ts";
import { readWith } from "../support/adapter.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";

const summary = ({ items }) => items.map(({ title, claim, skip }) => [title, skip ?? claim]);
const RULE = "---\nname: Short replies\ndescription: Keep replies short\ntype: feedback\n---\nSend short replies.\n";

test("a workspace without memory has no files", async () => {
  expect(await readWith(read, makeWorkspace())).toEqual({ files: [], items: [], problems: [] });
});

test("reads the live sections of MEMORY.md in every scope", async () => {
  const root = makeWorkspace({
    "context/MEMORY.md":
      "## Active Threads\n<!-- current work -->\n- Rewire the kiln\n\n## Environment Notes\n- Install with pnpm\n\n## Pending Decisions\n- Gas or electric kiln\n",
    "clients/mill/context/MEMORY.md": "## Active Threads\n- ✅ Dress the millstone\n",
  });
  const found = await readWith(read, root);
  expect(summary(found)).toEqual([
    ["Rewire the kiln", "open"],
    ["Gas or electric kiln", "open"],
    ["Dress the millstone", "done"],
  ]);
  expect(found.items.map(({ client }) => client)).toEqual([null, null, "mill"]);
});

test("takes only explicit to-dos from feedback, and accounts for a file that has none", async () => {
  const root = makeWorkspace({
    "context/memory/feedback_replies.md": RULE,
    "context/memory/feedback_tests.md":
      "Run the tests first.\nTODO: add a hook\n\n- Never skip them\n- [x] Fix the flaky one\n\n```\n- [ ] sample\n```\n",
    "context/memory/2026-03-02.md": "- [ ] Not a memory",
  });
  expect(summary(await readWith(read, root))).toEqual([
    ["Keep replies short", "not-a-task"],
    ["add a hook", "open"],
    ["Fix the flaky one", "done"],
  ]);
});

test("reads this workspace's auto-memory, without its index or another project's", async () => {
  const root = makeWorkspace();
  const folder = `.claude-home/projects/${encodeProjectPath(root)}/memory`;
  writeFiles(root, {
    [`${folder}/MEMORY.md`]: "- [ ] Order clay",
    [`${folder}/project_clay.md`]: "- [ ] Order clay",
    ".claude-home/projects/-elsewhere/memory/project_other.md": "- [ ] Other work",
  });
  expect((await readWith(read, root)).items).toMatchObject([
    { title: "Order clay", file: `${folder}/project_clay.md` },
  ]);
});

test("follows autoMemoryDirectory in personal settings, and not in shared ones", async () => {
  const root = makeWorkspace({ "kept/note.md": "- [ ] Order clay" });
  const settings = JSON.stringify({ autoMemoryDirectory: join(root, "kept") });
  writeFiles(root, { ".claude/settings.json": settings });
  expect((await readWith(read, root)).items).toEqual([]);
  writeFiles(root, { ".claude/settings.local.json": settings });
  expect(summary(await readWith(read, root))).toEqual([["Order clay", "open"]]);
  writeFiles(root, { ".claude/settings.local.json": settings.slice(0, -1) });
  expect((await readWith(read, root)).problems).toMatchObject([
    { severity: "error", file: ".claude/settings.local.json" },
  ]);
});
