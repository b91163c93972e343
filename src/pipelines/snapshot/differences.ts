import { lastSharedEvent, tasksWrittenAfter, type WrittenTask } from "../../core/store/anchors.ts";
import { chainHead } from "../../core/store/append.ts";
import type { Store } from "../../core/store/store.ts";
import { taskFields } from "../../core/store/task-rows.ts";
import type { Affected } from "../bulk-gate.ts";

export interface Differences {
  /** Events of the present log that the snapshot lacks, and the other way round. Null if the present cannot be read. */
  eventsLost: number | null;
  eventsRegained: number | null;
  /** The durable tasks that change. A confirmation stands for exactly these. */
  tasks: Affected[];
  /** How many ephemeral tasks change. Agents write them all the time, so no confirmation could keep up with them. */
  steps: number;
}

export const UNKNOWN_DIFFERENCES: Differences = { eventsLost: null, eventsRegained: null, tasks: [], steps: 0 };

function changeTo({ id, title, status }: WrittenTask, present: Store, staged: Store, isLost: boolean): Affected {
  const [now, then] = [present, staged].map((store) => taskFields(store, id, ["status"])?.status);
  if (!now || !then) return { id, title, status, change: now ? "not in the snapshot" : "comes back" };
  const change = now !== then ? `back to ${then}` : isLost ? "loses later changes" : "regains changes";
  return { id, title, status: now, change };
}

/** What putting `staged` in the place of `present` would change. `stagedEvents` is how many events its file holds. */
export function differences(present: Store, staged: Store, stagedEvents: number): Differences {
  return present.read(() => {
    const shared = lastSharedEvent(present, staged);
    const lost = tasksWrittenAfter(present, shared);
    const lostIds = new Set(lost.map(({ id }) => id));
    const rows = lost.concat(tasksWrittenAfter(staged, shared).filter(({ id }) => !lostIds.has(id)));
    const durable = rows.filter(({ tier }) => tier === "durable");
    return {
      eventsLost: chainHead(present).eventId - shared,
      eventsRegained: stagedEvents - shared,
      tasks: durable.map((row) => changeTo(row, present, staged, lostIds.has(row.id))),
      steps: rows.length - durable.length,
    };
  });
}
