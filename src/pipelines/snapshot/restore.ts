import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { codeOf, SpineError } from "../../core/errors.ts";
import { contradicting, LEFT_BEHIND_MARK, lastSharedEvent, logHolds } from "../../core/store/anchors.ts";
import { append, chainHead } from "../../core/store/append.ts";
import { rebuildStore, storeDamage } from "../../core/store/audit.ts";
import { applyErasure, erasureMarks, purgeFreeSpace } from "../../core/store/erase.ts";
import { importedCount, raiseImportedCount } from "../../core/store/import-state.ts";
import type { Store } from "../../core/store/store.ts";
import { TASKS } from "../../core/store/tables.ts";
import type { Mark } from "../../core/task.ts";
import { type Affected, assertConfirms, tokenOf } from "../bulk-gate.ts";
import { isExport } from "../export/file-start.ts";
import { stageExport } from "../export/stage.ts";
import { readLedger } from "../removal/ledger.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { overwrite, type Present, presentOf, setAside, versionOf } from "./present.ts";
import { listSnapshots, type Snapshot } from "./shelf.ts";
import { withShelf } from "./snapshot.ts";
import { badSnapshot, readingCopy, stage } from "./stage.ts";

/** How many ids a store that cannot be read is taken to have issued since its last snapshot, at most. */
const UNKNOWN_IDS = 2_000_000;

export interface RestoreResult {
  applied: boolean;
  confirm: string | null;
  /** The snapshot that is restored, and when its last event was written. */
  from: string;
  lastEventAt: string | null;
  /** Newer snapshots that could not be used. */
  passedOver: string[];
  present: Present["state"];
  /** Events of the present log that the snapshot lacks, and the other way round. Null if the present cannot be read. */
  eventsLost: number | null;
  eventsRegained: number | null;
  tasks: Affected[];
  /** Where the present store was saved first. */
  snapshot: string | null;
}

interface Source {
  path: string;
  known: Snapshot | undefined;
}

function sourcesFor(workspace: Workspace, named: string | undefined): Source[] {
  const shelved = listSnapshots(workspace).map((known) => ({ path: resolve(workspace.root, known.file), known }));
  const paths = named === undefined ? [] : [resolve(workspace.cwd, named), resolve(workspace.root, named)];
  const isNamed = ({ path, known }: (typeof shelved)[number]): boolean =>
    named === undefined || known.number === Number(named) || basename(path) === named || paths.includes(path);
  const elsewhere = paths.find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  if (shelved.some(isNamed)) return shelved.filter(isNamed);
  if (elsewhere) return [{ path: elsewhere, known: undefined }];
  const message = named === undefined ? "This store has no snapshots." : `There is no snapshot ${named}.`;
  throw new SpineError("not-found", message, "Give a number from `spine snapshots`, or the path of a snapshot file.");
}

/** A working copy of a snapshot whose log is sound, with its projections mended if they need it. */
async function stageSound(workspace: Workspace, { path, known }: Source): Promise<Store> {
  if (!known && isExport(path)) return stageExport(workspace, path);
  const staged = await stage(workspace, path);
  try {
    const worst = staged.read(() => storeDamage(staged).next().value);
    if (worst?.kind === "log")
      throw badSnapshot(
        workspace.shown(path),
        worst.message.replace(/^./, (first: string) => first.toLowerCase()).slice(0, -1),
      );
    if (known && !logHolds(staged, known.anchor))
      throw badSnapshot(known.file, "its log was changed after it was taken");
    if (worst) rebuildStore(staged);
    return staged;
  } catch (error) {
    staged.close();
    throw error;
  }
}

async function stageFirstSound(workspace: Workspace, sources: Source[]): Promise<[staged: Store, index: number]> {
  let refusal: unknown;
  for (const [index, source] of sources.entries()) {
    workspace.progress(`Checking ${basename(source.path)}`);
    try {
      return [await stageSound(workspace, source), index];
    } catch (error) {
      if (codeOf(error) !== "bad-snapshot") throw error;
      refusal ??= error;
    }
  }
  throw refusal;
}

function differences(present: Present, staged: Store): Pick<RestoreResult, "eventsLost" | "eventsRegained" | "tasks"> {
  if (present.state !== "sound") return { eventsLost: null, eventsRegained: null, tasks: [] };
  const shared = lastSharedEvent(present.store, staged);
  const touched = "WHERE id IN (SELECT task_id FROM task_events WHERE event_id > ?) AND erased_at IS NULL ORDER BY seq";
  const statusOf = (id: string): unknown => staged.prepare("SELECT status FROM tasks WHERE id = ?").pluck().get(id);
  const tasks = Array.from(
    present.store.select<Affected>(TASKS, touched, [shared], ["id", "title", "status"]),
    (task) => {
      const status = statusOf(task.id);
      const change = !status
        ? "not in the snapshot"
        : status === task.status
          ? "loses later changes"
          : `back to ${status}`;
      return { ...task, change };
    },
  );
  return { eventsLost: present.head.eventId - shared, eventsRegained: chainHead(staged).eventId - shared, tasks };
}

/** What no restore may take back: removals, and the ids that have been issued. */
async function lastingFacts(workspace: Workspace, present: Present): Promise<{ marks: Mark[]; imported: number }> {
  const facts = { marks: readLedger(workspace).marks, imported: 0 };
  const learnFrom = (store: Store): void => {
    facts.imported = Math.max(facts.imported, importedCount(store));
    facts.marks = facts.marks.concat(erasureMarks(store));
  };
  // A copy that cannot be read has nothing to teach.
  for (const { file } of listSnapshots(workspace))
    await readingCopy(resolve(workspace.root, file), learnFrom).catch(() => {});
  if (present.state === "sound") learnFrom(present.store);
  else facts.imported += UNKNOWN_IDS;
  return facts;
}

async function carryForward(workspace: Workspace, present: Present, staged: Store): Promise<void> {
  const { marks, imported } = await lastingFacts(workspace, present);
  const author = workspace.author();
  const restoredTo = chainHead(staged).eventId;
  applyErasure(staged, author, marks);
  if (chainHead(staged).eventId > restoredTo) purgeFreeSpace(staged, 0);
  staged.write(() => {
    raiseImportedCount(staged, imported);
    const leftBehind = new Set(contradicting(staged, listSnapshots(workspace)).map(({ anchor }) => anchor.hash));
    const put = { marks: [...leftBehind].map((key) => ({ kind: LEFT_BEHIND_MARK, key })) };
    append(staged, author, [{ type: "restored", note: `to event ${restoredTo}`, change: { put } }]);
  });
}

/** Previews, or with the preview's token makes, a return to the named snapshot or else the newest sound one. */
export async function restore(workspace: Workspace, named?: string, confirm?: string): Promise<RestoreResult> {
  const sources = sourcesFor(workspace, named);
  const found = presentOf(workspace);
  return withShelf(workspace, async () => {
    const [staged, index] = await stageFirstSound(workspace, sources);
    try {
      const present = found.state === "sound" ? { ...found, head: chainHead(found.store) } : found;
      const version = present.state === "sound" ? present.head.hash : versionOf(present);
      const token = tokenOf("restore", [chainHead(staged), present.state === "sound" ? present.head : present.state]);
      const files = sources.map(({ path }) => workspace.shown(path));
      const [lastEvent] = staged.events("ORDER BY event_id DESC LIMIT 1");
      const facts = {
        from: files[index] as string,
        lastEventAt: lastEvent?.ts ?? null,
        passedOver: files.slice(0, index),
        present: present.state,
        ...differences(present, staged),
      };
      if (confirm === undefined) return { applied: false, confirm: token, ...facts, snapshot: null };
      assertConfirms(confirm, token);
      const snapshot = await setAside(workspace, present);
      workspace.progress("Restoring");
      await carryForward(workspace, present, staged);
      await overwrite(workspace, present, version, staged);
      return { applied: true, confirm: null, ...facts, snapshot };
    } finally {
      staged.close();
    }
  });
}
