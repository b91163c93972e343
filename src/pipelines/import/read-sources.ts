import PQueue from "p-queue";
import { ADAPTERS } from "../../adapters/index.ts";
import { type Observation, SourceFiles } from "../../adapters/source-files.ts";
import { messageOf } from "../../core/errors.ts";
import { type Problem, type Reading, SURFACES, type Surface } from "../../core/item.ts";
import { historyCursors } from "../../core/store/import-state.ts";
import { marksOfKind } from "../../core/store/marks.ts";
import { type CachedReading, cachedReading } from "../../core/store/reading-cache.ts";
import { BUILD } from "../../core/version.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The store's mark for a surface that is no longer read. */
export const RETIRED_MARK = "retired";

const DEFAULT_BOARD = ".command-centre/data.db";

export interface SourceReading extends Reading {
  /** What the disk held when it was read. */
  observations?: Observation[];
  /** The paths at which a change could alter it. */
  visited: ReadonlySet<string>;
  /** Present when the reading is new and may be kept for next time. */
  toCache?: () => CachedReading;
}

export function activeSurfaces(workspace: Workspace): Surface[] {
  const retired = new Set(marksOfKind(workspace.reader(), RETIRED_MARK).map(({ key }) => key));
  return SURFACES.filter((surface) => !retired.has(surface));
}

/** Reads surfaces side by side. One that fails becomes an error in its own reading. */
export async function readSources(workspace: Workspace, surfaces: readonly Surface[]): Promise<SourceReading[]> {
  const early = surfaces.filter((surface) => surface !== "native-tasks");
  const readings = await new PQueue({ concurrency: 4 }).addAll(
    early.map((surface) => () => readSurface(workspace, surface)),
  );
  // Hooks record native tasks as they change, and a reading from before a slow surface would put them back.
  const place = surfaces.indexOf("native-tasks");
  return place < 0 ? readings : readings.toSpliced(place, 0, await readSurface(workspace, "native-tasks"));
}

/** `overlay` stands in for files on disk, by root-relative path. */
export async function readSurface(
  workspace: Workspace,
  surface: Surface,
  overlay?: ReadonlyMap<string, Uint8Array>,
): Promise<SourceReading> {
  const adapter = ADAPTERS[surface];
  const { root, claudeHome, config } = workspace;
  const store = workspace.reader();
  const files = new SourceFiles(root, overlay);
  const settings = config.surfaces?.[surface] ?? {};
  const conditions = JSON.stringify([BUILD, root, claudeHome, settings]);

  const cached = adapter.cacheable && cachedReading(store, surface);
  if (cached) {
    const [cachedConditions, observations] = JSON.parse(cached.inputs) as [string, Observation[]];
    const probe = new SourceFiles(root, overlay);
    if (cachedConditions === conditions && probe.stillSees(observations) && probe.problems.length === 0)
      return { ...JSON.parse(cached.reading), observations, visited: probe.visited };
  }

  let cursors: Map<string, string> | undefined;
  const historyCursor = (key: string): string | undefined => {
    cursors ??= historyCursors(store, surface);
    return cursors.get(key);
  };
  try {
    const { read } = await adapter.load();
    workspace.progress(`Reading ${surface}`);
    const boardPaths = config.surfaces?.["command-centre"]?.paths ?? [DEFAULT_BOARD];
    const found = await read({ files, settings, claudeHome, boardPaths, historyCursor });
    const problems = [...files.problems, ...found.problems].map(
      ({ severity, ...where }): Problem => ({ severity, surface, ...where }),
    );
    const reading: Reading = {
      ...found,
      surface,
      problems: [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()],
    };
    const traced = { ...reading, observations: files.observations, visited: files.visited };
    if (!adapter.cacheable || files.problems.length > 0) return traced;
    const toCache = (): CachedReading => ({
      surface,
      inputs: JSON.stringify([conditions, files.observations]),
      reading: JSON.stringify(reading),
    });
    return { ...traced, toCache };
  } catch (error) {
    const lastFile = files.observations.findLast(([kind]) => kind === "text")?.[1];
    const message = `Reading stopped${lastFile ? ` at ${lastFile}` : ""}: ${messageOf(error)}. Nothing was taken from this surface.`;
    return {
      surface,
      files: [],
      items: [],
      problems: [{ severity: "error", surface, file: ".", line: null, message }],
      visited: files.visited,
    };
  }
}
