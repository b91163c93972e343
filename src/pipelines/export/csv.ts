import { freshnessOf, horizonAt, needsVerification } from "../../core/freshness.ts";
import type { Store } from "../../core/store/store.ts";
import { columnOf } from "../../core/store/table.ts";
import { allTasks } from "../../core/store/task-rows.ts";

// biome-ignore format: a line for each field would bury the file
const FIELDS = [
  "id", "title", "status", "kind", "tier", "workstream", "client", "parent", "owner", "due", "riskTier", "complexity",
  "domain", "market", "brand", "origin", "createdAt", "updatedAt", "completedAt", "completedBy", "evidence",
  "verificationStatus", "lastVerifiedAt", "reason", "result", "definitionOfDone", "body", "notes", "mergedInto",
] as const;

/** The byte-order mark makes Excel read UTF-8. A first cell of upper-case ID would make it take the file for SYLK. */
export const CSV_HEADER = `\ufeff${FIELDS.map(columnOf).join()},freshness,needs_verification\r\n`;

// Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell there and at each line break.
const FORMULA = /(^|[;\t\r\n])([ "\u00a0\u3000]{0,200}[=+\-@＝＋－＠])/g;

function cell(value: string | string[] | undefined): string {
  if (value === undefined) return "";
  const text = (Array.isArray(value) ? value.join("\n") : value).replace(FORMULA, "$1'$2");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A row for every task, oldest first. Call it inside a read. */
export function* csvRows(store: Store, now: Date): Generator<string> {
  const horizon = horizonAt(now);
  for (const task of allTasks(store, FIELDS)) {
    const freshness = freshnessOf(task, horizon);
    yield `${FIELDS.map((field) => cell(task[field])).join()},${freshness},${needsVerification(task, freshness)}\r\n`;
  }
}
