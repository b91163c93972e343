import { execFileSync } from "node:child_process";

/** Runs the npm that started this script. Calling its JavaScript needs no shell, even on Windows. */
export function npm(args, options = {}) {
  if (!process.env.npm_execpath) throw new Error("Run this through npm; package.json lists the scripts.");
  return execFileSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: "inherit", ...options });
}
