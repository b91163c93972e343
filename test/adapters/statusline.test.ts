import { join } from "node:path";
import { expect, it } from "vitest";
import { read as readNative } from "../../src/adapters/native-tasks/index.ts";
import { read } from "../../src/adapters/statusline/index.ts";
import { readWith } from "../support/adapter.ts";
import { sessionId, writeSession } from "../support/claude-home.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";

const ID = sessionId("a");
const TASK = { id: "1", subject: "Price the rye", activeForm: "Pricing the rye", status: "in_progress" };
const todo = (content) => ({ content, activeForm: content, status: "in_progress" });

async function readBoth(session, files = {}, settings = {}) {
  const root = makeWorkspace(files);
  writeSession(join(root, ".claude-home"), { id: ID, cwd: root, tasks: [TASK], ...session });
  const [native, statusline] = [await readWith(readNative, root), await readWith(read, root, { settings })];
  const mirrored = statusline.items.map(
    ({ mirrors }) => native.items.find(({ handles }) => handles.some((handle) => mirrors.includes(handle)))?.title,
  );
  return { root, native, statusline, mirrored };
}

it("reads a one-entry todos file that repeats a task as the bridge", async () => {
  const { native, statusline, mirrored } = await readBoth({
    list: "session-aaaaaaaa",
    todos: [todo("Pricing the rye")],
  });
  expect(native.items).toHaveLength(1);
  expect(statusline.items).toMatchObject([{ standing: "mention", claim: "active" }]);
  expect(mirrored).toEqual(["Price the rye"]);
});

it("leaves other todos, and another session's, to the native surface", async () => {
  const { root, statusline } = await readBoth({ todos: [todo("Something else")] });
  expect(statusline).toEqual({ files: [], items: [], problems: [] });
  writeSession(join(root, ".claude-home"), { id: sessionId("b"), cwd: root, todos: [todo("Price the rye")] });
  expect((await readWith(readNative, root)).items).toHaveLength(3);
});

it("makes no task of a bridge that outlives its task", async () => {
  const { root } = await readBoth({ todos: [todo("An earlier task")] });
  writeFiles(root, { [`.claude-home/tasks/${ID}/.highwatermark`]: "1" });
  expect((await readWith(readNative, root)).items).toMatchObject([{ title: TASK.subject }]);
  expect((await readWith(read, root)).items).toHaveLength(1);
});

it.each([
  [{ session_id: ID, subject: "price the rye" }, ["Price the rye"]],
  [[{ content: "Earlier", status: "completed" }, todo("Pricing the rye")], ["Price the rye"]],
  [{ sessionId: sessionId("b"), subject: "Price the rye" }, [undefined]],
  [{ session_id: ID, used_pct: 40 }, []],
  [[], []],
])("matches the configured bridge %j to %j", async (bridge, titles) => {
  const files = { "bridge/now.json": JSON.stringify(bridge), "bridge/now.json.tmp": "{", "bridge/empty.json": "" };
  const { statusline, mirrored } = await readBoth({}, files, { paths: ["bridge"] });
  expect(mirrored).toEqual(titles);
  expect(statusline.problems).toEqual([]);
});

it("reports a half-written bridge", async () => {
  const { statusline } = await readBoth({}, { "now.json": '[{"content":' }, { paths: ["now.json"] });
  expect(statusline).toMatchObject({ items: [], problems: [{ severity: "error", file: "now.json" }] });
});
