import type { Sqlite } from "../../core/sqlite.ts";
import { plural } from "../../core/text.ts";
import type { Found, ReadContext } from "../adapter.ts";
import { clientOf, RowWarnings } from "../foreign-database/cells.ts";
import { readDatabase, requireTable } from "../foreign-database/open.ts";
import { Table } from "../foreign-database/table.ts";
import { instantOf } from "../instants.ts";
import { jobKey } from "./find.ts";
import { historyEntry, outcomeOf, type RunRecord } from "./runs.ts";

const RECENT_RUNS = 20;
/** For one job in one import. Earlier runs are counted in a single entry. */
export const MAX_HISTORY = 5000;

interface Position {
  /** When it ended, or else when it started. */
  at: string;
  rowid: number;
}

const cursorOf = ({ at, rowid }: Position): string => `${at}|${String(rowid).padStart(12, "0")}`;
const newestFirst = (a: Position, b: Position): number => (a.at === b.at ? b.rowid - a.rowid : a.at < b.at ? 1 : -1);

/** Holds the places of one job's newest runs while any number of them go by. */
class NewestRuns {
  positions: Position[] = [];
  /** Runs that were let go and have not been imported. */
  dropped = 0;
  private readonly imported: string;

  constructor(imported: string | undefined) {
    this.imported = imported ?? "";
  }

  add(position: Position): void {
    if (this.positions.push(position) >= 2 * MAX_HISTORY) this.trim();
  }

  isNew(position: Position): boolean {
    return position.at > this.imported || (this.imported.startsWith(position.at) && cursorOf(position) > this.imported);
  }

  trim(): void {
    const positions = this.positions.sort(newestFirst);
    for (const position of positions.splice(MAX_HISTORY)) if (this.isNew(position)) this.dropped++;
  }
}

/** The runs of each job in `keys` that has any. Undefined if the database cannot be read. */
export function readBoardRuns(
  context: ReadContext,
  board: string,
  keys: string[],
  problems: Found["problems"],
): Map<string, RunRecord> | undefined {
  return readDatabase(context.files, board, problems, (db) => {
    const warnings = new RowWarnings(board);
    const jobs = new Map(keys.map((key) => [key, new NewestRuns(context.historyCursor(key))]));
    const records = recordsIn(db, jobs, warnings);
    problems.push(...warnings.problems());
    return records;
  });
}

function recordsIn(db: Sqlite, jobs: Map<string, NewestRuns>, warnings: RowWarnings): Map<string, RunRecord> {
  const records = new Map<string, RunRecord>();
  if (!Table.find(db, "cron_runs")) return records;
  const runs = requireTable(db, "cron_runs", ["jobSlug", "result"], "a Command Centre database");
  runs.scan(
    ["rowid", "clientId", "jobSlug", ["completedAt", "startedAt", "createdAt"]],
    (rowid, client, slug, time) => {
      const job = jobs.get(jobKey(clientOf(client), slug ?? ""));
      if (!job) return;
      const at = instantOf(time ?? "");
      if (at) job.add({ at, rowid: Number(rowid) });
      else warnings.add(`${rowid} of cron_runs`, "its time cannot be read, so this run was left out. Correct it.");
    },
  );
  for (const [key, job] of jobs) if (job.positions.length > 0) records.set(key, recordOf(runs, job));
  return records;
}

function recordOf(runs: Table, job: NewestRuns): RunRecord {
  job.trim();
  const wanted = job.positions.filter((position, index) => index < RECENT_RUNS || job.isNew(position));
  const byRowid = new Map(wanted.map((position) => [position.rowid, position]));
  const { recentRuns, history }: RunRecord = { recentRuns: [], history: [] };
  const oldest = job.positions.at(-1) as Position;
  if (job.dropped > 0) {
    const note = `${plural(job.dropped, "earlier run")}, kept only in the board's database`;
    history.push({ cursor: `${oldest.at}|`, at: oldest.at, type: "runs_counted", actor: "cron", note });
  }
  runs.scan(
    ["rowid", "startedAt", "result", "resultSource", "completionReason", "exitCode", "durationSec", "trigger"],
    (rowid, startedAt, result, resultSource, completionReason, exitCode, seconds, trigger) => {
      const position = byRowid.get(Number(rowid)) as Position;
      const run = { result, resultSource, completionReason, exitCode, seconds, trigger };
      const outcome = outcomeOf(run);
      recentRuns.push({ at: instantOf(startedAt ?? "") ?? position.at, outcome });
      if (outcome !== "running" && job.isNew(position))
        history.push(historyEntry(run, position.at, cursorOf(position)));
    },
    `rowid IN (${[...byRowid.keys()]})`,
  );
  recentRuns.reverse().sort((a, b) => (a.at === b.at ? 0 : a.at < b.at ? 1 : -1));
  history.sort((a, b) => (a.cursor < b.cursor ? -1 : 1));
  return { recentRuns: recentRuns.slice(0, RECENT_RUNS), history };
}
