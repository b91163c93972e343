import type { Task } from "../task.ts";

export type Gate = "criteria" | "review" | "verification";

export interface Step {
  name: string;
  /** What is to be done in it, addressed to whoever does it. */
  purpose: string;
  edits: "none" | "docs" | "any";
  commits: boolean;
  /** What must hold before it is left. */
  gates: readonly Gate[];
}

export const STEPS = [
  {
    name: "investigation",
    purpose: "Read, plan and settle the success criteria. Change no file.",
    edits: "none",
    commits: false,
    gates: ["criteria"],
  },
  {
    name: "implementation",
    purpose: "Make the change and test it. Do not commit.",
    edits: "any",
    commits: false,
    gates: ["criteria"],
  },
  {
    name: "code-review",
    purpose: "Have the change reviewed: first against the criteria, then for quality. Change no file.",
    edits: "none",
    commits: false,
    gates: ["review", "verification"],
  },
  {
    name: "documentation",
    purpose: "Bring the docs up to date. Change no code.",
    edits: "docs",
    commits: false,
    gates: ["review"],
  },
  {
    name: "completion",
    purpose: "Hand the reviewed work over. Change no file.",
    edits: "none",
    commits: true,
    gates: [],
  },
] as const satisfies readonly Step[];

export type StepName = (typeof STEPS)[number]["name"];

export function stepIndex(name: string | undefined): number {
  return STEPS.findIndex((step) => step.name === name);
}

export function stepOf(task: Pick<Task, "step">): Step | undefined {
  return STEPS[stepIndex(task.step)];
}

export function reviewCommand({ id }: Pick<Task, "id">, hasReviewers: boolean): string {
  return hasReviewers
    ? `spine flow review ${id}`
    : `spine flow verdict ${id} "<findings>" "SPEC_REVIEW: <PASSED|FAILED>" "QUALITY_REVIEW: <PASSED|FAILED>"`;
}

/** The command that ends the task's present step, or the task itself. */
export function closingCommand({ id, step, flow }: Pick<Task, "id" | "step" | "flow">): string {
  const advance = (summary: string): string => `spine flow advance ${id} --summary "<${summary}>"`;
  switch (step) {
    case "investigation":
      return advance("the plan");
    case "implementation":
    case "documentation":
      return advance("what changed");
    case "code-review":
      return advance("the literal result of the checks");
    default:
      return step && flow?.branch
        ? `spine flow finish ${id} <merge|pr|keep>`
        : `spine done ${id} --evidence "<a file, commit, URL or passing check result>"`;
  }
}
