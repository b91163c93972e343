// What the dashboard can tell from the store alone, without reading a source.
import { basename } from "node:path";
import { chainHead } from "../../core/store/append.ts";
import { latestRuns, type Run } from "../../core/store/runs.ts";
import { countByStatus, namesInUse } from "../../core/store/task-tree.ts";
import { STATUSES, type Status } from "../../core/task.ts";
import { listSnapshots, type Snapshot } from "../snapshot/shelf.ts";
import type { Workspace } from "../workspace/workspace.ts";

const SWEEPS = 60;
const RECENT_RUNS = 6;
const SUGGESTIONS = 300;

export interface Revision {
  /** The workspace's folder name. */
  name: string;
  hasStore: boolean;
  /** Changes with every write to the store. */
  revision: string;
}

export function revisionOf(workspace: Workspace): Revision {
  const revision = workspace.read((store) => `${chainHead(store).hash} ${latestRuns(store, 1)[0]?.id ?? ""}`);
  return { name: basename(workspace.root), hasStore: workspace.hasStore, revision };
}

export interface Overview {
  statuses: Record<Status, number>;
  /** Oldest first. */
  sweeps: { at: string; drift: number; advice: number }[];
  snapshot: Snapshot | null;
  runs: Omit<Run, "receipt">[];
}

export function overviewOf(workspace: Workspace): Overview {
  return workspace.read((store) => ({
    statuses: countByStatus(store, STATUSES),
    sweeps: latestRuns(store, SWEEPS, "reconcile")
      .flatMap(({ at, receipt: { drift, advice = 0 } }) =>
        typeof drift === "number" ? { at, drift, advice: Number(advice) } : [],
      )
      .reverse(),
    snapshot: listSnapshots(workspace)[0] ?? null,
    runs: latestRuns(store, RECENT_RUNS).map(({ receipt, ...run }) => run),
  }));
}

export function filterSuggestions(workspace: Workspace): ReturnType<typeof namesInUse> {
  return workspace.read((store) => namesInUse(store, SUGGESTIONS));
}
