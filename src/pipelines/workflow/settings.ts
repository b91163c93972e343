import * as z from "zod/mini";

const text = z.string().check(z.minLength(1));
const reviewer = z.strictObject({
  name: text,
  /** The program, then its arguments. It is given the request on stdin. */
  command: z.array(z.string()).check(z.refine(([program]) => !!program, "Name the program first")),
});
export type Reviewer = z.infer<typeof reviewer>;

const DAY_SECONDS = 86_400;

/** The workflow's keys of the config file. */
export const workflowSettings = {
  /** Folders that a sub-task may use although they are wider than its parent's. */
  approvedWorkspaces: z.optional(z.array(text)),
  workflow: z.optional(
    z.strictObject({
      reviewers: z.optional(z.array(reviewer)),
      /** Asked only when the reviewers disagree. */
      tieBreaker: z.optional(reviewer),
      reviewTimeoutSeconds: z.optional(z.number().check(z.positive(), z.lte(DAY_SECONDS))),
      /** The endings, files and folders that count as documentation, in place of the defaults. */
      docs: z.optional(z.array(text)),
      remote: z.optional(z.string().check(z.regex(/^\w[\w./-]*$/))),
      forge: z.optional(z.enum(["gh", "glab"])),
    }),
  ),
};
