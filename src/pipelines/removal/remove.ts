import { SpineError } from "../../core/errors.ts";
import { isError, type Reading, SURFACES } from "../../core/item.ts";
import { applyErasure, purgeFreeSpace } from "../../core/store/erase.ts";
import { distinctMarks, erasureMarks, markedTasks } from "../../core/store/erasure-queries.ts";
import type { Mark } from "../../core/task.ts";
import { assertConfirms } from "../bulk-gate.ts";
import { readSources } from "../import/read-sources.ts";
import { requireStore, withShelf } from "../snapshot/snapshot.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { logAdminEvent } from "./credentials.ts";
import { eraseFromSnapshots, sweepFiles } from "./files.ts";
import { readLedger, writeLedger } from "./ledger.ts";
import { planRemoval, type Quotes, type RemovalPlan, recordOf } from "./plan.ts";
import { sourcesHolding } from "./sources.ts";

const READER_WAIT_MS = 30_000;

export interface Cleanup {
  /** False while another process's reading keeps the old pages in the WAL. */
  finished: boolean;
  deleted: string[];
  /** Sources, and files in `.spine` that belong to another store, which still hold the text. */
  stillHeld: string[];
  /** Sources that could not be searched. */
  unread: string[];
}

export interface RemovalResult extends Pick<RemovalPlan, "tasks" | "quoting" | "sharing">, Cleanup {
  applied: boolean;
  confirm: string | null;
}

export interface RemovalOptions {
  confirm?: string | undefined;
  quotes?: Quotes | undefined;
  /** Resolves once the person has proved to be the administrator. */
  authorise(): Promise<void>;
  readerWaitMs?: number | undefined;
}

function knownMarks(workspace: Workspace): Mark[] {
  return distinctMarks([...readLedger(workspace).marks, ...erasureMarks(workspace.reader())]);
}

function sourceReport(workspace: Workspace, readings: Reading[], marks: Mark[]): Pick<Cleanup, "stillHeld" | "unread"> {
  const errors = readings.flatMap(({ problems }) => problems).filter(isError);
  return {
    stillHeld: sourcesHolding(workspace.root, readings, marks),
    unread: [...new Set(errors.map(({ file }) => file))],
  };
}

/** Every step can be repeated, and the ledger is written first, so that a crash anywhere is resumed from the start. */
async function carryOut(
  workspace: Workspace,
  readings: Reading[],
  marks: Mark[],
  waitMs = READER_WAIT_MS,
): Promise<Cleanup> {
  writeLedger(workspace, { marks, unfinished: true });
  const store = workspace.writer();
  const ids = markedTasks(store, marks);
  const { titles, phrases } = store.read(() => recordOf(store, ids).wording);
  const sought = { marks, ids, words: [...titles, ...phrases] };
  const first = sweepFiles(workspace, sought);
  workspace.progress("Erasing");
  applyErasure(store, workspace.author(), marks);
  const damaged = await eraseFromSnapshots(workspace, marks);
  workspace.progress("Clearing free space, once other readers have finished");
  const finished = purgeFreeSpace(store, waitMs);
  // Another command may have written a report from what it read before the erasure.
  const second = sweepFiles(workspace, sought);
  if (finished) writeLedger(workspace, { marks, unfinished: false });
  logAdminEvent(workspace, finished ? "removal-finished" : "removal-unfinished");
  const { stillHeld, unread } = sourceReport(workspace, readings, marks);
  const deleted = [...first.deleted, ...damaged, ...second.deleted];
  return { finished, deleted, stillHeld: [...stillHeld, ...second.kept], unread };
}

/** Previews, or with the preview's token carries out, the legal removal of tasks. Nothing can take it back. */
export async function removeTasks(
  workspace: Workspace,
  ids: string[],
  options: RemovalOptions,
): Promise<RemovalResult> {
  requireStore(workspace);
  const { confirm, quotes = "distinctive" } = options;
  const readings = await readSources(workspace, SURFACES);
  const plan = (): RemovalPlan =>
    workspace.read((store) =>
      planRemoval(store, { root: workspace.root, ids, quotes, readings, marks: knownMarks(workspace) }),
    );
  const { marks, token, ...preview } = plan();
  if (confirm === undefined)
    return {
      applied: false,
      confirm: token,
      ...preview,
      finished: false,
      deleted: [],
      ...sourceReport(workspace, readings, marks),
    };
  assertConfirms(confirm, token);
  await options.authorise();
  return withShelf(workspace, async () => {
    const now = plan();
    assertConfirms(confirm, now.token);
    logAdminEvent(
      workspace,
      "removal-begun",
      now.tasks.map(({ id }) => id),
    );
    return {
      applied: true,
      confirm: null,
      ...preview,
      ...(await carryOut(workspace, readings, now.marks, options.readerWaitMs)),
    };
  });
}

/** Finishes a removal that was cut short. After one that finished, it looks for the words again. */
export async function resumeRemoval(
  workspace: Workspace,
  options: Pick<RemovalOptions, "authorise" | "readerWaitMs">,
): Promise<Cleanup> {
  requireStore(workspace);
  if (knownMarks(workspace).length === 0)
    throw new SpineError("no-removal", "Nothing was ever removed from this store.", "Run `spine-admin remove <id>`.");
  await options.authorise();
  const readings = await readSources(workspace, SURFACES);
  return withShelf(workspace, () => carryOut(workspace, readings, knownMarks(workspace), options.readerWaitMs));
}
