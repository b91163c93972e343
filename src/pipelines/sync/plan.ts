import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { planCompletions, type RowChange } from "../../adapters/command-centre/write.ts";
import { digestOfBytes } from "../../adapters/source-files.ts";
import { editStatuses, type Splice } from "../../adapters/status-edit.ts";
import { groupBy } from "../../core/collections.ts";
import { messageOf } from "../../core/errors.ts";
import type { Problem, Reading, SourceItem, Surface } from "../../core/item.ts";
import { rowIdOf } from "../../core/item.ts";
import { staleStatements } from "../../core/staleness.ts";
import { contradictions } from "../drift/contradictions.ts";
import { dismissalTest, hasDismissals } from "../drift/dismissals.ts";
import { type Survey, surveyOf } from "../drift/survey.ts";
import { readForImport } from "../import/import.ts";
import { readSurface, type SourceReading } from "../import/read-sources.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { changedSinceRead } from "./source-file.ts";
import { type NotWritten, notWritten, type Wanted, wantedEdits } from "./wanted.ts";

export interface FileEdit {
  surface: Surface;
  file: string;
  before: Buffer;
  after: Buffer;
  reversal: Splice[];
  wanted: Wanted[];
}

export interface BoardEdit {
  file: string;
  changes: RowChange[];
  wanted: Wanted[];
}

/** All that a sync would write. A preview prints it, and --apply writes it. */
export interface SyncPlan {
  readings: SourceReading[];
  files: FileEdit[];
  boards: BoardEdit[];
  left: NotWritten[];
  problems: Problem[];
}

export async function planSync(workspace: Workspace): Promise<SyncPlan> {
  const readings = await readForImport(workspace);
  return planEdits(
    workspace,
    readings,
    workspace.read((store) => editsToMake(surveyOf(workspace, store, readings))),
  );
}

export type EditsToMake = Pick<SyncPlan, "left" | "problems"> & { wanted: Wanted[] };

/** What a survey wants written, except where a person has dismissed the finding and so chosen to leave the source. */
export function editsToMake(survey: Survey): EditsToMake {
  const { wanted, left } = wantedEdits(survey);
  const mayBeDismissed = wanted.length > 0 && hasDismissals(survey.store);
  const stale = mayBeDismissed ? [...contradictions(survey)].filter(({ kind }) => kind.startsWith("stale-")) : [];
  const dismissed = new Set(stale.filter(dismissalTest(survey.store)).map(({ task }) => task));
  return {
    wanted: wanted.filter(({ task }) => !dismissed.has(task.id)),
    left: left.filter(({ task }) => !dismissed.has(task)),
    problems: survey.plan.problems,
  };
}

/** Turns what a survey of `readings` wants written into edits of their files and rows. */
export async function planEdits(
  workspace: Workspace,
  readings: SourceReading[],
  { wanted, left, problems }: EditsToMake,
): Promise<SyncPlan> {
  const plan: SyncPlan = { readings, files: [], boards: [], left, problems };
  for (const reading of readings) {
    const byFile = groupBy(
      wanted.filter(({ item }) => item.surface === reading.surface),
      ({ item }) => item.file,
    );
    const digests = new Map(byFile.size > 0 ? reading.observations?.map(([, path, digest]) => [path, digest]) : []);
    const files: FileEdit[] = [];
    for (const [file, group] of byFile) {
      try {
        if (reading.surface === "command-centre") planBoard(workspace, file, group, plan);
        else files.push(editOf(reading.surface, file, bytesAsRead(workspace, file, digests.get(file)), group));
      } catch (error) {
        leaveAll(plan, group, messageOf(error));
      }
    }
    plan.files = plan.files.concat(await parsedBack(workspace, reading, files, plan));
  }
  return plan;
}

export function leaveAll({ left }: Pick<SyncPlan, "left">, wanted: Wanted[], why: string, failed = true): void {
  for (const one of wanted) left.push(notWritten(one, why, failed));
}

/** The rows of `wanted` that the board did not refuse. The others are left, with its reason. */
export function withoutRefused(
  plan: SyncPlan,
  wanted: Wanted[],
  refused: { id: string; why: string }[],
  failed: boolean,
): Wanted[] {
  const reasons = new Map(refused.map(({ id, why }) => [id, why]));
  for (const one of wanted) {
    const why = reasons.get(rowIdOf(one.item));
    if (why) leaveAll(plan, [one], why, failed);
  }
  return wanted.filter((one) => !reasons.has(rowIdOf(one.item)));
}

function planBoard(workspace: Workspace, file: string, wanted: Wanted[], plan: SyncPlan): void {
  const { changes, refused } = planCompletions(
    resolve(workspace.root, file),
    wanted.map(({ item }) => rowIdOf(item)),
    workspace.now().toISOString(),
  );
  const accepted = withoutRefused(plan, wanted, refused, false);
  if (changes.length > 0) plan.boards.push({ file, changes, wanted: accepted });
}

function bytesAsRead(workspace: Workspace, file: string, digest: string | undefined): Buffer {
  const bytes = readFileSync(resolve(workspace.root, file));
  if (digestOfBytes(bytes) !== digest) throw changedSinceRead();
  return bytes;
}

function editOf(surface: Surface, file: string, before: Buffer, wanted: Wanted[]): FileEdit {
  return {
    surface,
    file,
    before,
    wanted,
    ...editStatuses(
      before,
      wanted.flatMap(({ edits }) => edits),
      surface,
    ),
  };
}

/** The edits that the surface's own reader reads back as meant. Each round drops those that it does not. */
async function parsedBack(
  workspace: Workspace,
  reading: Reading,
  proposed: FileEdit[],
  plan: SyncPlan,
): Promise<FileEdit[]> {
  let files = proposed;
  while (files.length > 0) {
    const reread = await readSurface(
      workspace,
      reading.surface,
      new Map(files.map(({ file, after }) => [file, after])),
    );
    const misread = misreadEdits(reading.items, reread.items, files);
    if (misread.size === 0) break;
    leaveAll(plan, [...misread], "the edit would not read back as meant; change it by hand");
    files = files
      .map(({ surface, file, before, wanted }) =>
        editOf(
          surface,
          file,
          before,
          wanted.filter((one) => !misread.has(one)),
        ),
      )
      .filter(({ wanted }) => wanted.length > 0);
  }
  return files;
}

function misreadEdits(before: SourceItem[], after: SourceItem[], files: FileEdit[]): Set<Wanted> {
  const now = new Map(after.map((item) => [item.key, item]));
  const misread = new Set<Wanted>();
  const byFile = groupBy(before, ({ file }) => file);
  for (const { file, wanted } of files) {
    const wrong = wanted.filter(({ item, task }) => {
      const edited = now.get(item.key);
      return !edited || edited.title !== item.title || staleStatements(task, edited).length > 0;
    });
    const losesOthers = wrong.length === 0 && byFile.get(file)?.some(({ key, skip }) => !skip && !now.has(key));
    for (const one of losesOthers ? wanted : wrong) misread.add(one);
  }
  return misread;
}
