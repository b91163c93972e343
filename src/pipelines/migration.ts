import { groupBy } from "../core/collections.ts";
import { SpineError } from "../core/errors.ts";
import type { Finding } from "../core/finding.ts";
import { isError, type Problem, SURFACES, type Surface } from "../core/item.ts";
import { appendRun } from "../core/store/runs.ts";
import { plural } from "../core/text.ts";
import { DRIFT_KINDS, findingsOf } from "./drift/drift.ts";
import { type Survey, surveyOf } from "./drift/survey.ts";
import { readForImport } from "./import/import.ts";
import { activeSurfaces, RETIRED_MARK } from "./import/read-sources.ts";
import { summaryOf } from "./import/report.ts";
import type { Workspace } from "./workspace/workspace.ts";

export interface SurfaceStatus {
  surface: Surface;
  state: "absent" | "found" | "imported" | "verified" | "retired";
  files: number;
  items: number;
  skipped: number;
  /** Items that are new or have changed since the last import. */
  unimported: number;
  drift: number;
  errors: number;
}

export interface MigrationStatus {
  surfaces: SurfaceStatus[];
  problems: Problem[];
}

/** Where each surface stands. `findings` are the survey's. */
export function surfaceStatuses({ readings, plan }: Survey, findings: Finding[]): SurfaceStatus[] {
  const entries = groupBy(plan.entries, ({ item }) => item.surface);
  const drift = findings.filter(({ level }) => level === "drift");
  return SURFACES.map((surface) => {
    const reading = readings.find((candidate) => candidate.surface === surface);
    const own = entries.get(surface) ?? [];
    const { create, attach, update, skip } = summaryOf(own);
    const counts = {
      files: reading?.files.length ?? 0,
      items: own.length,
      skipped: skip,
      unimported: create + attach + update,
      drift: drift.filter(({ locations }) => locations.some((location) => location.surface === surface)).length,
      errors: reading?.problems.filter(isError).length ?? 0,
    };
    const isSettled = counts.unimported + counts.drift + counts.errors === 0;
    const present = isSettled ? "verified" : own.some(({ known }) => known) ? "imported" : "found";
    return {
      surface,
      state: !reading ? "retired" : counts.files + counts.items + counts.errors === 0 ? "absent" : present,
      ...counts,
    };
  });
}

export async function migrationStatus(workspace: Workspace): Promise<MigrationStatus> {
  const readings = await readForImport(workspace);
  return workspace.read((store) => {
    const survey = surveyOf(workspace, store, readings);
    return { surfaces: surfaceStatuses(survey, findingsOf(survey, DRIFT_KINDS)), problems: survey.plan.problems };
  });
}

function assertRetirable({ surface, state, errors, unimported, drift }: SurfaceStatus): void {
  const refuse = (cause: string, hint: string): SpineError =>
    new SpineError("not-verified", `${surface} cannot be retired: ${cause}.`, hint);
  if (state === "retired") throw refuse("it already is", `Run \`spine retire ${surface} --undo\` to read it again.`);
  if (state === "absent") throw refuse("it was not found in this workspace", "Run `spine status` to see the surfaces.");
  if (errors > 0)
    throw refuse(
      `${plural(errors, "file")} could not be read`,
      "Run `spine import --dry-run` to see which, and repair them.",
    );
  if (unimported > 0)
    throw refuse(`${plural(unimported, "item is", "items are")} not imported`, "Run `spine import` first.");
  if (drift > 0)
    throw refuse(
      `${plural(drift, "drift finding remains", "drift findings remain")}`,
      "Run `spine drift`, then `spine sync --apply` or `spine triage`.",
    );
}

export interface Retirement {
  run: string;
  surface: Surface;
  retired: boolean;
}

/** Stops reading a surface, or with `undo` starts again. Nothing is deleted either way. */
export async function retireSurface(workspace: Workspace, surface: Surface, undo = false): Promise<Retirement> {
  if (!undo)
    (await migrationStatus(workspace)).surfaces.filter((status) => status.surface === surface).forEach(assertRetirable);
  else if (activeSurfaces(workspace).includes(surface)) {
    throw new SpineError("not-retired", `${surface} is not retired.`, "Run `spine status` to see the surfaces.");
  }
  const marks = [{ kind: RETIRED_MARK, key: surface }];
  const draft = undo
    ? { type: "surface_resumed", change: { drop: { marks } } }
    : { type: "surface_retired", change: { put: { marks } } };
  const run = workspace.write(({ store, author }) =>
    appendRun(store, author, undo ? "resume" : "retire", { surface }, [{ ...draft, to: surface }]),
  );
  return { run, surface, retired: !undo };
}
