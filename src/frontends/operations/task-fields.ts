import { TIERS } from "../../core/task.ts";
import { PEOPLE } from "../operation.ts";

/** The fields that `create` and `update` share. */
export const TASK_FIELDS = {
  body: { type: "string", about: "Longer description" },
  workstream: { type: "string", about: "Area of work" },
  tier: { type: "string", about: "Ephemeral tasks expire after 7 days", choices: TIERS },
  due: { type: "string", about: "Due day, YYYY-MM-DD" },
  notes: { type: "string", about: "Working notes, always editable" },
  riskTier: {
    type: "string",
    about: "High-risk tasks need a passed review gate",
    choices: ["low", "medium", "high", "critical"],
    callers: PEOPLE,
  },
  owner: { type: "string", about: "Who answers for it", callers: PEOPLE },
  complexity: { type: "string", about: "How hard it is, in your own words", callers: PEOPLE },
  domain: { type: "string", about: "Its field, in your own words", callers: PEOPLE },
  market: { type: "string", about: "The market it is for", callers: PEOPLE },
  brand: { type: "string", about: "The brand it is for", callers: PEOPLE },
} as const;
