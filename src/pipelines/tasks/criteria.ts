import { checkedCriteria, define } from "../../core/rules.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Definition {
  id: string;
  definitionOfDone: string[];
}

/** Shows a task's definition of done or, given criteria, sets it. */
export function definitionOfDone(
  workspace: Workspace,
  input: { id: string; criteria?: string[] | undefined; add?: boolean | undefined },
): Definition {
  if (!input.criteria?.length) {
    const { id, definitionOfDone = [] } = workspace.readTask(input.id);
    return { id, definitionOfDone };
  }
  const given = input.criteria;
  return workspace.writeTask(input.id, (task, { author, record }) => {
    const criteria = checkedCriteria(input.add ? [...(task.definitionOfDone ?? []), ...given] : given);
    record(define(task, criteria, author));
    return { id: task.id, definitionOfDone: criteria };
  });
}
