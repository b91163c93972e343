import { spawnSync } from "node:child_process";
import { closeSync, existsSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const GNU_TIME = "/usr/bin/time";
const SCRATCH = mkdtempSync(join(tmpdir(), "spine-bench-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

export const BIN = resolve("dist/spine.cjs");
export const ENV = { ...process.env, CLAUDE_CONFIG_DIR: join(SCRATCH, "claude") };
export const BARE_NODE = { argv: [process.execPath, "-e", "0"] };

export function folder(name) {
  const path = join(SCRATCH, name);
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
  return path;
}

/** A command: `argv`, and perhaps `cwd`, `env`, `input`, and `before`, which prepares each run and is not timed. */
export function spine(root, args, more = {}) {
  return { argv: [process.execPath, BIN, ...args], cwd: root, ...more };
}

export const withoutStore = (root) => ({
  before: () => rmSync(join(root, ".spine"), { recursive: true, force: true }),
});

/** Runs a command as a whole process with its output going to a file. Returns its milliseconds. */
function timeOnce({ argv: [program, ...args], cwd, env, input, before }) {
  before?.();
  const out = openSync(join(SCRATCH, "stdout"), "w");
  const started = performance.now();
  const { status, stderr, error } = spawnSync(program, args, {
    cwd,
    env: { ...ENV, ...env },
    input,
    stdio: ["pipe", out, "pipe"],
    maxBuffer: 2 ** 28,
  });
  const elapsed = performance.now() - started;
  closeSync(out);
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${error ?? stderr}`);
  return elapsed;
}

export function outputOf(command) {
  timeOnce(command);
  return readFileSync(join(SCRATCH, "stdout"), "utf8");
}

export const jsonOf = (command) => JSON.parse(outputOf({ ...command, argv: [...command.argv, "--json"] }));

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median milliseconds of each command. They take turns, so that a busy moment hits all alike. A function gives the command for a round. */
export function sideBySide(commands, rounds) {
  const times = Array.from({ length: rounds }, (_, round) =>
    commands.map((command) => timeOnce(typeof command === "function" ? command(round) : command)),
  );
  return commands.map((_, index) => median(times.map((round) => round[index])));
}

/** Peak resident MiB of one run, or NaN without GNU time. */
export function peakMemory(command) {
  if (process.platform !== "linux" || !existsSync(GNU_TIME)) return Number.NaN;
  const report = join(SCRATCH, "memory");
  timeOnce({ ...command, argv: [GNU_TIME, "-o", report, "-f", "%M", ...command.argv] });
  return Number(readFileSync(report, "utf8")) / 1024;
}

export function isInstalled(program) {
  return spawnSync(program, ["--version"]).status === 0;
}

/** Starts a Markdown table, and returns the function that prints its rows. */
export function table(title, columns) {
  const cell = (value) =>
    typeof value !== "number"
      ? value
      : Number.isNaN(value)
        ? "-"
        : value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 2 : 0 });
  const row = (...cells) => console.log(`| ${cells.map(cell).join(" | ")} |`);
  console.log(`\n### ${title}\n`);
  row(...columns);
  row(...columns.map(() => "---"));
  return row;
}
