import { SpineError } from "../../core/errors.ts";
import type { Entry } from "../../core/merge/entry.ts";
import { newRunId } from "../../core/store/runs.ts";
import type { Survey } from "../drift/survey.ts";
import { applyPlan, planFor } from "../import/import.ts";
import { type Receipt, receiptOf } from "../tasks/receipt.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { catchUp, type RunReceipt, withSurvey } from "./catch-up.ts";
import { entryAt } from "./place.ts";

function skippedAt({ workspace, plan }: Survey, typed: string): Entry {
  const skipped = plan.entries.filter(({ skip }) => skip);
  const entry = entryAt(workspace, skipped, typed) ?? entryAt(workspace, plan.entries, typed);
  if (!entry) {
    const hint = "Run `spine import --dry-run --verbose` to see the skipped items and their places.";
    throw new SpineError("not-found", `No item starts at ${typed}.`, hint);
  }
  if (entry.task)
    throw new SpineError("not-skipped", `${typed} is a task already.`, `Run \`spine get ${entry.task}\`.`);
  if (entry.skip === "erased" || entry.skip === "no-such-task")
    throw new SpineError("not-adoptable", `${typed} cannot be adopted: ${entry.reason}.`, "Use `spine create`.");
  return entry;
}

/** Makes a task of an item that import skips. Once bound, it is read like any other. */
export function adoptItem(workspace: Workspace, input: { source: string }): Promise<Receipt & RunReceipt> {
  return withSurvey(
    workspace,
    (survey) => skippedAt(survey, input.source),
    ({ item }, survey, { store }) => {
      const imported = catchUp(survey);
      const isAdopted = ({ surface, key }: Entry["item"]): boolean => surface === item.surface && key === item.key;
      const plan = planFor(workspace, store, survey.readings, { isAdopted });
      const id = plan.entries.find((entry) => isAdopted(entry.item))?.task as string;
      const heading = { id: newRunId(store), kind: "adopt", receipt: { task: id } };
      const run = applyPlan(workspace, store, survey.readings, plan, heading);
      return { ...receiptOf(store, id), run, imported };
    },
  );
}
