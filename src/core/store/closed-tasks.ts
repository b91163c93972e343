import { CLOSED_STATUSES, OPEN_STATUSES, type Task } from "../task.ts";
import type { Store } from "./store.ts";
import { TASKS } from "./tables.ts";
import { matching, type Query, rootsOf, type SearchFilter } from "./task-search.ts";

/** Closed tasks, unless the filter names statuses. They are dated by their close. */
function inHistory(filter: SearchFilter): Query {
  const statuses = filter.statuses?.length ? filter.statuses : CLOSED_STATUSES;
  const [sql, parameters] = matching({ ...filter, statuses }, "completed_at");
  return [`${sql} AND erased_at IS NULL`, parameters];
}

export interface ClosedPage {
  tasks: Task[];
  total: number;
  orMore?: true;
}

interface Rows {
  limit: number;
  offset?: number;
  /** How far past the offset to count. */
  countsUpTo?: number;
}

function pageOf(store: Store, [sql, parameters]: Query, order: string, page: Rows): ClosedPage {
  const { limit, offset = 0, countsUpTo = Infinity } = page;
  const ids = store
    .prepare(`SELECT seq ${sql} ORDER BY ${order} LIMIT ? OFFSET ?`)
    .pluck()
    .all(parameters, limit, offset) as number[];
  const tasks = ids.flatMap((seq) => [...store.select<Task>(TASKS, "WHERE seq = ?", [seq])]);
  if (offset === 0 && ids.length < limit) return { tasks, total: ids.length };
  const upTo = offset + countsUpTo;
  const count = store.prepare(`SELECT count(*) FROM (SELECT 1 ${sql} LIMIT ?)`).pluck();
  const total = count.get(parameters, upTo === Infinity ? -1 : upTo) as number;
  return total < upTo ? { tasks, total } : { tasks, total, orMore: true };
}

/** Matching tasks whose parent does not match, the latest first. */
export function closedRoots(store: Store, filter: SearchFilter, page: Rows): ClosedPage {
  const [sql, parameters] = rootsOf(inHistory(filter));
  // Every closed task has a date, and saying so lets SQLite use the index of them.
  return pageOf(store, [`${sql} AND dated IS NOT NULL`, parameters], "dated DESC, seq DESC", page);
}

/** A task's matching children, in their order. With no filter, its open ones too: they follow finished work up. */
export function closedChildren(store: Store, parent: string, filter: SearchFilter, page: Rows): ClosedPage {
  const isFiltered = filter.statuses?.length || filter.text || filter.from || filter.to;
  const [sql, parameters] = inHistory(
    isFiltered ? filter : { ...filter, statuses: [...OPEN_STATUSES, ...CLOSED_STATUSES] },
  );
  return pageOf(store, [`${sql} AND parent = ?`, [...parameters, parent]], "ordinal, seq", page);
}
