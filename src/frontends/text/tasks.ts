import type { HistoryLine } from "../../core/history.ts";
import { place } from "../../core/item.ts";
import type { Status } from "../../core/task.ts";
import { plural, shorten } from "../../core/text.ts";
import { localMinute } from "../../core/time.ts";
import type { TaskDetail } from "../../pipelines/tasks/get.ts";
import type { ListRow, TaskList } from "../../pipelines/tasks/list.ts";
import type { Receipt } from "../../pipelines/tasks/receipt.ts";
import type { VerifyResult } from "../../pipelines/tasks/verify.ts";
import { indented, PAGING_HINT, paragraphs, type Style, type Terminal } from "./terminal.ts";

const SHOWN_HISTORY = 20;

const STATUS_STYLES: Partial<Record<Status, Style>> = {
  done: "green",
  reported_done: "yellow",
  in_progress: "cyan",
  blocked: "red",
  escalated: "red",
  failed: "red",
  deferred: "dim",
  cancelled: "dim",
  reaped: "dim",
};

export function statusText(status: Status, terminal: Terminal): string {
  const label = status === "reported_done" ? "reported_done (unproven)" : status;
  const style = STATUS_STYLES[status];
  return style ? terminal.paint(style, label) : label;
}

export function receiptText({ id, status, title, evidence }: Receipt, terminal: Terminal): string {
  const line = `${terminal.paint("bold", id)}  ${statusText(status, terminal)}  ${title}`;
  return evidence ? `${line}\n  evidence: ${shorten(evidence)}` : line;
}

const FOUND_WORDS = { present: "is there", moved: "was moved, and is followed", missing: "is gone", unknown: "" };

export function verifyText(result: VerifyResult, terminal: Terminal): string {
  const { id, outcome, found } = result;
  const verdict = outcome === "verified" ? terminal.paint("green", "Verified") : terminal.paint("red", "Failed");
  return paragraphs(
    [receiptText(result, terminal)],
    [`${verdict}: ${found ? `the evidence ${FOUND_WORDS[found]}` : "recorded as you gave it"}.`],
    outcome === "failed" &&
      result.status === "done" && [`If it is not done after all: spine reopen ${id} --reason "…"`],
  );
}

function remarks(task: ListRow): string {
  const notes = [
    task.kind !== "task" && task.kind,
    task.tier === "ephemeral" && task.tier,
    task.workstream,
    task.due && `due ${task.due}`,
  ];
  if (task.goneQuiet) notes.push(`quiet since ${task.lastMentioned}`);
  if (task.freshness !== "quiet" && task.freshness !== "unproven") notes.push(task.freshness);
  if (task.needsVerification) notes.push("verify");
  return notes.filter(Boolean).join(", ");
}

export function listText({ tasks, total, needVerification }: TaskList, terminal: Terminal, whenEmpty: string): string {
  const advice = `Verification advised for ${needVerification > 0 ? plural(needVerification, "task") : "none"}.`;
  if (total === 0) return `${whenEmpty}\n${advice}`;
  const rows = tasks.map((task) => {
    const notes = remarks(task);
    const title = shorten(task.title, Math.max(40, terminal.columns - 26 - notes.length));
    return [task.id, statusText(task.status, terminal), `${title}  ${terminal.paint("dim", notes && `(${notes})`)}`];
  });
  const count =
    tasks.length < total ? `${tasks.length} of ${plural(total, "task")}. ${PAGING_HINT}` : `${plural(total, "task")}.`;
  return paragraphs(terminal.table(rows), [`${count} ${advice}`]);
}

export function historyRow({ ts, type, actor = "", from, to, note, evidence, fields }: HistoryLine): string[] {
  const change = [from, to].filter(Boolean).join(type.endsWith("linked") ? " " : " -> ");
  return [
    localMinute(ts),
    actor,
    type,
    shorten([change, fields?.join(", "), note, evidence].filter(Boolean).join("; ")),
  ];
}

const SHOWN_APART = [
  "id",
  "seq",
  "title",
  "body",
  "status",
  "evidenceKind",
  "decidedAt",
  "ordinal",
  "flow",
  "notes",
  "result",
  "needsVerification",
  "moreHistory",
  "asOf",
];

function factRows(task: TaskDetail): string[][] {
  return Object.entries(task).flatMap(([field, value]) => {
    if (value === null || Array.isArray(value) || SHOWN_APART.includes(field)) return [];
    const label = field.replace(/At$/, "").replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
    const text = field.endsWith("At")
      ? localMinute(value as string)
      : typeof value === "object"
        ? JSON.stringify(value)
        : String(value);
    if (field === "freshness" && value === "quiet") return [];
    if (field === "freshness" && task.needsVerification) return [[label, `${text}; advised: spine verify ${task.id}`]];
    return [[label, shorten(text, 200)]];
  });
}

export function taskText(task: TaskDetail, terminal: Terminal): string {
  const related = (type: string, id: string, status: Status, title: string): string[] => [
    type,
    id,
    statusText(status, terminal),
    shorten(title, 70),
  ];
  const isMet = (criterion: string): boolean =>
    task.criteriaResults?.some((result) => result.criterion === criterion && result.met) ?? false;
  return paragraphs(
    !!task.asOf && [terminal.paint("yellow", `As of ${localMinute(task.asOf)}`)],
    [
      receiptText({ id: task.id, status: task.status, title: task.title }, terminal),
      ...indented(terminal.table(factRows(task))),
    ],
    task.body?.split("\n"),
    terminal.section(
      "Definition of done",
      task.definitionOfDone?.map((criterion) => `[${isMet(criterion) ? "x" : " "}] ${criterion}`),
    ),
    terminal.section("Result", task.result?.split("\n")),
    terminal.section("Notes", task.notes?.split("\n")),
    terminal.section("Artifacts", terminal.table(task.artifacts?.map(({ kind, value }) => [kind, value]) ?? [])),
    terminal.section(
      "Sources",
      terminal.table(
        task.sources.map((source) => [source.surface, place(source), source.claim, shorten(source.title, 70)]),
      ),
    ),
    terminal.section(
      "Links",
      terminal.table(task.links.map((link) => related(link.type, link.task, link.status, link.title))),
    ),
    terminal.section(
      "Sub-tasks",
      terminal.table(task.children.map((child) => related("", child.id, child.status, child.title))),
    ),
    terminal.section(
      task.history.length > SHOWN_HISTORY ? `History (the latest; spine log ${task.id} has all)` : "History",
      terminal.table(task.history.slice(-SHOWN_HISTORY).map(historyRow)),
    ),
  );
}
