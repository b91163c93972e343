import { idsMeant } from "../../core/ids.ts";
import type { Store } from "../../core/store/store.ts";
import { type Survey, surveyOf } from "../drift/survey.ts";
import { applyPlan, readForImport } from "../import/import.ts";
import type { Transaction, Workspace } from "../workspace/workspace.ts";

/** What every correction answers with. */
export interface RunReceipt {
  run: string;
  /** The import that had to come first, if there was one. */
  imported: string | null;
}

/** Imports what is new, as a run of its own, so that undoing a correction leaves the import in place. */
export function catchUp({ workspace, store, readings, plan }: Survey): string | null {
  return plan.drafts.length > 0 ? applyPlan(workspace, store, readings, plan) : null;
}

/**
 * Finds what a person means in the workspace as it would be after an import, then changes it, in one transaction.
 * If `find` refuses, no store is created.
 */
export async function withSurvey<Found, Result>(
  workspace: Workspace,
  find: (survey: Survey) => Found,
  change: (found: Found, survey: Survey, transaction: Transaction) => Result,
): Promise<Result> {
  const readings = await readForImport(workspace);
  const surveyIn = (store: Store): Survey => surveyOf(workspace, store, readings);
  if (!workspace.hasStore) workspace.read((store) => find(surveyIn(store)));
  return workspace.write((transaction) => {
    const survey = surveyIn(transaction.store);
    return change(find(survey), survey, transaction);
  });
}

/** The id of the task that a person means, whether or not it is imported yet. */
export function taskIdIn(survey: Survey, typed: string): string {
  return [typed, ...idsMeant("T", typed)].find(survey.isPending) ?? survey.store.task(typed).id;
}
