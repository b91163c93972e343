import { place, SURFACES } from "../../core/item.ts";
import { plural, shorten } from "../../core/text.ts";
import type { SyncReport } from "../../pipelines/sync/sync.ts";
import { operation, PEOPLE, SCRIPTS } from "../operation.ts";
import { failsIfUnreadable, problemLines } from "./shared.ts";

const texts = () => import("../text/sync.ts");
const migration = () => import("../../pipelines/migration.ts");

/** A preview's stdout is the diff alone, so all else about it goes to stderr. */
function syncNotes(report: SyncReport): string[] {
  const notes = [
    ...problemLines(report),
    ...report.left.map((left) => `not written: ${place(left)} (${left.task}): ${left.why}`),
  ];
  if (report.applied) return notes;
  const rows = report.edits.filter(({ surface }) => surface === "command-centre");
  const next =
    report.edits.length > 0
      ? `${plural(report.edits.length, "edit")}, not written yet. Next: spine sync --apply`
      : "Nothing to sync.";
  return [
    ...rows.map(({ file, task, title }) => `${file}: would set "${shorten(title, 70)}" (${task}) to done`),
    ...notes,
    next,
  ];
}

export const SYNC = [
  operation({
    name: "sync",
    about: "Show the edits that fix the sources; --apply writes them",
    access: "write",
    callers: PEOPLE,
    input: {
      apply: { type: "boolean", about: "Write them, keeping backups" },
      expect: { type: "string", about: "Write only if the edits are those of the preview with this token" },
    },
    async run(workspace, { apply, expect }) {
      const { applySync, previewSync } = await import("../../pipelines/sync/sync.ts");
      return apply ? applySync(workspace, expect) : previewSync(workspace);
    },
    text: async (report, terminal) => (await texts()).syncText(report, terminal),
    verbatim: ({ applied }) => !applied,
    warnings: syncNotes,
    exitCode: (report) => (report.left.some(({ failed }) => failed) ? 1 : failsIfUnreadable(report)),
  }),
  operation({
    name: "status",
    about: "Show each surface as found, imported, verified or retired",
    access: "read",
    callers: PEOPLE,
    input: {},
    run: async (workspace) => (await migration()).migrationStatus(workspace),
    text: async (status, terminal) => (await texts()).migrationText(status, terminal),
    warnings: problemLines,
    exitCode: failsIfUnreadable,
  }),
  operation({
    name: "retire",
    about: "Stop reading a verified surface; nothing is deleted",
    access: "write",
    callers: SCRIPTS,
    input: {
      surface: { type: "string", about: "The surface", choices: SURFACES, required: true, positional: true },
      undo: { type: "boolean", about: "Read it again" },
    },
    run: async (workspace, { surface, undo }) => (await migration()).retireSurface(workspace, surface, undo),
    text: ({ surface, retired }) =>
      retired
        ? `Retired ${surface}: it is no longer read or written, and its files and tasks stay.\nTo read it again: spine retire ${surface} --undo`
        : `${surface} is read again. Next: spine import`,
  }),
] as const;
