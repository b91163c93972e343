// The one search behind both `history` and the dashboard.
import type { Status, Tier } from "../task.ts";
import { whereOf } from "./task-queries.ts";

export interface SearchFilter {
  /** Any status, if left out. */
  statuses?: readonly Status[] | undefined;
  text?: string | undefined;
  workstream?: string | undefined;
  tier?: Tier | undefined;
  /** A stored folder, with all below it, or else the name of a workstream or client. */
  workspace?: { folder: string; name: string } | undefined;
  /** Dated at or after `from`, and before `to`. */
  from?: string | undefined;
  to?: string | undefined;
}

export type Query = [sql: string, parameters: unknown[]];

export const FOLDER = "coalesce(workspace, 'clients/' || client)";

// The search looks in `body`, so all that a task left behind goes by that name here. Most tasks have left nothing.
const BODY = `iif(coalesce(result, plan_summary, evidence, reason, artifacts) IS NULL, body,
  concat_ws(' ', body, result, plan_summary, evidence, reason,
    iif(artifacts IS NULL, NULL, (SELECT group_concat(value ->> 'value', ' ') FROM json_each(artifacts)))))`;

/** A FROM and WHERE for the tasks that match. The expression `dated` gives their column of that name. */
export function matching({ workspace, from, to, ...filter }: SearchFilter, dated: string): Query {
  const tests: Query[] = [whereOf({ ...filter, quietBefore: "" })];
  if (from) tests.push(["dated >= ?", [from]]);
  if (to) tests.push(["dated < ?", [to]]);
  if (workspace && workspace.folder !== ".") {
    tests.push([
      `(instr(${FOLDER} || '/', ?) = 1 OR workstream = ? COLLATE NOCASE OR client = ? COLLATE NOCASE)`,
      [`${workspace.folder}/`, workspace.name, workspace.name],
    ]);
  }
  const searched = `(SELECT seq, id, title, status, tier, parent, ordinal, workspace, workstream, client, last_mentioned,
    erased_at, ${dated} AS dated, ${BODY} AS body FROM tasks WHERE merged_into IS NULL)`;
  return [`FROM ${searched} ${tests.map(([sql]) => sql).join(" AND ")}`, tests.flatMap(([, values]) => values)];
}

/** Those of the matching tasks whose parent does not match. */
export function rootsOf([sql, parameters]: Query): Query {
  return [
    `FROM (SELECT *, parent AS above ${sql}) WHERE (above IS NULL OR NOT EXISTS (SELECT 1 ${sql} AND id = above))`,
    [...parameters, ...parameters],
  ];
}
