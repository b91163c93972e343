import type { DriftReport, FindingKind } from "../core/finding.ts";
import type { ImportReport } from "../pipelines/import/report.ts";
import { driftJunit, importJunit } from "../pipelines/reports/junit.ts";
import { driftMarkdown, importMarkdown } from "../pipelines/reports/markdown.ts";
import type { ReportFormat } from "./operation.ts";

const pages = () => import("./web/report.tsx");

export async function importDocument(report: ImportReport, format: ReportFormat): Promise<string> {
  if (format === "html") return (await pages()).importPage(report);
  return format === "junit" ? importJunit(report) : importMarkdown(report);
}

export async function driftDocument(report: DriftReport, format: ReportFormat, kinds?: FindingKind[]): Promise<string> {
  if (format === "html") return (await pages()).driftPage(report);
  return format === "junit" ? driftJunit(report, kinds?.length ? kinds : undefined) : driftMarkdown(report);
}
