import { readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { isGone } from "../../core/process.ts";
import type { SessionIds } from "../../core/session.ts";

export type ProcessState = "running" | "gone" | "other-host" | "unknown";

/** Names the space in which a pid has meaning. WSL, containers and sandboxes share a host name but not their pids. */
export function thisHost(): string {
  try {
    return `${hostname()} ${readlinkSync("/proc/self/ns/pid")}`;
  } catch {
    return hostname();
  }
}

export function isPid(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) > 0 && (value as number) < 2 ** 31;
}

export function processState({ pid, host }: SessionIds): ProcessState {
  if (!isPid(pid)) return "unknown";
  if (host !== thisHost()) return "other-host";
  return isGone(pid) ? "gone" : "running";
}
