import { writeFileSync } from "node:fs";
import { extname } from "node:path";
import { CommanderError } from "commander";
import { compact } from "../../core/collections.ts";
import { deliverWaiting } from "../../pipelines/capture/waiting.ts";
import { creditCaller } from "../../pipelines/sessions/caller.ts";
import { openWorkspace } from "../../pipelines/workspace/workspace.ts";
import { invoke, refusalOf } from "../invoke.ts";
import type { Operation, ReportFormat } from "../operation.ts";
import { Terminal } from "../text/terminal.ts";
import { fitted, isTerminal, progressLine, stdoutTerminal, warn, write } from "./output.ts";
import { type CommonOptions, programOf } from "./program.ts";

const FORMAT_OF_ENDING: Record<string, string> = {
  ".md": "markdown",
  ".html": "html",
  ".htm": "html",
  ".xml": "junit",
  ".json": "json",
};

async function rendered(
  operation: Operation,
  result: unknown,
  input: never,
  format: string,
  toFile: boolean,
): Promise<string> {
  if (format === "json") return `${JSON.stringify(result)}\n`;
  if (format !== "text" && operation.report) return operation.report(result, format as ReportFormat, input);
  const terminal = toFile ? new Terminal(false, 160) : stdoutTerminal();
  const text = await operation.text(result, terminal, input);
  const isData = operation.verbatim?.(result);
  if (isData && !isTerminal("stdout")) return text;
  const shown = isData || toFile ? text : fitted("stdout", text);
  return terminal.finish(shown === "" || shown.endsWith("\n") ? shown : `${shown}\n`);
}

async function runOperation(
  operation: Operation,
  given: Record<string, unknown>,
  options: CommonOptions,
): Promise<void> {
  const { root, db, actor, json, out } = options;
  const shownAs = json ? "json" : out === undefined ? (options.format ?? "text") : "text";
  const input = { ...(shownAs === "text" && out === undefined && operation.textDefaults), ...compact(given) } as never;
  const progress = progressLine();
  const workspace = await openWorkspace({ root, db, actor, progress: operation.ownsOutput ? undefined : progress });
  // A server or a hook acts for others, not for whoever started it.
  const hasWritten = operation.ownsOutput ? undefined : creditCaller(workspace);
  const result = await invoke(operation, workspace, "cli", input).finally(async () => {
    progress("");
    if (hasWritten?.()) await deliverWaiting(workspace);
    workspace.close();
  });
  process.exitCode = operation.exitCode?.(result, input) ?? 0;
  if (!operation.ownsOutput && !operation.wasStreamed?.(result))
    write("stdout", await rendered(operation, result, input, shownAs, false));
  warn(operation.warnings?.(result) ?? []);
  if (out === undefined) return;
  const savedAs = options.format ?? FORMAT_OF_ENDING[extname(out).toLowerCase()] ?? shownAs;
  try {
    writeFileSync(out, await rendered(operation, result, input, savedAs, true));
    warn([`Wrote ${out}`]);
  } catch (error) {
    // The work is done and its result is printed, so this is no refusal.
    warn([`error: the report was not saved: ${refusalOf(error).error.message}`]);
    process.exitCode = 1;
  }
}

/** Runs one command line over `groups` of operations, and sets the exit status. */
export async function runCli(
  name: string,
  about: string,
  groups: [string, Operation[]][],
  words: string[],
): Promise<void> {
  const args = words.length === 0 || words[0] === "help" ? [...words.slice(1), "--help"] : words;
  // Declaring only the command that was typed keeps start-up flat as the catalogue grows.
  const typed = groups
    .flatMap(([, operations]) => operations)
    .filter((operation) => operation.name.split(" ")[0] === args[0]);
  try {
    await programOf(name, about, typed.length > 0 ? [["Commands", typed]] : groups, runOperation).parseAsync(args, {
      from: "user",
    });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const refusal = refusalOf(error);
    process.exitCode = 1;
    if (args.includes("--json")) write("stdout", `${JSON.stringify(refusal)}\n`);
    else warn([`error: ${refusal.error.message}`, `  ${refusal.error.hint}`]);
    if (process.env.SPINE_DEBUG && error instanceof Error) warn([error.stack ?? ""]);
  }
}
