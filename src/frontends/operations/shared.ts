import { isError, type Problem, place } from "../../core/item.ts";
import { moreLine, SEE_JSON } from "../text/terminal.ts";

export const TASK_ID = { type: "string", about: "The task's id", required: true, positional: true } as const;
export const VERBOSE = { type: "boolean", about: "Show everything, not one screen", callers: ["cli"] } as const;
export const CONFIRM = { type: "string", about: "The token from the preview; without it nothing is changed" } as const;
export const STATE = { type: "object", about: "Structured state for the tasks that follow" } as const;
export const PAGE = {
  limit: { type: "integer", about: "At most this many" },
  offset: { type: "integer", about: "Skip this many first" },
} as const;

const SHOWN_WARNINGS = 10;

/** Every error, and the first warnings. */
export function problemLines({ problems }: { problems: Problem[] }): string[] {
  const line = (problem: Problem): string =>
    `${problem.severity}: ${problem.surface}: ${place(problem)}: ${problem.message}`;
  const warnings = problems.filter(({ severity }) => severity === "warning");
  const more = moreLine(warnings.length, SHOWN_WARNINGS, ` warnings${SEE_JSON}`);
  return [...problems.filter(isError).map(line), ...warnings.slice(0, SHOWN_WARNINGS).map(line), ...more];
}

export function failsIfUnreadable({ problems }: { problems: Problem[] }): 0 | 1 {
  return problems.some(isError) ? 1 : 0;
}
