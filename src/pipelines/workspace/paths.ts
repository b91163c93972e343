import { statSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";

/** Whether `path` is `folder` or below it, by whole segments. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** `path` from `folder`, with forward slashes. */
export function pathIn(folder: string, path: string): string {
  return relative(folder, path).split(sep).join("/");
}

export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

/** Whether `written` is a network path outside `root`. Looking at one would make Windows call that host. */
export function isOnOtherHost(root: string, written: string, resolved?: string): boolean {
  return /^[\\/]{2}/.test(written) && !isInside(root, resolved ?? resolve(written));
}
