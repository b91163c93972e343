import type { Status } from "../../core/task.ts";
import { plural, shorten } from "../../core/text.ts";
import type { Taken } from "../../pipelines/plans/next.ts";
import type { PlanStep, PlanView } from "../../pipelines/plans/show.ts";
import type { Receipt } from "../../pipelines/tasks/receipt.ts";
import { receiptText, statusText } from "./tasks.ts";
import { indented, PAGING_HINT, paragraphs, type Terminal } from "./terminal.ts";

const MAX_INDENT = 10;

function outcomeLines({ result, reason, evidence }: Pick<PlanStep, "result" | "reason" | "evidence">): string[] {
  return Object.entries({ result, reason, evidence }).flatMap(([label, text]) =>
    text ? [`${label}: ${shorten(text, 300)}`] : [],
  );
}

export function createdPlanText(receipt: Receipt & { steps: Record<string, string> }, terminal: Terminal): string {
  const steps = plural(Object.keys(receipt.steps).length, "step");
  return `${receiptText(receipt, terminal)}\n  ${steps}. \`spine plan show ${receipt.id}\` lists them, and \`spine next ${receipt.id}\` takes the first.`;
}

export function planText(plan: PlanView, terminal: Terminal): string {
  const rows = plan.steps.flatMap((step) => {
    const indent = "  ".repeat(Math.min(MAX_INDENT, step.address.split(".").length - 1));
    const notes = [step.after && `after ${step.after.join(", ")}`, step.sessionId].filter(Boolean).join("; ");
    const title = `${indent}${shorten(step.title, 90)}  ${terminal.paint("dim", notes && `(${notes})`)}`;
    return [
      [step.address, step.id, statusText(step.status, terminal), title],
      ...outcomeLines(step).map((line) => ["", "", "", `${indent}  ${terminal.paint("dim", line)}`]),
    ];
  });
  const counts = Object.entries(plan.counts).map(
    ([status, count]) => `${count} ${statusText(status as Status, terminal)}`,
  );
  return paragraphs(
    [receiptText(plan, terminal), ...indented(outcomeLines(plan))],
    terminal.table(rows),
    [plan.total === 0 ? "It has no steps." : `${plural(plan.total, "step")}: ${counts.join(", ")}.`],
    plan.steps.length < plan.total && [`${plan.steps.length} are shown. ${PAGING_HINT}`],
  );
}

export function takenText(taken: Taken, terminal: Terminal): string {
  if (!taken.task) return taken.why;
  const { task, session } = taken;
  const handed = task.handed.flatMap((other) => [
    [other.from, other.id, statusText(other.status, terminal), shorten(other.title, 90)],
    ...outcomeLines(other).map((line) => ["", "", "", `  ${line}`]),
  ]);
  return paragraphs(
    [receiptText(task, terminal), `  ${task.plan ? `step ${task.address} of ${task.plan}, ` : ""}taken by ${session}`],
    task.step !== undefined && [`It is in the workflow, at ${task.step}.`],
    task.body?.split("\n"),
    terminal.section("Definition of done", task.definitionOfDone),
    terminal.section("Handed back because", task.reason?.split("\n")),
    terminal.section("Notes", task.notes?.split("\n")),
    terminal.section(
      "State",
      Object.entries(task.state).map(([key, value]) => `${key}: ${JSON.stringify(value)}`),
    ),
    terminal.section("Handed on", terminal.table(handed)),
  );
}

export function abandonedText(receipt: Receipt & { cancelled: string[] }, terminal: Terminal): string {
  const { length } = receipt.cancelled;
  return receiptText(receipt, terminal) + (length > 0 ? `\n  Cancelled ${plural(length, "step")} below it.` : "");
}
