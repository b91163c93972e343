import type { LinkType, Surface } from "../item.ts";
import { type Link, OPEN_STATUSES, type Status, type Task, type Tier } from "../task.ts";
import { COMMON_STATUSES, RARE_STATUS } from "./schema.ts";
import type { Store } from "./store.ts";
import { PART_TABLES, TASKS } from "./tables.ts";

export interface TaskFilter {
  /** Any status, if left out. */
  statuses?: readonly Status[] | undefined;
  workstream?: string | undefined;
  tier?: Tier | undefined;
  surface?: Surface | undefined;
  /** Every word must be in the id, the title, the body or the text of an attached source. */
  text?: string | undefined;
  /** Only what can be started now. */
  readyAt?: string | undefined;
  /** Tasks last mentioned before this day come last, and are never ready. */
  quietBefore: string;
}

export interface Page {
  limit?: number | undefined;
  offset?: number | undefined;
}

export const LISTED_FIELDS = [
  "id",
  "title",
  "status",
  "kind",
  "tier",
  "workstream",
  "parent",
  "due",
  "riskTier",
  "verificationStatus",
  "lastVerifiedAt",
  "lastMentioned",
] as const;
export type ListedTask = Pick<Task, (typeof LISTED_FIELDS)[number]>;

const sqlList = (values: readonly string[]): string => `(${values.map((value) => `'${value}'`).join()})`;
export const OPEN = sqlList(OPEN_STATUSES);
/** Work that was given up or failed does not clear the way for what depends on it. */
const UNFINISHED = sqlList([...OPEN_STATUSES, "failed"]);

/**
 * SQL that selects the ids of the unfinished tasks that block the task `id` or any of its ancestors.
 * CROSS JOIN fixes the order: left to itself, SQLite scans every link for each task.
 */
const blockersOf = (id: string): string => `
  WITH RECURSIVE line(id) AS (SELECT ${id} UNION SELECT up.parent FROM line CROSS JOIN tasks AS up USING (id) WHERE up.parent IS NOT NULL)
  SELECT blocker.id FROM line CROSS JOIN task_links ON from_task = line.id AND link_type = 'blocked_by'
  CROSS JOIN tasks AS blocker ON blocker.id = to_task WHERE blocker.status IN ${UNFINISHED}`;

const READY = `status = 'pending' AND kind <> 'job'
  AND NOT EXISTS (SELECT 1 FROM tasks AS child WHERE child.parent = tasks.id AND child.status IN ${OPEN})
  AND (parent IS NULL AND NOT EXISTS (SELECT 1 FROM task_links WHERE from_task = tasks.id) OR NOT EXISTS (${blockersOf("tasks.id")}))`;

const IS_QUIET = `(last_mentioned < ? AND status IN ${OPEN}) IS TRUE`;

function casesOf(letter: string): string[] {
  return [...new Set([letter, letter.toLowerCase(), letter.toUpperCase()])].filter((form) => [...form].length === 1);
}

/** A GLOB pattern that finds `word` in any letter case. LIKE folds ASCII only. */
function anyCase(word: string): string {
  const letters = [...word].map((letter) => {
    const cases = casesOf(letter);
    return cases.length > 1 || "*?[".includes(letter) ? `[${cases.join("")}]` : letter;
  });
  return `*${letters.join("")}*`;
}

/** The WHERE clause of a filter on `tasks`, and its parameters. */
export function whereOf(filter: TaskFilter): [sql: string, parameters: unknown[]] {
  const conditions = ["TRUE"];
  const parameters: unknown[] = [];
  const add = (sql: string, ...values: unknown[]): void => {
    conditions.push(sql);
    parameters.push(...values);
  };
  if (filter.statuses) add(`status IN (${filter.statuses.map(() => "?").join()})`, ...filter.statuses);
  if (filter.statuses?.every((status) => !COMMON_STATUSES.includes(status))) add(RARE_STATUS);
  if (filter.workstream)
    add("(workstream = ? COLLATE NOCASE OR client = ? COLLATE NOCASE)", filter.workstream, filter.workstream);
  if (filter.tier) add("tier = ?", filter.tier);
  if (filter.surface) add("EXISTS (SELECT 1 FROM bindings WHERE task_id = tasks.id AND surface = ?)", filter.surface);
  for (const word of filter.text?.split(/\s+/).filter(Boolean) ?? []) {
    // A GLOB with letter classes is slow, so rows that lack the word's first non-ASCII letter are ruled out before it.
    const [letter] = /[^ -~]/u.exec(word) ?? [];
    const forms = letter ? casesOf(letter) : [];
    const [test, pattern] = !letter
      ? ["LIKE ? ESCAPE '\\'", `%${word.replace(/[\\%_]/g, "\\$&")}%`]
      : ["GLOB ?", anyCase(word)];
    const holds = (...columns: string[]): string => {
      const hasLetter = forms.map(() => `instr(concat(${columns}), ?)`).join(" OR ") || "TRUE";
      return `(${hasLetter}) AND (${columns.map((column) => `${column} ${test}`).join(" OR ")})`;
    };
    const attached = `SELECT task_id FROM bindings WHERE leads IS NULL AND ${holds("title", "seen ->> 'body'")}`;
    const values = [...forms, pattern, pattern];
    add(`(${holds("title", "body", "id")} OR id IN (${attached}))`, ...values, pattern, ...values);
  }
  if (filter.readyAt)
    add(`NOT ${IS_QUIET} AND (expires_at > ?) IS NOT FALSE AND ${READY}`, filter.quietBefore, filter.readyAt);
  return [`WHERE ${conditions.join(" AND ")}`, parameters];
}

/** Matching tasks, oldest first, with those that have gone quiet at the end. */
export function listTasks(store: Store, filter: TaskFilter, { limit = -1, offset = 0 }: Page = {}): ListedTask[] {
  const [where, parameters] = whereOf(filter);
  const part = (test: string, rows: number, skipped: number): ListedTask[] => [
    ...store.select<ListedTask>(
      TASKS,
      `${where} AND ${test} ORDER BY seq LIMIT ? OFFSET ?`,
      [...parameters, filter.quietBefore, rows, skipped],
      LISTED_FIELDS,
    ),
  ];
  // Two scans in row order, since sorting on quietness would read every row to show one page.
  const live = part(`NOT ${IS_QUIET}`, limit, offset);
  if (live.length === limit) return live;
  const liveCount = () =>
    store
      .prepare(`SELECT count(*) FROM tasks ${where} AND NOT ${IS_QUIET}`)
      .pluck()
      .get(parameters, filter.quietBefore) as number;
  const skipped = live.length > 0 || offset === 0 ? 0 : offset - liveCount();
  return live.concat(part(`last_mentioned IS NOT NULL AND ${IS_QUIET}`, limit < 0 ? -1 : limit - live.length, skipped));
}

/** Matching tasks in full, oldest first, without those that were merged away or legally removed. */
export function editableTasks(store: Store, filter: TaskFilter): Task[] {
  const [where, parameters] = whereOf(filter);
  return [
    ...store.select<Task>(TASKS, `${where} AND merged_into IS NULL AND erased_at IS NULL ORDER BY seq`, parameters),
  ];
}

export function unfinishedBlockers(store: Store, id: string): string[] {
  return store.prepare(blockersOf("?")).pluck().all(id) as string[];
}

export function linkedTasks(store: Store, id: string, type: LinkType): string[] {
  return store
    .prepare("SELECT to_task FROM task_links WHERE from_task = ? AND link_type = ?")
    .pluck()
    .all(id, type) as string[];
}

/** The links that other tasks hold to `id`. */
export function linksTo(store: Store, id: string): Iterable<Pick<Link, "linkType"> & { fromTask: string }> {
  return store.select(PART_TABLES.links, "WHERE to_task = ?", [id], ["fromTask", "linkType"]);
}

export type TaskSummary = Pick<Task, "id" | "title" | "status">;
export type Relation = Omit<TaskSummary, "id"> & { type: string; task: string };

/** What a link is called from the side of the task that it points to, where that differs. */
export const INVERSE_LINKS: Readonly<Record<string, string>> = {
  blocked_by: "blocks",
  duplicates: "duplicated_by",
  supersedes: "superseded_by",
};

/** A task's links in both directions, each named from that task's side. */
export function relationsOf(store: Store, id: string): Relation[] {
  const sql = `
    SELECT link_type AS type, id AS task, title, status FROM task_links JOIN tasks ON id = to_task WHERE from_task = :id
    UNION ALL SELECT coalesce(:inverse ->> link_type, link_type), id, title, status FROM task_links JOIN tasks ON id = from_task WHERE to_task = :id`;
  return store.prepare(sql).all({ id, inverse: JSON.stringify(INVERSE_LINKS) }) as Relation[];
}

export function childrenOf(store: Store, id: string): TaskSummary[] {
  return store
    .prepare("SELECT id, title, status FROM tasks WHERE parent = ? ORDER BY ordinal, seq")
    .all(id) as TaskSummary[];
}
