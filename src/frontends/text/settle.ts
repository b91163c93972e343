import { plural } from "../../core/text.ts";
import type { RunReceipt } from "../../pipelines/settle/catch-up.ts";
import type { ResolveResult } from "../../pipelines/settle/resolve.ts";
import type { TriageResult } from "../../pipelines/settle/triage.ts";
import type { Receipt } from "../../pipelines/tasks/receipt.ts";
import { receiptText } from "./tasks.ts";
import type { Terminal } from "./terminal.ts";

const SYNC_NEXT = "Next: spine sync   (shows what this changes in the sources)";

const lines = (...parts: (string | false | null)[]): string => parts.filter(Boolean).join("\n");
const importedLine = (run: string | null): string | null => run && `Imported what was new first, as run ${run}.`;

export function correctionText(
  what: string,
  { run, imported }: RunReceipt,
  tasks: Receipt[],
  terminal: Terminal,
): string {
  return lines(
    importedLine(imported),
    `${what} To take it back: spine undo ${run}`,
    ...tasks.map((task) => receiptText(task, terminal)),
  );
}

export function resolveText({ run, imported, action, findings, sync }: ResolveResult, terminal: Terminal): string {
  const [first] = findings;
  if (!first || !run) return "There is no such finding, so nothing changed.";
  const what = findings.length === 1 ? `${first.id} (${first.kind})` : plural(findings.length, `${first.kind} finding`);
  const shown = findings.length === 1 ? [{ ...first, id: first.task }] : [];
  return lines(correctionText(`Settled ${what}: ${action}.`, { run, imported }, shown, terminal), sync && SYNC_NEXT);
}

export function triageText({ runs, skipped, left, imported, sync }: TriageResult): string {
  if (runs.length + skipped + left === 0) return "Nothing to triage.";
  return lines(importedLine(imported), `${runs.length} settled, ${skipped} skipped, ${left} left.`, sync && SYNC_NEXT);
}
