import type { Found, ReadContext } from "../adapter.ts";
import { instantOf } from "../instants.ts";
import { isObject, readJson, textIn } from "../json-file.ts";
import { historyEntry, outcomeOf, type RunRecord } from "./runs.ts";

/** The one run that `cron/status/<slug>.json` remembers. */
export function readStatusFile(
  { files, historyCursor }: ReadContext,
  file: string,
  key: string,
  problems: Found["problems"],
): RunRecord | undefined {
  const status = readJson(files, file, problems);
  // A job may write a file of its own here, which has no `result`.
  if (!isObject(status) || !status.result || !status.last_run) return undefined;
  const at = instantOf(textIn(status.last_run));
  if (!at) {
    const message = "last_run is not an ISO 8601 time, so this run was left out. Correct it or remove the file.";
    problems.push({ severity: "warning", file, line: null, message });
    return undefined;
  }
  const run = {
    result: textIn(status.result),
    exitCode: textIn(status.exit_code) || null,
    seconds: textIn(status.duration),
  };
  const outcome = outcomeOf(run);
  // The database records the same run with the same time. Whichever is read second must not add it again.
  const isNew = outcome !== "running" && at > (historyCursor(key) ?? "");
  return { recentRuns: [{ at, outcome }], history: isNew ? [historyEntry(run, at, `${at}~`)] : [] };
}
