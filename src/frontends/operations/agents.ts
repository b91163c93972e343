import { PLANS } from "./plans.ts";
import { SESSIONS } from "./sessions.ts";

export const AGENTS = [...PLANS, ...SESSIONS] as const;
