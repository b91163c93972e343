import { codeOf } from "./errors.ts";

/** Whether no such process runs on this host. One that we may not signal is still there. */
export function isGone(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}
