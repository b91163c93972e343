import { chmodSync, closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Where `replaceFile` writes first. One name a file and process, so that what a crash leaves can be found. */
export function stagingPath(path: string, pid: number = process.pid): string {
  return join(dirname(path), `.${basename(path)}.${pid}.spine-tmp`);
}

/** All of a file, or what writes it to an open descriptor. */
type Content = string | Uint8Array | ((file: number) => void);

/** Leaves `path` wholly old or wholly new, whatever happens. `lastCheck` may throw to keep it old. */
export function replaceFile(path: string, content: Content, mode = 0o600, lastCheck?: () => void): void {
  const staged = stagingPath(path);
  try {
    rmSync(staged, { force: true });
    const file = openSync(staged, "wx", mode);
    try {
      if (typeof content === "function") content(file);
      else writeFileSync(file, content);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    chmodSync(staged, mode);
    lastCheck?.();
    renameSync(staged, path);
  } finally {
    rmSync(staged, { force: true });
  }
}
