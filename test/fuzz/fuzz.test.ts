import { fork } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { build } from "rolldown";
import { expect, test } from "vitest";
import { makeWorkspace } from "../support/workspace.ts";
import { CROWDS } from "./crowds.ts";

/** SPINE_FUZZ=long runs far more cases. SPINE_FUZZ_FROM is the first seed. */
const IS_LONG = process.env.SPINE_FUZZ === "long";
const FROM = Number(process.env.SPINE_FUZZ_FROM ?? 0);
const CASE_CAP_MS = IS_LONG ? 120_000 : 60_000;
const HEAP_CAP_MB = 1024;

const crowds = Object.keys(CROWDS).length;
const RUNS = [
  { family: "edits", first: FROM, count: IS_LONG ? 1000 : 8, size: 0 },
  { family: "floods", first: FROM, count: IS_LONG ? 500 : 15, size: IS_LONG ? 1_000_000 : 300_000 },
  { family: "rules", first: FROM, count: IS_LONG ? 500 : 20, size: IS_LONG ? 1_000_000 : 300_000 },
  { family: "crowds", first: 0, count: crowds, size: IS_LONG ? 50_000 : 100 },
];

/** A regular expression that never ends cannot be stopped from inside its process, so cases run in a child. */
async function bundledWorker() {
  const file = join(makeWorkspace(), "worker.cjs");
  await build({
    input: "test/fuzz/worker.ts",
    platform: "node",
    external: ["bindings", "vitest"],
    treeshake: { moduleSideEffects: "no-external" },
    checks: { eval: false },
    output: { file, format: "cjs", codeSplitting: false },
  });
  return file;
}

async function faultsOf({ family, first, count, size }) {
  const worker = await bundledWorker();
  const faults = [];
  for (let next = first; next < first + count; ) {
    const job = JSON.stringify({ family, root: makeWorkspace(), first: next, end: first + count, size });
    const child = fork(worker, [job], {
      execArgv: [`--max-old-space-size=${HEAP_CAP_MB}`],
      env: { ...process.env, NODE_PATH: resolve("node_modules") },
    });
    const cap = setTimeout(() => child.kill("SIGKILL"), CASE_CAP_MS);
    let current = { index: next };
    child.on("message", (message) => {
      cap.refresh();
      current = message;
      if (message.fault) faults.push(message);
    });
    const [code] = await once(child, "close");
    clearTimeout(cap);
    if (code !== 0) faults.push({ ...current, fault: child.killed ? "It hangs." : "It crashed or ran out of memory." });
    next = current.index + 1;
  }
  return faults;
}

test.each(RUNS)("$count cases of $family find no fault", { timeout: IS_LONG ? 0 : 300_000 }, async (run) => {
  expect(await faultsOf(run)).toEqual([]);
});
