import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { SpineError } from "../../core/errors.ts";
import { storeSuffix } from "../snapshot/shelf.ts";
import { replaceFile } from "../workspace/replace-file.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Daily, type Scheduler, shellWord } from "./scheduler.ts";

const SIGNATURE = "Written by spine schedule.";

const place = (workspace: Workspace): string => `cron/jobs/spine-reconcile${storeSuffix(workspace)}.md`;

// The time is quoted, since some runtimes read a bare 17:00 as a number. An agent's shell is Git Bash on Windows.
const entry = (_: Workspace, { time, command }: Daily): string => `---
name: Task Spine reconcile
time: "${time}"
days: daily
active: "true"
description: Imports tasks, checks evidence and reports drift. ${SIGNATURE}
---

Run this command once, exactly as it is written:

    ${command.map((word) => shellWord(word.replaceAll(sep, "/"))).join(" ")}

Report what it prints, and say so if it fails. Run none of the commands that it suggests, and edit no file.
`;

/** The job's path, and its text if it is there. Someone else's file of that name is refused. */
function ownFile(workspace: Workspace): [path: string, text: string | undefined] {
  const path = join(workspace.root, place(workspace));
  const text = existsSync(path) ? readFileSync(path, "utf8") : undefined;
  if (text === undefined || text.includes(SIGNATURE)) return [path, text];
  throw new SpineError("not-ours", `${place(workspace)} was not written by Spine.`, "Rename it, then try again.");
}

export const JOB_FILE: Scheduler = {
  place,
  entry,
  install(workspace, daily) {
    const [path, text] = ownFile(workspace);
    if (text === entry(workspace, daily)) return false;
    mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, entry(workspace, daily), 0o644);
    return true;
  },
  remove(workspace) {
    const [path, text] = ownFile(workspace);
    rmSync(path, { force: true });
    return text !== undefined;
  },
};
