import type { RunReceipt } from "../../pipelines/settle/catch-up.ts";
import type { ResolveResult } from "../../pipelines/settle/resolve.ts";
import type { ResolveAllResult } from "../../pipelines/settle/resolve-all.ts";
import type { TriageResult } from "../../pipelines/settle/triage.ts";
import type { Receipt } from "../../pipelines/tasks/receipt.ts";
import { gateText } from "./gate.ts";
import { receiptText } from "./tasks.ts";
import type { Terminal } from "./terminal.ts";

const SYNC_NEXT = "Next: spine sync   (shows the edits that fix the sources)";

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

export function resolveText(result: ResolveResult | ResolveAllResult, terminal: Terminal): string {
  const next = result.sync && SYNC_NEXT;
  if ("applied" in result)
    return lines(importedLine(result.imported), gateText(result, terminal, ["settle", "Settled"]), next);
  const what = result.findings.map(({ id, kind }) => `${id} (${kind})`).join();
  const tasks = result.findings.map((finding) => ({ ...finding, id: finding.task }));
  return lines(correctionText(`Settled ${what}: ${result.action}.`, result, tasks, terminal), next);
}

export function triageText({ runs, skipped, left, imported, sync }: TriageResult): string {
  if (runs.length + skipped + left === 0) return "Nothing to triage.";
  return lines(importedLine(imported), `${runs.length} settled, ${skipped} skipped, ${left} left.`, sync && SYNC_NEXT);
}
