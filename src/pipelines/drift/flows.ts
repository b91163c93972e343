import type { DriftReport, Finding, ItemOutcome } from "../../core/finding.ts";
import { isOpen, type Status } from "../../core/task.ts";
import type { Survey } from "./survey.ts";

function outcomeOf(status: Status): ItemOutcome {
  return isOpen(status) ? "open" : status === "done" ? "proven" : status === "reported_done" ? "unproven" : "dropped";
}

/** Counts each surface's items by what has become of them. */
export function flowsOf({ plan }: Survey, findings: Finding[]): DriftReport["flows"] {
  const drifting = new Map<string, Set<string>>();
  for (const { level, task, locations } of findings) {
    if (level !== "drift") continue;
    const files = drifting.get(task) ?? new Set();
    for (const { file } of locations) files.add(file);
    drifting.set(task, files);
  }
  const flows: DriftReport["flows"] = {};
  for (const { item, task, status } of plan.entries) {
    const outcome = !task || !status ? "skipped" : drifting.get(task)?.has(item.file) ? "drift" : outcomeOf(status);
    const counts = flows[item.surface] ?? {};
    counts[outcome] = (counts[outcome] ?? 0) + 1;
    flows[item.surface] = counts;
  }
  return flows;
}
