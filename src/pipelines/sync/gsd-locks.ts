import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf, SpineError } from "../../core/errors.ts";
import { isGone } from "../../core/process.ts";
import { sleep } from "../../core/time.ts";

const WAIT_MS = 2000;
/** GSD itself takes a lock over after this long. */
const STALE_MS = 30_000;
const UNSIGNED_STALE_MS = 1000;

/** GSD's locks do not exclude each other, so a writer needs all that bear on its file. */
function locksFor(path: string): Map<string, string> {
  const owner = JSON.stringify({ pid: process.pid, cwd: process.cwd(), acquired: new Date().toISOString() });
  const planning = /^.*[\\/]\.planning(?=[\\/])/i.exec(path)?.[0] ?? dirname(path);
  const locks = new Map([[join(planning, ".lock"), owner]]);
  if (!/^(ROADMAP|STATE)\.md$/i.test(basename(path))) return locks;
  return locks.set(join(dirname(path), ".lock"), owner).set(`${path}.lock`, String(process.pid));
}

function isStale(lock: string): boolean {
  try {
    const age = Date.now() - statSync(lock).mtimeMs;
    const pid = Number(/^\s*(\d+)|"pid"\s*:\s*(\d+)/.exec(readFileSync(lock, "utf8"))?.slice(1).join(""));
    return pid > 0 ? isGone(pid) || age > STALE_MS : age > UNSIGNED_STALE_MS;
  } catch {
    return false;
  }
}

function tryGsdLock(lock: string, content: string): boolean {
  if (isStale(lock)) rmSync(lock, { force: true });
  try {
    writeFileSync(lock, content, { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** Runs `work` holding GSD's locks for the planning file at `path`. It never holds one while it waits for another. */
export function withGsdLocks(path: string, work: () => void): void {
  const deadline = Date.now() + WAIT_MS;
  for (;;) {
    const held: string[] = [];
    try {
      const busy = [...locksFor(path)].find(([lock, content]) => !(tryGsdLock(lock, content) && held.push(lock)));
      if (!busy) {
        work();
        return;
      }
      if (Date.now() > deadline)
        throw new SpineError("locked", `GSD holds ${basename(busy[0])}`, "Try again when it has finished.");
    } finally {
      for (const lock of held) rmSync(lock, { force: true });
    }
    sleep(50);
  }
}

/** Removes the locks that a killed process left on the planning file at `path`. */
export function clearStaleLocks(path: string): void {
  for (const lock of locksFor(path).keys()) if (isStale(lock)) rmSync(lock, { force: true });
}
