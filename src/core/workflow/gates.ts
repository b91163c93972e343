import { SpineError } from "../errors.ts";
import type { Task } from "../task.ts";

export function isHighRisk({ riskTier }: Pick<Task, "riskTier">): boolean {
  return /^(high|critical)$/i.test(riskTier ?? "");
}

/** Why evidence alone cannot complete this task. Commands and imports both ask. */
export function completionRefusal(task: Task): SpineError | undefined {
  if (isHighRisk(task) && task.gateStatus !== "passed") {
    return new SpineError(
      "gate-not-passed",
      `${task.id} is high-risk and its gate has not passed.`,
      "Have it reviewed first.",
    );
  }
  return undefined;
}
