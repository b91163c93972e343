import { groupBy } from "../../core/collections.ts";
import type { Found, SurfaceSettings } from "../adapter.ts";
import type { Outline } from "../markdown/outline.ts";
import type { SourceFiles } from "../source-files.ts";
import { childOf, configuredFolder, type PlanningFolder } from "./find.ts";
import { addIssues } from "./issues.ts";
import { versionIn } from "./milestone-lines.ts";
import { noteSections, ROADMAP_SECTIONS, STATE_SECTIONS } from "./note-sections.ts";
import type { Known } from "./notes.ts";
import { compareNumbers } from "./numbers.ts";
import { addPhases, type Phases } from "./phases.ts";
import { addPosition } from "./position.ts";
import { addQuickTasks, quickRows } from "./quick.ts";
import { type Roadmap, readRoadmap } from "./roadmap.ts";
import { PlanningSource } from "./source.ts";
import { planningWords } from "./statements.ts";
import { addTodos } from "./todos.ts";

interface Document {
  file: string;
  /** Undefined if the file cannot be read. */
  outline: Outline | undefined;
}

export async function readPlanning(
  files: SourceFiles,
  folders: PlanningFolder[],
  settings: SurfaceSettings,
): Promise<Found> {
  const found: Found = { files: [], items: [], problems: [] };
  for (const file of settings.paths?.filter((path) => !configuredFolder(files, path)) ?? []) {
    const message = "This configured planning folder does not exist. Correct its path in .spine/config.json.";
    found.problems.push({ severity: "error", file, line: null, message });
  }
  const words = planningWords(settings.statusWords);
  for (const folder of folders) await readFolder(new PlanningSource(files, folder, words, found));
  return found;
}

async function readFolder(source: PlanningSource): Promise<void> {
  const [roadmap, state] = ["roadmap.md", "state.md"].map((name): Document | undefined => {
    const file = source.child(name)?.path;
    return file === undefined ? undefined : { file, outline: source.outline(file) };
  });
  // Without its roadmap, every folder and snapshot would look like a phase that the roadmap has dropped.
  const isReadable = !roadmap || roadmap.outline;
  const live = roadmap?.outline ? [readRoadmap(roadmap.file, roadmap.outline, source.words)] : [];
  const phases: Phases = isReadable ? addPhases(source, [...live, ...snapshots(source)]) : new Map();
  for (const one of live) warnOfUnknownStatuses(source, one);
  const known = { phases, todos: addTodos(source, phases), issues: addIssues(source) };
  addQuickTasks(source, state?.outline ? quickRows(source, state.file, state.outline) : []);
  if (state?.outline) addPosition(source, state.file, state.outline, phases);
  await addLooseNotes(source, state, STATE_SECTIONS, known);
  await addLooseNotes(source, roadmap, ROADMAP_SECTIONS, known);
}

/** Once for each word, and only where nothing else settles the phase. */
function warnOfUnknownStatuses(source: PlanningSource, { file, phases }: Roadmap): void {
  const rows = phases.flatMap(({ unknown, claim }) => (unknown && claim === "open" ? unknown : []));
  for (const [word, [first]] of groupBy(rows, ({ unknownStatus }) => unknownStatus)) {
    const message = `The status "${word}" is not known, so its phase counts as open. If it means more, add it to surfaces.planning.statusWords in .spine/config.json.`;
    source.warn(file, first?.line ?? 1, message);
  }
}

/** The archived roadmaps, from new to old. */
function snapshots(source: PlanningSource): Roadmap[] {
  const folder = source.child("milestones");
  return (folder?.isFolder ? source.files.list(folder.path) : [])
    .flatMap(({ name, path, isFolder }) => {
      const isSnapshot = /roadmap\.md$|^v[\d.]+(?:-[a-z][a-z\d-]*)?\.md$/.test(name.replace("ROADMAP", "roadmap"));
      const file = isFolder ? childOf(source.files, path, "roadmap.md")?.path : isSnapshot ? path : undefined;
      const outline = file && !/audit|requirements/i.test(name) && source.outline(file);
      const version = versionIn(name) ?? name.replace(/-?roadmap\.md$/i, "-");
      return file && outline ? [readRoadmap(file, outline, source.words, version)] : [];
    })
    .sort((a, b) => compareNumbers(b.archivedAt ?? "", a.archivedAt ?? ""));
}

/** remark is loaded only if a section has entries. */
async function addLooseNotes(
  source: PlanningSource,
  document: Document | undefined,
  wanted: typeof STATE_SECTIONS,
  known: Known,
): Promise<void> {
  if (!document?.outline) return;
  const sections = noteSections(document.outline, wanted);
  if (sections.length > 0)
    (await import("./notes.ts")).addNotes(source, document.file, document.outline, sections, known);
}
