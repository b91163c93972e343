import { expect, test } from "vitest";
import { spineAt } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";

const NOTE = "context/memory/2026-03-02.md";
const importOf = async (files) => (await spineAt(makeWorkspace(files)))("import");

test.each([
  ["1,000,000 lines", 1_000_001, "\n".repeat(1_000_001)],
  ["line is over the limit", 2, `# Tasks\n- ${"a".repeat(2_000_000)}`],
  ["paragraph is over the limit", 1, `- a\n${`${"a".repeat(1000)}\n`.repeat(2000)}`],
  ["nested more than 50", 1, `${"> ".repeat(51)}a`],
])("a registry past a limit (%s) is named, and the other sources are read", async (cause, line, text) => {
  const { problems, items } = await importOf({ "pending-tasks.md": text, [NOTE]: "## Open threads\n- Oil the press" });
  expect(problems).toMatchObject([{ severity: "error", line, message: expect.stringContaining(cause) }]);
  expect(items).toMatchObject([{ title: "Oil the press" }]);
});

test("a line at the limit is read, whatever markup it leaves open", async () => {
  const line = `- ~~**${"a".repeat(1_999_994)}`;
  const { problems, items } = await importOf({ "pending-tasks.md": line, [NOTE]: `## Open threads\n${line}` });
  expect(problems).toEqual([]);
  expect(items).toHaveLength(2);
});

test("a bullet of very many lines keeps them all", async () => {
  const spine = await spineAt(
    makeWorkspace({ [NOTE]: `## Open threads\n- Oil\n${"and\n".repeat(700)}press\n- Sweep` }),
  );
  const { items } = await spine("import");
  expect(items).toHaveLength(2);
  expect((await spine("get", { id: items[0].task })).body).toBe(`Oil ${"and ".repeat(700)}press`);
});

test("a status word is known however its accents were typed", async () => {
  const config = { surfaces: { registry: { statusWords: { done: ["geprüft".normalize("NFD")] } } } };
  const rows = `| Oil | geprüft |\n| Sweep | ${"terminé".normalize("NFD")} |`;
  const { items } = await importOf({
    ".spine/config.json": JSON.stringify(config),
    "pending-tasks.md": `| Task | Status |\n|-|-|\n${rows}`,
  });
  expect(items.map(({ claim }) => claim)).toEqual(["done", "done"]);
});
