import { ERASED_EVENT, REDACTED_EVENT } from "../../core/audit.ts";
import { lastSharedEvent } from "../../core/store/anchors.ts";
import { chainHead } from "../../core/store/append.ts";
import type { Store } from "../../core/store/store.ts";
import { TASKS } from "../../core/store/tables.ts";
import type { Task } from "../../core/task.ts";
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

type Row = Pick<Task, "id" | "title" | "status" | "tier">;

/** A removal is in both stores, so its events make no difference. */
function writtenAfter(store: Store, eventId: number): Row[] {
  const tail = `WHERE erased_at IS NULL AND id IN (
    SELECT task_id FROM task_events WHERE event_id > ? AND event_type NOT IN (?, ?)) ORDER BY seq`;
  const fields = ["id", "title", "status", "tier"];
  return [...store.select<Row>(TASKS, tail, [eventId, ERASED_EVENT, REDACTED_EVENT], fields)];
}

const statusIn = (store: Store, id: string): Task["status"] | undefined =>
  store.prepare("SELECT status FROM tasks WHERE id = ?").pluck().get(id) as Task["status"] | undefined;

function changeTo({ id, title, status }: Row, present: Store, staged: Store, isLost: boolean): Affected {
  const [now, then] = [statusIn(present, id), statusIn(staged, id)];
  if (!now || !then) return { id, title, status, change: now ? "not in the snapshot" : "comes back" };
  const change = now !== then ? `back to ${then}` : isLost ? "loses later changes" : "regains changes";
  return { id, title, status: now, change };
}

/** What putting `staged` in the place of `present` would change. `stagedEvents` is how many events its file holds. */
export function differences(present: Store, staged: Store, stagedEvents: number): Differences {
  return present.read(() => {
    const shared = lastSharedEvent(present, staged);
    const lost = writtenAfter(present, shared);
    const lostIds = new Set(lost.map(({ id }) => id));
    const rows = lost.concat(writtenAfter(staged, shared).filter(({ id }) => !lostIds.has(id)));
    const durable = rows.filter(({ tier }) => tier === "durable");
    return {
      eventsLost: chainHead(present).eventId - shared,
      eventsRegained: stagedEvents - shared,
      tasks: durable.map((row) => changeTo(row, present, staged, lostIds.has(row.id))),
      steps: rows.length - durable.length,
    };
  });
}
