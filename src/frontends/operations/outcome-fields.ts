import { PEOPLE } from "../operation.ts";

/** What a task leaves for its history. */
export const OUTCOME_FIELDS = {
  cost: { type: "number", about: "What it cost, in US dollars", callers: PEOPLE },
  plan: { type: "string", about: "A summary of its plan", callers: PEOPLE },
  artifact: { type: "strings", about: "A file, commit or URL that it produced", callers: PEOPLE },
  ran: { type: "strings", about: "A command that was run for it", callers: PEOPLE },
  met: { type: "strings", about: "A criterion that was met: its number, its text, or all", callers: PEOPLE },
  unmet: { type: "strings", about: "A criterion that was not met", callers: PEOPLE },
} as const;
