import { chmodSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Where `replaceFile` writes first. One name a file and process, so that what a crash leaves can be found. */
export function stagingPath(path: string, pid: number = process.pid): string {
  return join(dirname(path), `.${basename(path)}.${pid}.spine-tmp`);
}

/** Leaves `path` wholly old or wholly new, whatever happens. `lastCheck` may throw to keep it old. */
export function replaceFile(path: string, content: string | Uint8Array, mode = 0o600, lastCheck?: () => void): void {
  const staged = stagingPath(path);
  try {
    rmSync(staged, { force: true });
    writeFileSync(staged, content, { mode, flag: "wx", flush: true });
    chmodSync(staged, mode);
    lastCheck?.();
    renameSync(staged, path);
  } finally {
    rmSync(staged, { force: true });
  }
}
