import { SESSIONS } from "./sessions.ts";

export const AGENTS = [...SESSIONS] as const;
