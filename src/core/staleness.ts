import type { SourceItem, Statement } from "./item.ts";
import { isClosing } from "./item.ts";
import { isOpen, type Task } from "./task.ts";

/** A statement, with a line of null for a database row. */
export type Said = Omit<Statement, "line"> & { line: number | null };

export function statementsOf({ statements, line, claim, title }: SourceItem): Said[] {
  return statements ?? [{ line, claim: claim === "conflict" ? "open" : claim, words: title }];
}

/** Whether an item speaks for the present. A past day's note and an archive do not. */
export function isLive({ standing, date }: SourceItem, today: string): boolean {
  return standing === undefined && (date === undefined || date >= today);
}

export function openStatements(item: SourceItem): Said[] {
  return isClosing(item.claim) ? [] : statementsOf(item).filter(({ claim }) => !isClosing(claim));
}

export function closedStatements(item: SourceItem): Said[] {
  if (!isClosing(item.claim) && item.claim !== "conflict") return [];
  return statementsOf(item).filter(({ claim }) => isClosing(claim));
}

/**
 * Which way the store's status binds a task's sources: a proven completion or a decision made in the store.
 * Undefined while the status is only some source's own claim. Drift reports by this rule and sync writes by it.
 */
export function authority({ status, decidedAt }: Pick<Task, "status" | "decidedAt">): "closed" | "open" | undefined {
  if (status === "done") return "closed";
  if (decidedAt === undefined || status === "reaped") return undefined;
  return isOpen(status) ? "open" : "closed";
}

/** The statements of a live item that the store has overtaken. */
export function staleStatements(task: Pick<Task, "status" | "decidedAt">, item: SourceItem): Said[] {
  const side = authority(task);
  return side === undefined ? [] : side === "closed" ? openStatements(item) : closedStatements(item);
}
