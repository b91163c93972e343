import { place } from "../../core/item.ts";
import { plural, shorten } from "../../core/text.ts";
import type { MigrationStatus, SurfaceStatus } from "../../pipelines/migration.ts";
import { NOTHING_FOUND } from "../../pipelines/reports/import-digest.ts";
import type { SyncReport } from "../../pipelines/sync/sync.ts";
import { indented, moreLine, paragraphs, type Style, type Terminal } from "./terminal.ts";

const SHOWN_EDITS = 20;
const DIFF_STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

export function syncText({ applied, diff, edits, run }: SyncReport, terminal: Terminal): string {
  if (!applied) return diff.replace(/^[-+@].*/gm, (line) => terminal.paint(DIFF_STYLES[line.charAt(0)] ?? "dim", line));
  if (run === null) return "Nothing was written to any source. .spine/TASKS.md is up to date.";
  const rows = terminal.table(
    edits.slice(0, SHOWN_EDITS).map((edit) => [edit.task, edit.to, place(edit), shorten(edit.title, 60)]),
  );
  rows.push(...moreLine(edits.length, SHOWN_EDITS));
  return paragraphs(
    [`Wrote ${plural(edits.length, "edit")} as run ${run}.`, ...indented(rows)],
    [`To take them back: spine undo ${run}`],
  );
}

const STATE_STYLES: Record<SurfaceStatus["state"], Style> = {
  absent: "dim",
  found: "yellow",
  imported: "cyan",
  verified: "green",
  retired: "dim",
};

function nextStep({ state, errors, unimported }: SurfaceStatus): string {
  if (state === "retired") return "";
  if (state === "verified") return "spine retire";
  if (errors > 0) return `repair ${plural(errors, "unreadable file")}`;
  return unimported > 0 ? "spine import" : "spine drift";
}

export function migrationText({ surfaces }: MigrationStatus, terminal: Terminal): string {
  const present = surfaces.filter(({ state }) => state !== "absent");
  if (present.length === 0) return NOTHING_FOUND.join("\n");
  const rows = present.map((status) => [
    status.surface,
    terminal.paint(STATE_STYLES[status.state], status.state),
    ...[status.items, status.skipped, status.unimported, status.drift].map((count) => String(count || "-")),
    nextStep(status),
  ]);
  const absent = surfaces.filter(({ state }) => state === "absent").map(({ surface }) => surface);
  return paragraphs(
    terminal.table(
      [["surface", "state", "items", "skipped", "unimported", "drift", "next"], ...rows],
      (column) => column > 1 && column < 6,
    ),
    present.some(({ state }) => state === "verified") && [
      "Once you no longer write to a verified surface: spine retire <surface>",
    ],
    absent.length > 0 && [terminal.paint("dim", `Not found here: ${absent.join(", ")}.`)],
  );
}
