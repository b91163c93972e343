import { hash } from "node:crypto";
import type { StoredEvent } from "./events.ts";

export const EXPORT_FORMAT = "task-spine-export";
export const EXPORT_VERSION = 1;

/** Events are proved by their own hashes. Every other record carries a `check`, which covers all that came before. */
export type ExportRecord =
  | { record: "header"; format: string; version: number }
  | ({ record: "event" } & StoredEvent)
  | ({ record: "run" | "counter" | "line" } & Record<string, unknown>)
  | { record: "end" };

/** `previous` is the hash or the check of the record before. */
export function checkOf(previous: string, record: object): string {
  return hash("sha256", previous + JSON.stringify(record), "base64url").slice(0, 16);
}
