import { BRIEFS } from "./briefs.ts";
import { FLOW } from "./flow.ts";
import { HISTORY } from "./history.ts";

export const WORKFLOW = [...HISTORY, ...BRIEFS, ...FLOW] as const;
