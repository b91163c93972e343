import { fstatSync, writeSync } from "node:fs";
import { codeOf } from "../../core/errors.ts";
import { sleep } from "../../core/time.ts";
import { inert, Terminal } from "../text/terminal.ts";
import { wrapped } from "../text/wrap.ts";

const STREAMS = { stdout: 1, stderr: 2 } as const;
type Stream = keyof typeof STREAMS;

// Node's own streams take milliseconds to set up, so they are touched only for a terminal.
export function isTerminal(stream: Stream): boolean {
  return fstatSync(STREAMS[stream]).isCharacterDevice() && process[stream].isTTY === true;
}

export function write(stream: Stream, text: string): void {
  if (isTerminal(stream)) {
    process[stream].write(text);
    return;
  }
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(STREAMS[stream], bytes, written);
    } catch (error) {
      // A reader such as `head` may leave early, and a pipe may be full for a moment.
      if (codeOf(error) === "EPIPE" || codeOf(error) === "EOF") return;
      if (codeOf(error) !== "EAGAIN") throw error;
      sleep(0.2);
    }
  }
}

/** Text for people, wrapped to the terminal's width. A pipe gets whole lines. */
export function fitted(stream: Stream, text: string): string {
  const columns = isTerminal(stream) && process[stream].columns;
  return columns ? wrapped(text, columns) : text;
}

export function warn(lines: string[]): void {
  if (lines.length > 0) write("stderr", `${fitted("stderr", inert(lines.join("\n")))}\n`);
}

export function stdoutTerminal(): Terminal {
  if (!isTerminal("stdout")) return new Terminal(false, 160);
  return new Terminal(process.stdout.hasColors(), process.stdout.columns || undefined);
}

const PROGRESS_AFTER_MS = 300;

/** Shows what long work is doing on one line of a terminal. `show("")` clears it. */
export function progressLine(): (message: string) => void {
  const started = Date.now();
  let shown = false;
  return (message) => {
    if (!shown && (message === "" || Date.now() - started < PROGRESS_AFTER_MS || !isTerminal("stderr"))) return;
    shown = message !== "";
    write("stderr", `\r\x1b[K${message && `${message}…`}`);
  };
}
