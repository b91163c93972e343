import type { Finding } from "../../core/finding.ts";
import { checkEvidence } from "./evidence-check.ts";
import { itemsOf, locateItems, proofText, raise, standingTasks } from "./raise.ts";
import type { Survey } from "./survey.ts";

export function* missingEvidence(survey: Survey): Generator<Finding> {
  const done = [...standingTasks(survey)].filter(({ status }) => status === "done");
  const checks = checkEvidence(survey.workspace, survey.store, done);
  for (const task of done) {
    if (checks.get(task.id)?.found !== "missing") continue;
    yield raise(survey, "missing-evidence", task, {
      locations: locateItems(itemsOf(survey, task.id)),
      message: `It was proved by ${proofText(task)}, which is gone.`,
    });
  }
}
