import type { Status, Task, Tier } from "../task.ts";
import { type ClosedFilter, inWorkspace } from "./closed-tasks.ts";
import type { Store } from "./store.ts";
import { TASKS } from "./tables.ts";
import { LISTED_FIELDS, OPEN, whereOf } from "./task-queries.ts";

export interface TreeFilter extends ClosedFilter {
  workstream?: string | undefined;
  tier?: Tier | undefined;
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

// The search looks in `body`, so all that a task left behind goes by that name here. Most tasks have left nothing.
const SEARCHED = `(SELECT seq, id, title, status, tier, parent, ordinal, workspace, workstream, client, last_mentioned,
  ${DATED} AS dated, iif(status = 'pending' OR status = 'reported_done' AND decided_at IS NULL, body,
    concat_ws(' ', body, result, plan_summary, evidence, reason)) AS body
  FROM tasks WHERE merged_into IS NULL)`;

function matching({ workspace, from, to, ...filter }: TreeFilter): [sql: string, parameters: unknown[]] {
  const tests: [string, unknown[]][] = [whereOf(filter)];
  if (from) tests.push(["dated >= ?", [from]]);
  if (to) tests.push(["dated < ?", [to]]);
  if (workspace && workspace.folder !== ".") tests.push(inWorkspace(workspace));
  return [`FROM ${SEARCHED} ${tests.map(([sql]) => sql).join(" AND ")}`, tests.flatMap(([, values]) => values)];
}

function cardsOf(store: Store, seqs: number[]): CardTask[] {
  return seqs.flatMap((seq) => [...store.select<CardTask>(TASKS, "WHERE seq = ?", [seq], CARD_FIELDS)]);
}

/** Matching tasks whose parent does not match: the latest first, and those that have gone quiet last. */
export function treeRoots(store: Store, filter: TreeFilter, limit: number, offset: number): TreePage {
  const [sql, parameters] = matching(filter);
  // The text is searched once, for both the page and the count.
  const query = `WITH roots AS MATERIALIZED (
      SELECT seq, iif(last_mentioned < ? AND status IN ${OPEN}, '', dated) AS rank FROM (SELECT *, parent AS above ${sql})
      WHERE above IS NULL OR NOT EXISTS (SELECT 1 ${sql} AND id = above))
    SELECT (SELECT count(*) FROM roots),
      (SELECT json_group_array(seq) FROM (SELECT seq FROM roots ORDER BY rank DESC, seq LIMIT ? OFFSET ?))`;
  const [total, seqs] = store.prepare(query).raw().get(filter.quietBefore, parameters, parameters, limit, offset) as [
    number,
    string,
  ];
  return { tasks: cardsOf(store, JSON.parse(seqs)), total };
}

/** A task's matching children, in their order. */
export function treeChildren(store: Store, parent: string, filter: TreeFilter, limit: number, offset = 0): TreePage {
  const [sql, parameters] = matching(filter);
  const query = `SELECT seq ${sql} AND parent = ? ORDER BY ordinal, seq`;
  const seqs = store.prepare(query).pluck().all(parameters, parent) as number[];
  return { tasks: cardsOf(store, seqs.slice(offset, offset + limit)), total: seqs.length };
}

export function countByStatus(store: Store, statuses: readonly Status[]): Record<Status, number> {
  const counts = statuses.map((status) => `count(*) FILTER (WHERE status = '${status}') AS ${status}`);
  const sql = `SELECT ${counts.join()} FROM tasks WHERE merged_into IS NULL AND kind <> 'job'`;
  return store.prepare(sql).get() as Record<Status, number>;
}

/** The workstreams and folders that tasks have, to suggest in a filter. */
export function namesInUse(store: Store, limit: number): { workstreams: string[]; workspaces: string[] } {
  const sql = `SELECT DISTINCT workstream, coalesce(workspace, 'clients/' || client) FROM tasks
    WHERE coalesce(workstream, client, workspace) IS NOT NULL LIMIT ?`;
  const rows = store.prepare(sql).raw().all(limit) as (string | null)[][];
  const column = (index: number): string[] => [...new Set(rows.flatMap((row) => row[index] ?? []))].sort();
  return { workstreams: column(0), workspaces: column(1) };
}
