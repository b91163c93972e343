import type { KnownIds, SessionIds } from "../../core/session.ts";
import type { LiveClaim } from "../../core/store/session-queries.ts";
import { plural, shorten } from "../../core/text.ts";
import { localMinute } from "../../core/time.ts";
import type { ClaimReceipt, ClaimRow } from "../../pipelines/sessions/claims.ts";
import type { JudgedSession, ReapPlan } from "../../pipelines/sessions/reap.ts";
import type {
  ClosedSession,
  SessionDetail,
  SessionReceipt,
  SessionRow,
  SessionTotals,
} from "../../pipelines/sessions/sessions.ts";
import { statusText } from "./tasks.ts";
import { indented, PAGING_HINT, paragraphs, type Terminal } from "./terminal.ts";

function durationText(seconds: number): string {
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function totalsText({ durationSeconds, counts }: SessionTotals): string {
  const { touched, created, done, reportedDone, abandoned, files } = counts;
  const outcomes = Object.entries({ created, done, "reported done": reportedDone, abandoned })
    .flatMap(([what, count]) => (count > 0 ? [`${count} ${what}`] : []))
    .join(", ");
  return `${durationText(durationSeconds)}, ${plural(touched, "task")}${outcomes && ` (${outcomes})`}, ${plural(files, "file")}`;
}

function idRows({ knownBy = {}, ...ids }: KnownIds, terminal: Terminal): string[][] {
  return Object.entries(knownBy).map(([id, source]) => {
    const value = ids[id as keyof SessionIds];
    const text = typeof value === "object" ? `pid ${value.pid}, ${value.workspace}` : String(value);
    return [id === "transcriptId" ? "transcript" : id, `${text}  ${terminal.paint("dim", `(${source})`)}`];
  });
}

function heading({ id, status, agent, owner }: SessionReceipt, terminal: Terminal): string {
  return `${terminal.paint("bold", id)}  ${status}  ${agent} (${owner})`;
}

function pageNote(shown: number, total: number): string[] | false {
  return shown < total && [`${shown} of ${total}. ${PAGING_HINT}`];
}

export function claimedSessionText(receipt: SessionReceipt & KnownIds, terminal: Terminal): string {
  return [heading(receipt, terminal), ...indented(terminal.table(idRows(receipt, terminal)))].join("\n");
}

export function closedText(closed: ClosedSession): string {
  const released = closed.released.length > 0 ? `\n  Back to pending: ${closed.released.join(", ")}` : "";
  return `${closed.id}  closed after ${totalsText(closed)}${released}`;
}

export function sessionsText(
  { sessions, total }: { sessions: SessionRow[]; total: number },
  terminal: Terminal,
): string {
  if (total === 0) return "Nobody is working. --all shows ended sessions.";
  const rows = sessions.map(({ id, status, process, agent, name, createdAt, lastActiveAt, tasks: [task, ...more] }) => [
    id,
    process === "gone" ? terminal.paint("red", "gone") : status,
    shorten(name ? `${agent} (${name})` : agent, 40),
    localMinute(createdAt),
    localMinute(lastActiveAt),
    task ? `${task.id} ${shorten(task.title, 50)}${more.length > 0 ? ` and ${more.length} more` : ""}` : "",
  ]);
  const header = ["Session", "State", "Agent", "Since", "Last active", "Working on"];
  return paragraphs(
    terminal.table([header.map((cell) => terminal.paint("dim", cell)), ...rows]),
    pageNote(sessions.length, total),
    sessions.some(({ process }) => process === "gone") && [
      "`spine reap --apply` frees the work of those that are gone.",
    ],
  );
}

export function sessionText(session: SessionDetail, terminal: Terminal): string {
  const facts = [
    ["since", localMinute(session.createdAt)],
    ["last active", localMinute(session.lastActiveAt)],
    session.endedAt ? ["ended", localMinute(session.endedAt)] : ["process", session.process ?? ""],
    ["work", totalsText(session)],
    ...idRows(session, terminal),
  ];
  const tasks = session.touched.map(({ id, status, title }) => [id, statusText(status, terminal), shorten(title, 80)]);
  return paragraphs(
    [heading(session, terminal), ...indented(terminal.table(facts))],
    terminal.section("Tasks", terminal.table(tasks)),
    terminal.section("Files", session.files),
  );
}

function holder({ agent, sessionId, taskId }: LiveClaim): string {
  return `${agent} (${sessionId}${taskId && `, ${taskId}`})`;
}

export function claimText({ task, claimed, released, collisions }: ClaimReceipt, terminal: Terminal): string {
  if (claimed.length === 0) return `Released ${plural(released.length, "claim")}.`;
  return [
    `Claimed ${claimed.length === 1 ? claimed[0] : plural(claimed.length, "path")}${task ? ` for ${task}` : ""}.`,
    ...collisions.map(
      (other) =>
        `${terminal.paint("red", "Collision:")} ${holder(other)} has claimed ${other.path} since ${localMinute(other.claimedAt)}.`,
    ),
  ].join("\n");
}

export function claimsText({ claims, total }: { claims: ClaimRow[]; total: number }, terminal: Terminal): string {
  if (total === 0) return "No files are claimed.";
  const rows = claims.map((claim) => [
    claim.path,
    holder(claim),
    localMinute(claim.claimedAt),
    claim.collidesWith.length > 0
      ? terminal.paint("red", `collides with ${shorten([...new Set(claim.collidesWith.map(holder))].join(", "))}`)
      : "",
  ]);
  return paragraphs(terminal.table(rows), pageNote(claims.length, total));
}

export function reapText({ reap, keep, applied }: ReapPlan & { applied: boolean }, terminal: Terminal): string {
  if (reap.length + keep.length === 0) return "No session is open.";
  const section = (title: string, sessions: JudgedSession[]): string[] => {
    const rows = sessions.map(({ id, agent, why, tasks, claims }) => {
      return [id, shorten(agent, 40), why, `${plural(tasks.length, "task")}, ${plural(claims, "claim")}`];
    });
    return terminal.section(title, terminal.table(rows));
  };
  const outcome = applied
    ? "Their tasks are pending again and their claims are gone."
    : "Nothing was written. Add --apply to free their tasks and claims.";
  return paragraphs(section(applied ? "Reaped" : "Would reap", reap), section("Kept", keep), [
    reap.length > 0 ? outcome : "Nothing to reap.",
  ]);
}
