import type { Status, Task } from "../task.ts";
import type { Store } from "./store.ts";
import { TASKS } from "./tables.ts";
import { LISTED_FIELDS, OPEN } from "./task-queries.ts";
import { FOLDER, matching, rootsOf, type SearchFilter } from "./task-search.ts";

export interface TreeFilter extends SearchFilter {
  quietBefore: string;
}

const CARD_FIELDS = [...LISTED_FIELDS, "client", "createdAt", "completedAt", "step"] as const;
export type CardTask = Pick<Task, (typeof CARD_FIELDS)[number]>;

export interface TreePage {
  tasks: CardTask[];
  total: number;
}

/** A closed task is dated by its close, and an open one by its creation. */
const DATED = "coalesce(completed_at, created_at)";

function cardsOf(store: Store, seqs: number[]): CardTask[] {
  return seqs.flatMap((seq) => [...store.select<CardTask>(TASKS, "WHERE seq = ?", [seq], CARD_FIELDS)]);
}

/** Matching tasks whose parent does not match: the latest first, and those that have gone quiet last. */
export function treeRoots(store: Store, filter: TreeFilter, limit: number, offset: number): TreePage {
  const [sql, parameters] = rootsOf(matching(filter, DATED));
  // The text is searched once, for both the page and the count.
  const query = `WITH roots AS MATERIALIZED (
      SELECT seq, iif(last_mentioned < ? AND status IN ${OPEN}, '', dated) AS rank ${sql})
    SELECT (SELECT count(*) FROM roots),
      (SELECT json_group_array(seq) FROM (SELECT seq FROM roots ORDER BY rank DESC, seq LIMIT ? OFFSET ?))`;
  const [total, seqs] = store.prepare(query).raw().get(filter.quietBefore, parameters, limit, offset) as [
    number,
    string,
  ];
  return { tasks: cardsOf(store, JSON.parse(seqs)), total };
}

/** A task's matching children, in their order. */
export function treeChildren(store: Store, parent: string, filter: TreeFilter, limit: number, offset = 0): TreePage {
  const [sql, parameters] = matching(filter, DATED);
  const query = `SELECT seq ${sql} AND parent = ? ORDER BY ordinal, seq`;
  const seqs = store.prepare(query).pluck().all(parameters, parent) as number[];
  return { tasks: cardsOf(store, seqs.slice(offset, offset + limit)), total: seqs.length };
}

export function countByStatus(store: Store, statuses: readonly Status[]): Record<Status, number> {
  const counts = statuses.map((status) => `count(*) FILTER (WHERE status = '${status}') AS ${status}`);
  const sql = `SELECT ${counts.join()} FROM tasks WHERE merged_into IS NULL`;
  return store.prepare(sql).get() as Record<Status, number>;
}

/** The workstreams and folders that tasks have, to suggest in a filter. */
export function namesInUse(store: Store, limit: number): { workstreams: string[]; workspaces: string[] } {
  const sql = `SELECT DISTINCT workstream, ${FOLDER} FROM tasks
    WHERE coalesce(workstream, client, workspace) IS NOT NULL LIMIT ?`;
  const rows = store.prepare(sql).raw().all(limit) as (string | null)[][];
  const column = (index: number): string[] => [...new Set(rows.flatMap((row) => row[index] ?? []))].sort();
  return { workstreams: column(0), workspaces: column(1) };
}
