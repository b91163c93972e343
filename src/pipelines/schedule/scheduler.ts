import type { Workspace } from "../workspace/workspace.ts";

/** A daily run of one command. */
export interface Daily {
  /** Tells this workspace's entry from another's. */
  name: string;
  /** HH:MM on the machine's clock. */
  time: string;
  /** The program and its arguments, with absolute paths. */
  command: string[];
}

/** One way to run a command every day. `install` and `remove` return whether they changed anything. */
export interface Scheduler {
  /** Where the entry lives, as a person would look for it. */
  place(workspace: Workspace, daily: Daily): string;
  entry(workspace: Workspace, daily: Daily): string;
  install(workspace: Workspace, daily: Daily): boolean;
  remove(workspace: Workspace, daily: Daily): boolean;
}

/** A word as sh reads it. */
export function shellWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
