// All that the dashboard needs from the sources, from one reading of them.
import type { DriftReport } from "../../core/finding.ts";
import type { JobFacts } from "../../core/item.ts";
import { jobFinding } from "../../core/job-health.ts";
import { isOpen } from "../../core/task.ts";
import { driftReport } from "../drift/drift.ts";
import { type Survey, surveyOf } from "../drift/survey.ts";
import { readForImport } from "../import/import.ts";
import { type SurfaceStatus, surfaceStatuses } from "../migration.ts";
import { kindSections } from "../reports/drift-digest.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface JobHealth extends Pick<JobFacts, "recentRuns"> {
  task: string;
  title: string;
  state: "healthy" | "paused" | "no runs" | "failing" | "missed" | "invalid";
  why: string | undefined;
}

export interface Inspection {
  surfaces: SurfaceStatus[];
  /** With the first findings of each kind. */
  drift: DriftReport;
  /** Those in trouble first. */
  jobs: JobHealth[];
}

const TROUBLE = { "job-failing": "failing", "job-missed": "missed", "job-invalid": "invalid" } as const;

function jobHealth({ plan, workspace, state }: Survey): JobHealth[] {
  const jobs = plan.entries.flatMap(({ item: { job }, task }): JobHealth[] => {
    const row = job && task ? state(task).row : undefined;
    if (!job || !row || row.erasedAt || !isOpen(row.status)) return [];
    const found = jobFinding(job, workspace.now(), row.createdAt);
    const calm = !job.active ? "paused" : job.recentRuns.length > 0 ? "healthy" : "no runs";
    const { recentRuns } = job;
    return [{ task: row.id, title: row.title, state: found ? TROUBLE[found.kind] : calm, why: found?.why, recentRuns }];
  });
  return jobs.sort((a, b) => Number(!a.why) - Number(!b.why));
}

/** Gives at most `limit` findings of each kind. */
export async function inspect(workspace: Workspace, limit?: number): Promise<Inspection> {
  const readings = await readForImport(workspace);
  return workspace.read((store) => {
    const survey = surveyOf(workspace, store, readings);
    const report = driftReport(survey);
    const findings = kindSections(report, limit, limit).flatMap(({ shown }) => shown);
    return {
      surfaces: surfaceStatuses(survey, report.findings),
      drift: { ...report, findings },
      jobs: jobHealth(survey),
    };
  });
}
