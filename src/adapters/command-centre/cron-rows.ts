import type { SourceItem } from "../../core/item.ts";
import { plural, shorten } from "../../core/text.ts";
import { clientOf } from "../foreign-database/cells.ts";
import type { Cell, Table } from "../foreign-database/table.ts";
import { isCronRun } from "./schema.ts";

const MAX_LISTED_RUNS = 1000;

/** The rows that record a job's runs, all skipped. An hourly job adds one every hour, so most are only counted. */
export function cronRunItems(tasks: Table, file: string): SourceItem[] {
  const skipped = (key: string, ref: Cell, title: string, client: Cell, isDone: boolean): SourceItem => ({
    surface: "command-centre",
    file,
    line: null,
    kind: "run",
    ref,
    key,
    title: shorten(title),
    body: "",
    claim: isDone ? "done" : "open",
    client,
    workstream: client,
    skip: "cron-run",
  });
  const jobColumns = ["clientId", "cronJobSlug"];
  const listed = tasks.select<Cell[]>(
    [...jobColumns, "id", "title", "status"].map((name) => tasks.text(name)),
    `NOT INDEXED WHERE ${isCronRun(tasks)} LIMIT ${MAX_LISTED_RUNS}`,
  );
  const items = listed.map(([client = null, slug, id, title, status], index) =>
    skipped(id ?? `run:${index}`, id ?? null, title?.trim() || `A run of ${slug}`, clientOf(client), status === "done"),
  );
  if (listed.length < MAX_LISTED_RUNS) return items;

  const counts = new Map<Cell, Map<Cell, number>>();
  const count = (clientId: Cell, slug: Cell, change: number): void => {
    const client = clientOf(clientId);
    const jobs = counts.get(client) ?? new Map<Cell, number>();
    counts.set(client, jobs.set(slug, (jobs.get(slug) ?? 0) + change));
  };
  tasks.scan(jobColumns, (client, slug) => count(client, slug, 1), isCronRun(tasks));
  for (const [client = null, slug = null] of listed) count(client, slug, -1);
  for (const [client, jobs] of counts) {
    for (const [slug, rest] of jobs) {
      if (rest === 0) continue;
      items.push(
        skipped(`runs:${client ?? ""}/${slug}`, slug, `${plural(rest, "further run")} of ${slug}`, client, true),
      );
    }
  }
  return items;
}
