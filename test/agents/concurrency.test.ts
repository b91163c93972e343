import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { makeBoard } from "../support/board.ts";
import { BIN, isolatedEnv, spineAt } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";

const WORKERS = Array.from({ length: 16 }, (_, index) => `w${index}`);

/** Runs Node in `root`. It rejects unless the process exits with 0 and writes nothing to stderr. */
async function node(root, args, env) {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, {
    cwd: root,
    env: isolatedEnv(root, env),
  });
  expect(stderr).toBe("");
  return stdout;
}

/** Runs `body` with the built library in a process for each worker, and returns all that they pushed to `ids`. */
async function inEachWorker(root, body) {
  const script = `require(${JSON.stringify(resolve("dist/index.cjs"))}).openSpine().then(async (spine) => {
    const ids = []; ${body}; console.log(JSON.stringify(ids)) })`;
  const outputs = await Promise.all(WORKERS.map((name) => node(root, ["-e", script], { SPINE_AGENT: name })));
  return outputs.flatMap((output) => JSON.parse(output));
}

test("16 processes make 200 writes each, from no store and during a large import, and none is lost", async () => {
  const root = makeWorkspace({ "CLAUDE.md": "" });
  const imported = 30_000;
  makeBoard(root, { tasks: Array.from({ length: imported }, (_, id) => ({ id: `${id}`, title: `Invoice ${id}` })) });
  const [ids] = await Promise.all([
    inEachWorker(
      root,
      "for (let n = 0; n < 200; n++) ids.push((await spine.create({ title: process.pid + ' ' + n })).id)",
    ),
    node(root, [BIN, "import"]),
  ]);
  const stored = new Set((await (await spineAt(root))("list")).tasks.map(({ id }) => id));
  expect(new Set(ids.filter((id) => stored.has(id))).size).toBe(3200);
  expect(stored.size).toBe(3200 + imported);
});

test("no two agents are ever handed the same task", async () => {
  const root = makeWorkspace();
  const spine = await spineAt(root);
  const { steps } = await spine("plan create", {
    title: "P",
    titles: Array.from({ length: 300 }, (_, n) => `Step ${n}`),
  });
  const taken = await inEachWorker(root, "for (let next; (next = await spine.next()).task; ) ids.push(next.task.id)");
  expect(taken.sort()).toEqual(Object.values(steps).sort());
});
