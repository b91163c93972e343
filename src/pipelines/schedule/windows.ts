import { dirname } from "node:path";
import { SpineError } from "../../core/errors.ts";
import { type Ended, outputOf, runProgram } from "../workspace/programs.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Daily, Scheduler } from "./scheduler.ts";

const MAX_TASK_RUN = 261;
const HINT = "Create the task in Task Scheduler yourself, or use --as job.";

function taskRun({ command }: Daily): string {
  // Task Scheduler expands %NAME%, and schtasks reads ' as a quote.
  const odd = command.find((word) => /["'%]/.test(word));
  if (odd) throw new SpineError("bad-path", `schtasks cannot take the quote or % in ${odd}.`, HINT);
  const line = command.map((word) => (/^[\w-]+$/.test(word) ? word : `"${word.replace(/\\$/, "\\.")}"`)).join(" ");
  if (line.length <= MAX_TASK_RUN) return line;
  throw new SpineError("bad-path", `The command is over the ${MAX_TASK_RUN} characters that schtasks takes.`, HINT);
}

function creation({ name, time }: Daily, run: string): string[] {
  return ["/create", "/tn", name, "/sc", "daily", "/st", time, "/f", "/tr", run];
}

// Windows looks for the program in the current folder first, so that must not be the workspace.
const schtasks = ({ env }: Workspace, args: string[]): Ended =>
  runProgram(["schtasks", ...args], { env, cwd: dirname(process.execPath) });

export const WINDOWS_TASK: Scheduler = {
  place: (_, { name }) => `the scheduled task ${name}`,
  entry(_, daily) {
    // Command Prompt does not know \", so to it the paths are outside the quotes.
    const run = taskRun(daily).replace(/[&^]/g, "^$&").replaceAll('"', '\\"');
    return `schtasks ${creation(daily, `"${run}"`).join(" ")}\n`;
  },
  install(workspace, daily) {
    outputOf(schtasks(workspace, creation(daily, taskRun(daily))), "scheduler-failed", "create the task", HINT);
    return true;
  },
  remove(workspace, { name }) {
    if (schtasks(workspace, ["/query", "/tn", name]).status === 1) return false;
    const hint = "Delete it in Task Scheduler.";
    outputOf(schtasks(workspace, ["/delete", "/tn", name, "/f"]), "scheduler-failed", "delete the task", hint);
    return true;
  },
};
