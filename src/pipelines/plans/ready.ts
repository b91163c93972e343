import { quietBefore } from "../../core/rules.ts";
import type { TaskFilter } from "../../core/store/task-queries.ts";

export function readyFilter(now: Date, workstream?: string): TaskFilter {
  return { workstream, readyAt: now.toISOString(), quietBefore: quietBefore(now) };
}
