import { on } from "node:events";
import { emitKeypressEvents, type Key } from "node:readline";
import { createInterface } from "node:readline/promises";
import { SpineError } from "../../core/errors.ts";
import {
  FINDING_MEANINGS,
  type Finding,
  type FindingKind,
  isFixedBy,
  RESOLUTION_LABELS,
  type Resolution,
} from "../../core/finding.ts";
import { startTriage, type Triage, type TriageResult } from "../../pipelines/settle/triage.ts";
import type { Workspace } from "../../pipelines/workspace/workspace.ts";
import { findingLines } from "../text/drift.ts";
import { indented, Terminal } from "../text/terminal.ts";
import { fitted } from "./output.ts";

const SHOWN_PLACES = 6;

// No key has two meanings, so a hand that runs ahead never settles a finding in a way it did not mean.
const KEYS: Readonly<Record<Resolution, string>> = {
  done: "d",
  reported_done: "r",
  open: "o",
  cancel: "c",
  keep_store: "k",
  take_source: "t",
  merge: "m",
  apart: "a",
  dismiss: "x",
};

/** What triage needs of a terminal. */
export interface Console {
  terminal: Terminal;
  print(text: string): void;
  /** The next key, or undefined once input has ended or was interrupted. */
  key(): Promise<string | undefined>;
  line(prompt: string): Promise<string>;
}

function card(triage: Triage, finding: Finding, terminal: Terminal): string {
  const { kind, level, task, title, status, actions, fix } = finding;
  const choice = (key: string, label: string): string => `${terminal.paint("bold", `[${key}]`)} ${label}`;
  const doneLabel = finding.offered ? "done, with that evidence" : "done, give proof";
  const answers = (Object.keys(KEYS) as Resolution[])
    .filter((action) => actions.includes(action))
    .map((action) => choice(KEYS[action], action === "done" ? doneLabel : RESOLUTION_LABELS[action]));
  const moves = [choice("s", "skip"), choice("n", "next kind"), choice("u", "undo"), choice("q", "quit")];
  return [
    "",
    `${triage.index + 1}/${triage.findings.length}  ${terminal.paint(level === "drift" ? "red" : "yellow", kind)}: ${FINDING_MEANINGS[kind]}`,
    `${task}  ${status}  ${terminal.paint("bold", title)}`,
    ...indented(findingLines(finding, terminal, SHOWN_PLACES)),
    ...(isFixedBy(finding, "sync") ? [`  If the store is right, skip it and run: ${fix}`] : []),
    answers.join("  "),
    moves.join("  "),
  ].join("\n");
}

/** Acts on one key. Returns what to say, or undefined for a key that means nothing here. */
async function press(
  triage: Triage,
  finding: Finding | undefined,
  key: string,
  io: Console,
): Promise<string | undefined> {
  if (key === "u") return triage.undo() ? "Undone." : "There is nothing to undo.";
  if (!finding) return undefined;
  if (key === "s" || key === "n") {
    triage.skip(key === "n");
    return key === "n" ? `Skipped the rest of ${finding.kind}.` : "Skipped.";
  }
  const action = finding.actions.find((known) => KEYS[known] === key);
  if (!action) return undefined;
  const asks = action === "done" && !finding.offered;
  const evidence = asks
    ? await io.line("Evidence (a file, commit, URL or check result; empty goes back): ")
    : undefined;
  if (evidence?.trim() === "") return "Not settled.";
  await triage.settle(finding, { action, evidence });
  return io.terminal.paint("green", `Settled: ${RESOLUTION_LABELS[action]}.`);
}

export async function triageLoop(triage: Triage, io: Console): Promise<TriageResult> {
  let said: string | undefined = "";
  while (triage.findings.length > 0) {
    const finding = triage.current();
    if (said !== undefined)
      io.print(
        finding ? card(triage, finding, io.terminal) : "\nThat was the last. [u] undo, or any other key to finish",
      );
    const key = (await io.key())?.toLowerCase();
    if (key === undefined || key === "q" || (!finding && key !== "u")) break;
    try {
      said = await press(triage, finding, key, io);
    } catch (error) {
      if (!(error instanceof SpineError)) throw error;
      said = `${io.terminal.paint("red", error.message)}\n${error.hint}`;
    }
    if (said) io.print(said);
  }
  return triage.result();
}

/** It talks on stderr, so that stdout holds the result alone. */
function openConsole(): Console & { close(): void } {
  const { stdin: input, stderr: output } = process;
  const terminal = new Terminal(output.hasColors(), output.columns || undefined);
  emitKeypressEvents(input);
  const listen = () => {
    input.setRawMode(true).resume();
    return on(input, "keypress", { close: ["end", "close"] });
  };
  let keys = listen();
  return {
    terminal,
    print: (text) => output.write(terminal.finish(`${fitted("stderr", text)}\n`)),
    async key() {
      const [text, key] = ((await keys.next()).value ?? []) as [string?, Key?];
      const interrupts = key?.name === "escape" || (key?.ctrl && (key.name === "c" || key.name === "d"));
      return !key || interrupts ? undefined : (text ?? "");
    },
    async line(prompt) {
      await keys.return?.();
      const reader = createInterface({ input, output });
      const closed = new Promise<undefined>((resolve) => reader.once("close", resolve));
      const answer = await Promise.race([reader.question(prompt).catch(() => undefined), closed]);
      if (answer === undefined) output.write("\n");
      reader.close();
      keys = listen();
      return answer ?? "";
    },
    close() {
      void keys.return?.();
      input.setRawMode(false).pause();
    },
  };
}

export async function runTriage(workspace: Workspace, kinds: FindingKind[] | undefined): Promise<TriageResult> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    const hint = "In a script, list the findings with `spine drift --json` and settle them with `spine resolve`.";
    throw new SpineError("no-terminal", "Triage needs a terminal to read keys from.", hint);
  }
  const triage = await startTriage(workspace, kinds);
  workspace.progress("");
  const io = openConsole();
  try {
    return await triageLoop(triage, {
      ...io,
      print: (text) => {
        workspace.progress("");
        io.print(text);
      },
    });
  } finally {
    io.close();
  }
}
