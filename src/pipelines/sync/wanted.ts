import type { StatusEdit, Target } from "../../adapters/status-edit.ts";
import type { SourceItem, Surface } from "../../core/item.ts";
import { closedStatements, isLive, openStatements, staleStatements } from "../../core/staleness.ts";
import { isOpen, type Status, type Task } from "../../core/task.ts";
import type { Survey } from "../drift/survey.ts";
import { contestedItems } from "../drift/survey.ts";

export const WRITABLE_SURFACES: readonly Surface[] = ["planning", "registry", "command-centre"];

/** An item that the store has overtaken, and what it should say. */
export interface Wanted {
  item: SourceItem;
  task: Pick<Task, "id" | "status" | "decidedAt">;
  target: Target;
  /** Empty for a board row. */
  edits: StatusEdit[];
}

export interface NotWritten {
  surface: Surface;
  file: string;
  line: number | null;
  task: string;
  why: string;
  /** Whether a write was refused or failed, rather than never being possible. */
  failed: boolean;
}

export function notWritten({ item, task }: Pick<Wanted, "item" | "task">, why: string, failed: boolean): NotWritten {
  return { surface: item.surface, file: item.file, line: item.line, task: task.id, why, failed };
}

function targetOf(status: Status): Target {
  if (isOpen(status)) return "open";
  return status === "done" || status === "reported_done" ? "done" : "cancelled";
}

/** What sync would change: exactly the stale statements that drift reports, where a surface can be written. */
export function wantedEdits(survey: Survey): { wanted: Wanted[]; left: NotWritten[] } {
  const wanted: Wanted[] = [];
  const left: NotWritten[] = [];
  // A task is loaded with all its bindings, so once, however many items it has.
  const tasks = new Map<string, Task>();
  const contested = contestedItems(survey);
  for (const { item, task: id, status } of survey.plan.entries) {
    if (!id || !status || !WRITABLE_SURFACES.includes(item.surface) || !isLive(item, survey.today)) continue;
    if ((isOpen(status) ? closedStatements(item) : openStatements(item)).length === 0) continue;
    const task = tasks.get(id) ?? survey.state(id).row;
    tasks.set(id, task);
    const stale = staleStatements(task, item);
    if (stale.length === 0) continue;
    const target = targetOf(status);
    const edits = stale.flatMap(({ line, mark }) => (line !== null && mark ? [{ line, mark, target }] : []));
    const leave = (why: string): number => left.push(notWritten({ item, task }, why, false));
    if (contested.has(item)) leave("its status was changed there too; settle the conflict first");
    else if (item.surface === "command-centre" && target !== "done") leave("only completions are written to the board");
    else if (item.surface !== "command-centre" && edits.length < stale.length) leave("it has no status text to change");
    else wanted.push({ item, task, target, edits });
  }
  return { wanted, left };
}
