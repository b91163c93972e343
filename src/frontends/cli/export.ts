import { type ExportFormat, type ExportResult, streamExport } from "../../pipelines/export/export.ts";
import type { Workspace } from "../../pipelines/workspace/workspace.ts";
import { inert } from "../text/terminal.ts";
import { isTerminal, write } from "./output.ts";

export function printExport(workspace: Workspace, format: ExportFormat = "jsonl"): ExportResult {
  const shown = isTerminal("stdout") ? inert : String;
  const emit = (text: string): void => write("stdout", shown(text));
  return { format, file: null, records: streamExport(workspace, format, emit, process.argv.includes("--json")) };
}
