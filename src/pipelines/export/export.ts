import { statSync, writeFileSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { SpineError } from "../../core/errors.ts";
import { exportLines } from "../../core/store/export.ts";
import { requireStore } from "../snapshot/snapshot.ts";
import { replaceFile } from "../workspace/replace-file.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { CSV_HEADER, csvRows } from "./csv.ts";
import { isExport, startOf } from "./file-start.ts";

const CHUNK_LENGTH = 2 ** 16;

export type ExportFormat = "jsonl" | "csv";

export interface ExportResult {
  format: ExportFormat;
  /** Null where it went to stdout. */
  file: string | null;
  /** Lines of JSONL, or tasks of CSV. */
  records: number;
}

/** Hands the export to `emit` in chunks, and counts its records. `asJson` makes all of it one JSON value. */
export function streamExport(
  workspace: Workspace,
  format: ExportFormat,
  emit: (text: string) => void,
  asJson = false,
): number {
  requireStore(workspace);
  let [pending, records] = ["", 0];
  const add = (text: string): void => {
    pending += text;
    if (pending.length < CHUNK_LENGTH) return;
    emit(pending);
    pending = "";
  };
  workspace.read((store) => {
    if (format === "csv") {
      const addRow = (row: string): void => add(asJson ? JSON.stringify(row).slice(1, -1) : row);
      if (asJson) add('{"csv":"');
      addRow(CSV_HEADER);
      for (const row of csvRows(store, workspace.now())) {
        addRow(row);
        records++;
      }
      add(asJson ? '"}\n' : "");
    } else {
      const [open, between, close] = asJson ? ["[", ",\n", "]\n"] : ["", "\n", "\n"];
      for (const line of exportLines(store)) add((records++ === 0 ? open : between) + line);
      add(close);
    }
  });
  emit(pending);
  return records;
}

function assertReplaceable(path: string, typed: string): void {
  if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory())
    throw new SpineError("no-folder", `The folder of ${typed} does not exist.`, "Create it, or choose another.");
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return;
  if (stats.isFile() && (isExport(path) || startOf(path).startsWith(CSV_HEADER.slice(0, 40)))) return;
  // SQLite's own files can be empty while they are in use.
  if (stats.isFile() && stats.size === 0 && !/-(?:wal|shm|journal)$|\.lock$/.test(path)) return;
  throw new SpineError("exists", `${typed} exists and is not an earlier export.`, "Choose another name, or move it.");
}

/** Writes the export beside `out` and renames it into place. Only an earlier export is replaced. */
export function exportToFile(workspace: Workspace, out: string, named?: ExportFormat): ExportResult {
  const path = resolve(workspace.cwd, out);
  const format = named ?? (extname(out).toLowerCase() === ".csv" ? "csv" : "jsonl");
  assertReplaceable(path, out);
  let records = 0;
  replaceFile(path, (file) => {
    records = streamExport(workspace, format, (text) => writeFileSync(file, text));
  });
  return { format, file: workspace.shown(path), records };
}
