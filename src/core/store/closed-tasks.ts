import { CLOSED_STATUSES, OPEN_STATUSES, type Status, type Task } from "../task.ts";
import type { Store } from "./store.ts";
import { TASKS } from "./tables.ts";
import { whereOf } from "./task-queries.ts";

export interface ClosedFilter {
  statuses?: readonly Status[] | undefined;
  text?: string | undefined;
  /** A stored folder, with all below it, or else the name of a workstream or client. */
  workspace?: { folder: string; name: string } | undefined;
  /** Closed at or after `from`, and before `to`. */
  from?: string | undefined;
  to?: string | undefined;
}

type Query = [sql: string, parameters: unknown[]];

// The search looks in `body`, so all that a task left behind goes by that name here.
const SEARCHED = `(SELECT seq, id, title, status, parent, ordinal, workspace, workstream, client, completed_at,
  concat_ws(' ', body, result, plan_summary, evidence, reason,
    iif(artifacts IS NULL, NULL, (SELECT group_concat(value ->> 'value', ' ') FROM json_each(artifacts)))) AS body
  FROM tasks WHERE merged_into IS NULL AND erased_at IS NULL)`;

export function inWorkspace({ folder, name }: { folder: string; name: string }): [sql: string, parameters: string[]] {
  const sql = `(instr(coalesce(workspace, 'clients/' || client) || '/', ?) = 1
    OR workstream = ? COLLATE NOCASE OR client = ? COLLATE NOCASE)`;
  return [sql, [`${folder}/`, name, name]];
}

function matching({ statuses, text, workspace, from, to }: ClosedFilter): Query {
  const [where, parameters] = whereOf({
    statuses: statuses?.length ? statuses : CLOSED_STATUSES,
    text,
    quietBefore: "",
  });
  let sql = `FROM ${SEARCHED} ${where}`;
  const add = (test: string, ...values: string[]): void => {
    sql += ` AND (${test})`;
    parameters.push(...values);
  };
  if (from) add("completed_at >= ?", from);
  if (to) add("completed_at < ?", to);
  if (workspace && workspace.folder !== ".") {
    const [test, values] = inWorkspace(workspace);
    add(test, ...values);
  }
  return [sql, parameters];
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
export function closedRoots(store: Store, filter: ClosedFilter, page: Rows): ClosedPage {
  const [sql, parameters] = matching(filter);
  // Every closed task has a date, and saying so lets SQLite use the index of them.
  const roots = `FROM (SELECT seq, completed_at, parent AS above ${sql} AND completed_at IS NOT NULL)
    WHERE above IS NULL OR NOT EXISTS (SELECT 1 ${sql} AND id = above)`;
  return pageOf(store, [roots, [...parameters, ...parameters]], "completed_at DESC, seq DESC", page);
}

/** A task's matching children, in their order. With no filter, its open ones too: they follow finished work up. */
export function closedChildren(store: Store, parent: string, filter: ClosedFilter, page: Rows): ClosedPage {
  const isFiltered = filter.statuses?.length || filter.text || filter.from || filter.to;
  const [sql, parameters] = matching(
    isFiltered ? filter : { ...filter, statuses: [...OPEN_STATUSES, ...CLOSED_STATUSES] },
  );
  return pageOf(store, [`${sql} AND parent = ?`, [...parameters, parent]], "ordinal, seq", page);
}
