import { plural } from "../../core/text.ts";
import { localMinute } from "../../core/time.ts";
import type { AuditReport, RebuildResult } from "../../pipelines/audit.ts";
import type { RestoreResult } from "../../pipelines/snapshot/restore.ts";
import type { Snapshot } from "../../pipelines/snapshot/shelf.ts";
import { affectedLines, confirmLine } from "./gate.ts";
import { indented, paragraphs, type Terminal } from "./terminal.ts";

const SHOWN_DAMAGE = 10;

const sizeOf = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

export function snapshotText({ number, file, bytes, anchor }: Snapshot): string {
  return `Saved and checked snapshot ${number} (${plural(anchor.eventId, "event")}, ${sizeOf(bytes)}): ${file}`;
}

export function snapshotsText(snapshots: Snapshot[], terminal: Terminal): string {
  const [newest] = snapshots;
  if (!newest) return "No snapshots yet. `spine snapshot` takes one.";
  const rows = snapshots.map(({ number, at, reason, anchor, bytes }) => [
    String(number),
    localMinute(at),
    reason,
    plural(anchor.eventId, "event"),
    sizeOf(bytes),
  ]);
  return paragraphs(
    terminal.table(rows, (column) => column === 0 || column > 2),
    [
      `They are in ${newest.file.slice(0, newest.file.lastIndexOf("/"))}. \`spine restore <number>\` previews going back to one.`,
    ],
  );
}

const PRESENT: Readonly<Record<RestoreResult["present"], string>> = {
  sound: "The present store is saved as a snapshot first.",
  damaged: "The present store is damaged, so what would be lost cannot be listed. A copy of it is kept.",
  unreadable: "The present store cannot be read, so what would be lost cannot be listed. A copy of it is kept.",
  missing: "There is no store now.",
};

function changeLines(result: RestoreResult, terminal: Terminal): string[] {
  const { applied, eventsLost, eventsRegained, tasks, steps } = result;
  if (eventsLost === null) return [];
  if (eventsLost === 0 && !eventsRegained) return ["It holds the same events as the present store."];
  const [takes, brings] = applied ? ["took", "brought"] : ["takes", "brings"];
  const events = [
    eventsLost > 0 && `${takes} back ${plural(eventsLost, "event")}`,
    eventsRegained && `${brings} in ${plural(eventsRegained, "event")}`,
  ];
  const changed = [steps > 0 && plural(steps, "in-session step"), tasks.length > 0 && plural(tasks.length, "task")];
  const both = (parts: unknown[]): string => parts.filter(Boolean).join(" and ");
  return [
    `It ${both(events)}, changing ${both(changed) || "no task"}${tasks.length > 0 ? ":" : "."}`,
    ...affectedLines(tasks, terminal),
  ];
}

export function restoreText(result: RestoreResult, terminal: Terminal): string {
  const { confirm, from, lastEventAt, passedOver, present, snapshot } = result;
  const source = `${from}${lastEventAt ? `, last changed ${localMinute(lastEventAt)}` : ""}`;
  const changes = changeLines(result, terminal);
  if (confirm === null) {
    const aside =
      present === "sound" ? `To take this back: spine restore ${snapshot}` : `The damaged store is kept as ${snapshot}`;
    return paragraphs([`Restored ${source}.`], changes, snapshot !== null && [aside]);
  }
  return paragraphs(
    passedOver.map((file) => `Passed over, as it is damaged: ${file}`),
    [`This would restore ${source}.`, PRESENT[present]],
    changes,
    [confirmLine(confirm, terminal)],
  );
}

export function auditText({ events, snapshots, damage, damageCount, fix }: AuditReport, terminal: Terminal): string {
  if (fix === null) {
    if (events === 0) return "Nothing is recorded yet, so there is nothing to audit.";
    const anchors = snapshots > 0 ? ` and agrees with ${plural(snapshots, "snapshot")}` : "";
    const gap = snapshots > 0 ? "" : "\nWith no snapshot, a cut end of the log could go unseen: run `spine snapshot`.";
    return `${terminal.paint("green", "Sound.")} The log of ${plural(events, "event")} is unbroken${anchors}, and every table matches it.${gap}`;
  }
  const more = damageCount > SHOWN_DAMAGE ? [`and ${plural(damageCount - SHOWN_DAMAGE, "more fault")}`] : [];
  const lines = damage.slice(0, SHOWN_DAMAGE).map(({ message }) => message);
  return paragraphs([terminal.paint("red", "The store is damaged."), ...indented([...lines, ...more])], [fix]);
}

export function rebuildText({ changed, events, rebuilt, snapshot }: RebuildResult): string {
  if (!changed) return `Every table already matches the log of ${plural(events, "event")}. Nothing was changed.`;
  const rows = rebuilt > 0 ? `Rebuilt ${plural(rebuilt, "task or session", "tasks or sessions")} from the log. ` : "";
  return `${rows}Every guard is in place.\nSnapshot taken first: ${snapshot}`;
}
