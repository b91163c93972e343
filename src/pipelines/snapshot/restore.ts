import { resolve } from "node:path";
import { contradicting, LEFT_BEHIND_MARK } from "../../core/store/anchors.ts";
import { append, chainHead } from "../../core/store/append.ts";
import { applyErasure, purgeFreeSpace } from "../../core/store/erase.ts";
import { erasureMarks } from "../../core/store/erasure-queries.ts";
import { importedCount, raiseImportedCount } from "../../core/store/import-state.ts";
import { latestEvents } from "../../core/store/log-queries.ts";
import type { Store } from "../../core/store/store.ts";
import { assertConfirms, tokenOf } from "../bulk-gate.ts";
import { readLedger } from "../removal/ledger.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { sourcesFor, stageFirstSound } from "./choose.ts";
import { type Differences, differences, UNKNOWN_DIFFERENCES } from "./differences.ts";
import { overwrite, type Present, presentOf } from "./present.ts";
import { listSnapshots, snapshotAtOnce } from "./shelf.ts";
import { withShelf } from "./snapshot.ts";
import { readingCopy } from "./stage.ts";

/** How many ids a store that cannot be read is taken to have issued since its last snapshot, at most. */
const UNKNOWN_IDS = 2_000_000;

export interface RestoreResult extends Differences {
  applied: boolean;
  confirm: string | null;
  /** The snapshot that is restored, and when its last event was written. */
  from: string;
  lastEventAt: string | null;
  /** Newer snapshots that could not be used. */
  passedOver: string[];
  present: Present["state"];
  /** Where the present store was saved first. */
  snapshot: string | null;
}

/** Gives `staged` what no restore may take back: removals, and the ids that have been issued. */
async function carryForward(workspace: Workspace, present: Present, staged: Store): Promise<void> {
  let [marks, imported] = [readLedger(workspace).marks, 0];
  const learnFrom = (store: Store): void => {
    imported = Math.max(imported, importedCount(store));
    marks = marks.concat(erasureMarks(store));
  };
  // A copy that cannot be read has nothing to teach.
  for (const { file } of listSnapshots(workspace))
    await readingCopy(resolve(workspace.root, file), learnFrom).catch(() => {});
  if (present.state === "sound") learnFrom(present.store);
  else imported += UNKNOWN_IDS;
  if (applyErasure(staged, workspace.author(), marks)) purgeFreeSpace(staged, 0);
  staged.write(() => raiseImportedCount(staged, imported));
}

/** Accounts for the snapshots whose history is left behind, so that an audit does not take them for a cut log. */
function recordRestore(workspace: Workspace, present: Present, staged: Store, toEvent: number): void {
  staged.write(() => {
    // An import may have run since `carryForward`.
    if (present.state === "sound") raiseImportedCount(staged, importedCount(present.store));
    const leftBehind = new Set(contradicting(staged, listSnapshots(workspace)).map(({ anchor }) => anchor.hash));
    const put = { marks: [...leftBehind].map((key) => ({ kind: LEFT_BEHIND_MARK, key })) };
    append(staged, workspace.author(), [{ type: "restored", note: `to event ${toEvent}`, change: { put } }]);
  });
}

/** Previews, or with the preview's token makes, a return to the named snapshot or else the newest sound one. */
export async function restore(workspace: Workspace, named?: string, confirm?: string): Promise<RestoreResult> {
  const sources = sourcesFor(workspace, named);
  const files = sources.map(({ path }) => workspace.shown(path));
  const present = presentOf(workspace);
  return withShelf(workspace, async () => {
    const [staged, index] = await stageFirstSound(workspace, sources);
    try {
      const head = chainHead(staged);
      const [lastEvent] = latestEvents(staged);
      const facts = {
        from: files[index] as string,
        lastEventAt: lastEvent?.ts ?? null,
        passedOver: files.slice(0, index),
        present: present.state,
      };
      // Before the preview too, which shows titles from the snapshot.
      await carryForward(workspace, present, staged);
      const compare = (): Differences =>
        present.state === "sound" ? differences(present.store, staged, head.eventId) : UNKNOWN_DIFFERENCES;
      const tokenFor = ({ tasks }: Differences): string => tokenOf("restore", [head, present.state, tasks]);
      let changes = compare();
      if (confirm === undefined)
        return { applied: false, confirm: tokenFor(changes), ...facts, ...changes, snapshot: null };
      assertConfirms(confirm, tokenFor(changes));
      workspace.progress("Restoring");
      let saved: string | undefined;
      // Other writers wait from here on, so each write is either in the saved present or after the restore.
      const damaged = await overwrite(workspace, present, staged, () => {
        changes = compare();
        assertConfirms(confirm, tokenFor(changes));
        if (present.state === "sound") saved = snapshotAtOnce(workspace, present.store.db, "before-restore").file;
        recordRestore(workspace, present, staged, head.eventId);
      });
      return { applied: true, confirm: null, ...facts, ...changes, snapshot: saved ?? damaged };
    } finally {
      staged.close();
    }
  });
}
