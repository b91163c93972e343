import * as z from "zod/mini";

/** The workflow's keys of the config file. */
export const workflowSettings = {
  /** Folders that a sub-task may use although they are wider than its parent's. */
  approvedWorkspaces: z.optional(z.array(z.string())),
};
