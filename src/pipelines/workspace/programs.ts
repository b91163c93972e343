import { type ChildProcess, spawnSync } from "node:child_process";
import spawn from "cross-spawn";
import { codeOf, messageOf, SpineError } from "../../core/errors.ts";

const MAX_OUTPUT_BYTES = 4 * 2 ** 20;
const SHOWN_LINES = 12;
const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface Place {
  cwd: string;
  env: Record<string, string | undefined>;
  input?: string | undefined;
}

export interface Ended {
  stdout: string;
  /** Why it did not succeed, with the last of what it said. */
  failure?: string;
  status?: number | null;
}

function failureOf(program: string, error: unknown, end: number | string | null, said: string): string | undefined {
  if (error) return codeOf(error) === "ENOENT" ? `${program} was not found on the PATH` : messageOf(error);
  if (end === 0) return undefined;
  const lastLines = said.trim().split(/\r?\n/).slice(-SHOWN_LINES).join("\n");
  return `${program} ${typeof end === "number" ? "exited with status" : "was ended by"} ${end}${lastLines && `:\n${lastLines}`}`;
}

/** Runs a program with no shell. It keeps the terminal, where it may have to ask for a passphrase. */
export function runProgram([program = "", ...args]: string[], { cwd, env, input = "" }: Place): Ended {
  const run = spawn.sync(program, args, { cwd, env, input, encoding: "utf8", maxBuffer: 2 ** 29, windowsHide: true });
  // A program is free to leave its input unread.
  const error = codeOf(run.error) === "EPIPE" ? undefined : run.error;
  const failure = failureOf(program, error, run.status ?? run.signal, run.stderr || run.stdout || "");
  return { stdout: run.stdout ?? "", failure, status: run.status };
}

export function outputOf({ stdout, failure }: Ended, code: string, attempt: string, hint: string): string {
  if (failure === undefined) return stdout.trim();
  throw new SpineError(code, `Could not ${attempt}: ${failure}`, hint);
}

function killTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/T", "/F"], { windowsHide: true });
    else process.kill(-pid, "SIGKILL");
  } catch {
    // Nothing of it is left.
  }
}

/** Runs a program that no one attends to. Nothing that it started outlives it, its time limit or an interrupt. */
export function runUnattended([program = "", ...args]: string[], place: Place, seconds: number): Promise<Ended> {
  return new Promise((resolve) => {
    const { cwd, env, input } = place;
    const child = spawn(program, args, { cwd, env, detached: process.platform !== "win32", windowsHide: true });
    const stdout: Buffer[] = [];
    let [bytes, stderr] = [0, ""];
    const end = (failure: string | undefined): void => {
      clearTimeout(timer);
      for (const signal of INTERRUPTS) process.off(signal, interrupt);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
      resolve({ stdout: Buffer.concat(stdout).toString(), failure });
    };
    const stop = (why: string): void => {
      killTree(child);
      end(`${program} ${why}`);
    };
    const interrupt = (signal: NodeJS.Signals): void => {
      stop("was interrupted");
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
    };
    const timer = setTimeout(() => stop(`timed out after ${seconds} s`), seconds * 1000);
    for (const signal of INTERRUPTS) process.on(signal, interrupt);
    child.stdout?.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_OUTPUT_BYTES) stop("wrote more than 4 MB");
      else stdout.push(chunk);
    });
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-2000);
    });
    child.stdin?.on("error", () => {}).end(input);
    child.on("error", (error) => end(failureOf(program, error, null, "")));
    // What it left running would hold its output open. On Windows its id may already be another process's.
    if (process.platform !== "win32") child.on("exit", () => killTree(child));
    child.on("close", (status, signal) =>
      end(failureOf(program, undefined, status ?? signal, stderr || Buffer.concat(stdout).toString().slice(-2000))),
    );
  });
}
