import { ACTIONS } from "../../core/merge/entry.ts";
import { localMinute } from "../../core/time.ts";
import { watchSources } from "../../pipelines/watch.ts";
import type { Workspace } from "../../pipelines/workspace/workspace.ts";
import { problemLines } from "../operations/shared.ts";
import { warn } from "./output.ts";

const SHORTEST_INTERVAL_MS = 50;

/** Watches until it is interrupted, telling stderr of each import and of each new problem. */
export async function watchUntilInterrupted(workspace: Workspace, seconds: number): Promise<{ runs: string[] }> {
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
  const runs: string[] = [];
  let told: string[] = [];
  warn([`Watching ${workspace.root}. Stop with Ctrl-C.`]);
  await watchSources(workspace, {
    intervalMs: Math.max(SHORTEST_INTERVAL_MS, seconds * 1000),
    signal: stop.signal,
    onImport(report) {
      workspace.progress("");
      const problems = problemLines(report);
      warn(problems.filter((line) => !told.includes(line)));
      told = problems;
      if (report.run === null) return;
      runs.push(report.run);
      const counts = ACTIONS.filter((action) => report.summary[action] > 0).map(
        (action) => `${action} ${report.summary[action]}`,
      );
      warn([`${localMinute(workspace.now())}  ${report.run}  ${counts.join(", ")}`]);
    },
  });
  return { runs };
}
