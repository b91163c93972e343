import type { Log } from "../../pipelines/tasks/log.ts";
import { historyRow } from "./tasks.ts";
import { paragraphs, type Terminal } from "./terminal.ts";

export function logText({ events, nextOffset }: Log, terminal: Terminal): string {
  if (events.length === 0) return "No events match.";
  const rows = events.map((line) => {
    const [time = "", actor = "", ...what] = historyRow(line);
    return [time, line.task ?? line.session ?? "", terminal.paint("dim", line.run ?? ""), actor, ...what];
  });
  return paragraphs(terminal.table(rows), nextOffset !== null && [`For earlier events, add --offset ${nextOffset}`]);
}
