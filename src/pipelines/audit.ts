import type { Damage } from "../core/audit.ts";
import { SpineError } from "../core/errors.ts";
import { contradicting } from "../core/store/anchors.ts";
import { chainHead } from "../core/store/append.ts";
import { logFault, rebuildStore, storeDamage } from "../core/store/audit.ts";
import { pageDamage } from "../core/store/copy.ts";
import { damageOf } from "../core/store/failures.ts";
import type { Store } from "../core/store/store.ts";
import { readLedger } from "./removal/ledger.ts";
import { listSnapshots, type Snapshot } from "./snapshot/shelf.ts";
import { requireStore, takeSnapshot } from "./snapshot/snapshot.ts";
import type { Workspace } from "./workspace/workspace.ts";

const MAX_LISTED = 100;

export interface AuditReport {
  ok: boolean;
  events: number;
  /** How many snapshots the log was checked against. */
  snapshots: number;
  /** The worst first, and at most 100 of `damageCount`. */
  damage: Damage[];
  damageCount: number;
  fix: string | null;
  unfinishedRemoval: boolean;
}

function anchorDamage(store: Store, snapshots: Snapshot[]): Damage | undefined {
  const [witness] = contradicting(store, snapshots);
  if (!witness) return undefined;
  const [{ eventId }, head] = [witness.anchor, chainHead(store).eventId];
  const message =
    head < eventId
      ? `The log was cut: it ends at event ${head}, but snapshot ${witness.number} saw it reach ${eventId}.`
      : `The log was rewritten: event ${eventId} is not the one that snapshot ${witness.number} saw.`;
  return { kind: "anchor", event: Math.min(eventId, head + 1), snapshot: witness.file, message };
}

const needsRestore = ({ kind }: Damage): boolean => kind !== "row" && kind !== "schema";

function fixFor(damage: Damage): string {
  if (damage.snapshot)
    return `Run \`spine restore ${damage.snapshot}\`. If you began a new store on purpose, move the old snapshots away.`;
  return needsRestore(damage)
    ? "Run `spine restore` to go back to the newest sound snapshot."
    : "The log is sound. Run `spine rebuild` to mend the rest from it.";
}

/** All damage, the worst first. Call it inside a read. */
function* damageIn(workspace: Workspace, store: Store, snapshots: Snapshot[]): Generator<Damage> {
  workspace.progress("Checking the log");
  const found = storeDamage(store);
  const first = found.next().value as Damage | undefined;
  if (first?.kind === "log") yield first;
  const lost = first?.table === "task_events" ? undefined : anchorDamage(store, snapshots);
  if (lost) yield lost;
  if (first && first.kind !== "log") yield first;
  yield* found;
}

/** The first harm to the log, which only a restore from an older snapshot mends, with what to do about it. */
export function logAlarm(workspace: Workspace): string | null {
  const snapshots = listSnapshots(workspace);
  const damage = workspace.read((store) => logFault(store) ?? anchorDamage(store, snapshots));
  return damage ? `${damage.message} ${fixFor(damage)}` : null;
}

/** Checks the file, the chain, the snapshots' anchors, the guards and every projection. It changes nothing. */
export function audit(workspace: Workspace): AuditReport {
  // Listed first: a snapshot that is taken meanwhile would be ahead of what the audit reads.
  const snapshots = listSnapshots(workspace);
  const damage: Damage[] = [];
  let [events, damageCount] = [0, 0];
  const add = (found: Damage): void => {
    if (++damageCount <= MAX_LISTED) damage.push(found);
  };
  const path = workspace.shown(workspace.storePath);
  try {
    if (!workspace.hasStore && snapshots.length > 0)
      add({ kind: "file", message: `${path} is gone, though it has snapshots.` });
    else {
      workspace.read((store) => {
        const pages = pageDamage(store.db);
        if (pages) return add({ kind: "file", message: `${path} is damaged: ${pages}.` });
        for (const found of damageIn(workspace, store, snapshots)) add(found);
        if (damage[0]?.table !== "task_events") events = chainHead(store).eventId;
      });
    }
  } catch (error) {
    const cause = damageOf(error, snapshots.length > 0);
    if (cause === undefined) throw error;
    add({ kind: "file", message: `${path} is damaged: ${cause}.` });
  }
  const fix = damage[0] ? fixFor(damage[0]) : null;
  const unfinishedRemoval = readLedger(workspace).unfinished;
  return { ok: damageCount === 0, events, snapshots: snapshots.length, damage, damageCount, fix, unfinishedRemoval };
}

export interface RebuildResult {
  changed: boolean;
  events: number;
  /** How many tasks and sessions had their rows written afresh. */
  rebuilt: number;
  snapshot: string | null;
}

/** Mends the projections and the guards from the log. */
export async function rebuild(workspace: Workspace): Promise<RebuildResult> {
  requireStore(workspace);
  const snapshots = listSnapshots(workspace);
  const worst: Damage | undefined = workspace.read((store) => damageIn(workspace, store, snapshots).next().value);
  if (worst && needsRestore(worst))
    throw new SpineError("broken-chain", `${worst.message} Nothing is rebuilt from a damaged log.`, fixFor(worst));
  const snapshot = worst ? (await takeSnapshot(workspace, "before-rebuild")).file : null;
  workspace.progress("Rebuilding");
  const store = workspace.writer();
  const rebuilt = worst ? rebuildStore(store) : 0;
  return { changed: worst !== undefined, events: chainHead(store).eventId, rebuilt, snapshot };
}
