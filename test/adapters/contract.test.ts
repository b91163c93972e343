import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { encodeProjectPath } from "../../src/adapters/claude-home.ts";
import { CLAIMS, SURFACES } from "../../src/core/item.ts";
import { readSurface } from "../../src/pipelines/import/read-sources.ts";
import { withBoard } from "../support/board.ts";
import { spineAt } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";

const SESSION = "0b9d6c1e-52f4-4a7e-9d3a-6f1c2e8b7a40";

/** The example workspace, with the surfaces that it lacks. */
function everySurface() {
  const root = makeWorkspace();
  cpSync("fixtures/example", root, { recursive: true });
  const step = { status: "in_progress", activeForm: "Sorting the type" };
  writeFiles(root, {
    [`.claude-home/projects/${encodeProjectPath(root)}/${SESSION}.jsonl`]: `${JSON.stringify({ cwd: root })}\n`,
    [`.claude-home/tasks/${SESSION}/1.json`]: JSON.stringify({ id: "1", subject: "Sort the type", ...step }),
    [`.claude-home/todos/${SESSION}-agent-${SESSION}.json`]: JSON.stringify([{ content: "Sort the type", ...step }]),
  });
  const legacy =
    "CREATE TABLE tasks (id, title, status); INSERT INTO tasks VALUES ('T-OLD001', 'Mend the roller', 'pending')";
  withBoard(root, (db) => db.exec(legacy), ".command-centre/tasks.db");
  return root;
}

const filesOf = (root) =>
  readdirSync(root, { recursive: true })
    .map((name) => join(root, name))
    .filter((path) => statSync(path).isFile());
const contentsOf = (root) => new Map(filesOf(root).map((path) => [path, readFileSync(path, "latin1")]));

async function read(root, surface) {
  const { files, items, problems } = await readSurface((await spineAt(root)).workspace, surface);
  return { files, items, problems };
}

describe.each(SURFACES)("%s", (surface) => {
  test("has its page in the docs", () => expect(existsSync(`docs/surfaces/${surface}.md`)).toBe(true));

  test("finds nothing, and no fault, in an empty folder", async () => {
    expect(await read(makeWorkspace(), surface)).toEqual({ files: [], items: [], problems: [] });
  });

  test("gives well-formed plain data, the same each time, and changes no source", async () => {
    const root = everySurface();
    const before = contentsOf(root);
    const reading = await read(root, surface);
    expect(JSON.parse(JSON.stringify(reading))).toEqual(await read(root, surface));
    for (const [path, content] of before) expect(readFileSync(path, "latin1")).toBe(content);
    expect(reading.items.length).toBeGreaterThan(0);
    expect(new Set(reading.items.map(({ key }) => key)).size).toBe(reading.items.length);
    for (const item of reading.items) {
      expect(item).toMatchObject({
        surface,
        title: expect.stringMatching(/^\S.{0,119}$/),
        file: expect.not.stringContaining("\\"),
      });
      expect(CLAIMS).toContain(item.claim);
      expect(before.has(join(root, item.file))).toBe(true);
      expect(item.line ?? 1).toBeGreaterThan(0);
    }
  });

  test("reads files that Windows saved as it reads clean ones", async () => {
    const root = everySurface();
    const withoutTimes = ({ items }) => items.map(({ createdAt, completedAt, details, ...item }) => item);
    const clean = withoutTimes(await read(root, surface));
    for (const path of filesOf(root).filter((name) => /\.(md|json)$/.test(name))) {
      writeFileSync(path, `\ufeff${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
    }
    expect(withoutTimes(await read(root, surface))).toEqual(clean);
  });

  test("never takes an unreadable source for an empty one", async () => {
    const root = everySurface();
    for (const { file } of (await read(root, surface)).items)
      writeFileSync(join(root, file), Buffer.alloc(600, "\0\xff"));
    const { problems } = await read(root, surface === "statusline" ? "native-tasks" : surface);
    expect(problems).toContainEqual(expect.objectContaining({ severity: "error" }));
  });
});
