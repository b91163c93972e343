import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileTime } from "../snapshot/shelf.ts";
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

/** Adds one run's reports to `.spine/reports`, and deletes those of the oldest runs. */
export function writeReports(workspace: Workspace, drift: string, diff: string): ReportFiles {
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
