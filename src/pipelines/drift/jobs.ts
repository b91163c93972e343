import type { Finding } from "../../core/finding.ts";
import { jobFinding } from "../../core/job-health.ts";
import { isOpen } from "../../core/task.ts";
import { locateItems, raise } from "./raise.ts";
import type { Survey } from "./survey.ts";

export function* jobFindings(survey: Survey): Generator<Finding> {
  for (const { item, task: id } of survey.plan.entries) {
    const task = item.job && id ? survey.tasks().get(id) : undefined;
    if (!item.job || !task || task.erasedAt || !isOpen(task.status)) continue;
    const found = jobFinding(item.job, survey.workspace.now(), task.createdAt);
    if (!found) continue;
    yield raise(survey, found.kind, task, {
      locations: locateItems([item]),
      message: found.why,
      byHand: `Repair the job, or pause it with active: "false" in ${item.file}.`,
    });
  }
}
