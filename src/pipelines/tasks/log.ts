import { type HistoryLine, historyLines } from "../../core/history.ts";
import { latestEvents, loggedTaskId } from "../../core/store/log-queries.ts";
import { requireRun } from "../../core/store/runs.ts";
import type { Page } from "../../core/store/task-queries.ts";
import { instantIn } from "../../core/typed-time.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface LogInput extends Page {
  id?: string | undefined;
  run?: string | undefined;
  type?: string | undefined;
  by?: string | undefined;
  since?: string | undefined;
  until?: string | undefined;
}

/** With a task, `session` is the one that acted. */
export type LogLine = HistoryLine & { task?: string; session?: string };

export interface Log {
  /** The last written first. */
  events: LogLine[];
  /** The offset of the next page, or null on the last. */
  nextOffset: number | null;
}

function lineTest({ type, by, since, until }: LogInput): (line: HistoryLine) => boolean {
  const from = since === undefined ? "" : instantIn(since, "start");
  const to = until === undefined ? "~" : instantIn(until, "end");
  const is = (wanted: string | undefined, value = ""): boolean =>
    !wanted || wanted.toLowerCase() === value.toLowerCase();
  return (line) => line.ts >= from && line.ts <= to && is(type, line.type) && is(by, line.actor);
}

export function readLog(workspace: Workspace, input: LogInput): Log {
  const { id, run, limit = Infinity, offset = 0 } = input;
  const matches = lineTest(input);
  return workspace.read((store) => {
    const events: LogLine[] = [];
    let skipped = 0;
    const taskId = id === undefined ? id : loggedTaskId(store, id);
    for (const event of latestEvents(store, taskId, run === undefined ? run : requireRun(store, run).id)) {
      for (const line of historyLines(event).reverse() as LogLine[]) {
        if (!matches(line) || skipped++ < offset) continue;
        if (events.length === limit) return { events, nextOffset: offset + limit };
        if (event.taskId) line.task = event.taskId;
        if (event.sessionId && line.eventId) line.session = event.sessionId;
        events.push(line);
      }
    }
    return { events, nextOffset: null };
  });
}
