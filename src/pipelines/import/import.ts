import { SpineError } from "../../core/errors.ts";
import { isFound, type Surface } from "../../core/item.ts";
import { ERASED_MARK } from "../../core/merge/erased.ts";
import { type ImportPlan, type PlanOptions, planImport } from "../../core/merge/plan.ts";
import { moveLines, raiseImportedCount, viewOf } from "../../core/store/import-state.ts";
import { marksOfKind } from "../../core/store/marks.ts";
import { cacheReading } from "../../core/store/reading-cache.ts";
import { appendRun } from "../../core/store/runs.ts";
import type { Store } from "../../core/store/store.ts";
import { plural } from "../../core/text.ts";
import { evidenceFileIsGone, harvestEvidence } from "../workspace/evidence.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { activeSurfaces, readSources, type SourceReading } from "./read-sources.ts";
import { type ImportReport, importReport, summaryOf } from "./report.ts";

export interface ImportOptions extends Pick<PlanOptions, "isAdopted" | "settled"> {
  /** All that are not retired, if left out. */
  surfaces?: readonly Surface[] | undefined;
}

export function readForImport(workspace: Workspace, { surfaces }: ImportOptions = {}): Promise<SourceReading[]> {
  const active = activeSurfaces(workspace);
  const retired = surfaces?.find((surface) => !active.includes(surface));
  if (retired)
    throw new SpineError(
      "retired",
      `${retired} is retired, so it is no longer read.`,
      `Run \`spine retire ${retired} --undo\` to read it again.`,
    );
  return readSources(
    workspace,
    active.filter((surface) => surfaces?.includes(surface) ?? true),
  );
}

/** What importing `readings` would do. Call it inside a transaction of `store`. */
export function planFor(
  workspace: Workspace,
  store: Store,
  readings: SourceReading[],
  options: ImportOptions = {},
): ImportPlan {
  workspace.progress(
    `Matching ${plural(
      readings.reduce((count, { items }) => count + items.length, 0),
      "item",
    )}`,
  );
  return planImport(readings, viewOf(store), {
    moment: workspace.author(),
    prove: (items) => harvestEvidence(workspace, items),
    evidenceIsGone: (task) => evidenceFileIsGone(workspace, task),
    isAdopted: options.isAdopted,
    settled: options.settled,
  });
}

/** How a run is recorded, where it is more than an import. */
export interface RunHeading {
  id: string;
  kind: string;
  receipt: object;
}

/** Writes a plan as one run. Call it inside the write transaction that made the plan. */
export function applyPlan(
  workspace: Workspace,
  store: Store,
  readings: SourceReading[],
  plan: ImportPlan,
  heading?: RunHeading,
): string {
  workspace.progress(`Writing ${plural(plan.drafts.length, "event")}`);
  const receipt = {
    ...summaryOf(plan.entries),
    surfaces: readings.filter(({ files }) => files.length > 0).map(({ surface }) => surface),
  };
  const run = appendRun(
    store,
    { ...workspace.author(), runId: heading?.id },
    heading?.kind ?? "import",
    heading?.receipt ?? receipt,
    plan.drafts,
  );
  raiseImportedCount(store, plan.importedCount);
  moveLines(store, plan.moves);
  // A reading holds all of a source's text, which would bring erased words back into the store.
  if (marksOfKind(store, ERASED_MARK).length === 0)
    for (const { toCache } of readings) if (toCache) cacheReading(store, toCache());
  return run;
}

function previewOf(workspace: Workspace, readings: SourceReading[], options: ImportOptions): ImportReport {
  return workspace.read((store) =>
    importReport(null, readings, planFor(workspace, store, readings, options), workspace.now()),
  );
}

export async function previewImport(workspace: Workspace, options: ImportOptions = {}): Promise<ImportReport> {
  return previewOf(workspace, await readForImport(workspace, options), options);
}

export async function runImport(workspace: Workspace, options: ImportOptions = {}): Promise<ImportReport> {
  const readings = await readForImport(workspace, options);
  // A store would turn a folder where this was typed by mistake into the workspace of all below it.
  if (!workspace.hasStore && !readings.some(isFound)) return previewOf(workspace, readings, options);
  return workspace.write(({ store }) => {
    const plan = planFor(workspace, store, readings, options);
    return importReport(applyPlan(workspace, store, readings, plan), readings, plan, workspace.now());
  });
}
