import { readdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { applyPlan, planFor, readForImport } from "./import/import.ts";
import { type ImportReport, importReport } from "./import/report.ts";
import type { Workspace } from "./workspace/workspace.ts";

export interface WatchOptions {
  intervalMs: number;
  signal: AbortSignal;
  /** Called after every look at the sources. The report's `run` is null if nothing had changed. */
  onImport(report: ImportReport): void;
}

/** Changes with any write to a path. The change time is included, since no editor can set it back. */
function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // Reading a database creates and removes its side files, which changes the times of its folder.
    if (stats?.isDirectory()) return readdirSync(path).join("/");
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
  } catch {
    return "unreadable";
  }
}

/**
 * Imports now, and again whenever a path that the adapters looked at changes, until `signal` aborts.
 * It polls, which also sees files that do not exist yet, network drives and a database's WAL.
 */
export async function watchSources(
  workspace: Workspace,
  { intervalMs, signal, onImport }: WatchOptions,
): Promise<void> {
  let paths: string[] = [];
  while (!signal.aborted) {
    // Taken before reading, so that a write during the import is seen afterwards.
    const stamps = new Map(paths.map((path) => [path, stampOf(path)]));
    const readings = await readForImport(workspace);
    const report = workspace.write(({ store }) => {
      const plan = planFor(workspace, store, readings);
      return importReport(
        plan.drafts.length + plan.moves.length > 0 ? applyPlan(workspace, store, readings, plan) : null,
        readings,
        plan,
        workspace.now(),
      );
    });
    onImport(report);
    const visited = readings.flatMap((reading) => [
      ...reading.visited,
      ...reading.files.filter((file) => !/\.(md|json)$/i.test(file)).map((file) => `${file}-wal`),
    ]);
    paths = [...new Set(visited.map((path) => resolve(workspace.root, path)))];
    do await setTimeout(intervalMs, undefined, { signal }).catch(() => {});
    while (!signal.aborted && paths.every((path) => stamps.get(path) === stampOf(path)));
  }
}
