import { HISTORY } from "./history.ts";

export const WORKFLOW = [...HISTORY] as const;
