import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { DriftReport } from "../../core/finding.ts";
import { ERASED_MARK } from "../../core/merge/erased.ts";
import { marksOfKind } from "../../core/store/marks.ts";
import { erasedPhrases } from "../removal/redact.ts";
import { driftMarkdown } from "../reports/markdown.ts";
import { fileTime } from "../snapshot/shelf.ts";
import { lineForLineDiff } from "../sync/diff.ts";
import type { FileEdit } from "../sync/plan.ts";
import { replaceFile } from "../workspace/replace-file.ts";
import type { Workspace } from "../workspace/workspace.ts";

export const KEPT_REPORTS = 30;

// Numbered, so that their order does not hang on the clock.
const NAME = /^(\d+)_[\dT-]{19}Z_(?:drift\.md|sync\.diff)$/;

export interface ReportFiles {
  drift: string;
  /** Null where there is no file to edit. */
  sync: string | null;
}

/** Sources and commit messages may still hold legally removed words, which must not come back into `.spine`. */
function reportTexts(workspace: Workspace, drift: DriftReport, edits: FileEdit[]): [drift: string, diff: string] {
  const diff = (context?: number): string =>
    edits.map(({ file, before, after }) => lineForLineDiff(file, before, after, context)).join("");
  if (marksOfKind(workspace.reader(), ERASED_MARK).length === 0) return [driftMarkdown(drift), diff()];
  const phrases = erasedPhrases(workspace);
  // A neighbouring line may be a removed task whose title is too short to be known as a phrase.
  return [phrases.redactLines(driftMarkdown(phrases.redact(drift))), phrases.redactLines(diff(0))];
}

/** Adds one run's reports to `.spine/reports`, and deletes those of the oldest runs. */
export function writeReports(workspace: Workspace, report: DriftReport, edits: FileEdit[]): ReportFiles {
  const [drift, diff] = reportTexts(workspace, report, edits);
  const folder = workspace.dataFolder("reports");
  const earlier = readdirSync(folder).flatMap((name) => {
    const number = NAME.exec(name)?.[1];
    return number ? { name, number: Number(number) } : [];
  });
  const next = earlier.reduce((highest, { number }) => Math.max(highest, number), 0) + 1;
  const stem = join(folder, `${String(next).padStart(4, "0")}_${fileTime(workspace)}`);
  const save = (ending: string, text: string): string => {
    replaceFile(`${stem}_${ending}`, text);
    return workspace.shown(`${stem}_${ending}`);
  };
  const files = { drift: save("drift.md", drift), sync: diff === "" ? null : save("sync.diff", diff) };
  for (const { name, number } of earlier) if (number <= next - KEPT_REPORTS) rmSync(join(folder, name));
  return files;
}
