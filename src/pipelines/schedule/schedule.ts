import { hash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { SpineError } from "../../core/errors.ts";
import { storeSuffix } from "../snapshot/shelf.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { CRONTAB } from "./crontab.ts";
import { JOB_FILE } from "./job-file.ts";
import type { Daily } from "./scheduler.ts";
import { WINDOWS_TASK } from "./windows.ts";

const SCHEDULERS = { job: JOB_FILE, cron: CRONTAB, windows: WINDOWS_TASK };
type Form = keyof typeof SCHEDULERS;

export interface ScheduleInput {
  as?: Form | undefined;
  time?: string | undefined;
  install?: boolean | undefined;
  remove?: boolean | undefined;
}

export interface ScheduleResult {
  as: Form;
  time: string;
  place: string;
  /** The job file, the crontab line or the schtasks command. Null after --remove. */
  entry: string | null;
  action: "printed" | "installed" | "removed";
  changed: boolean;
}

function clockTime(typed: string): string {
  const time = typed.trim().padStart(5, "0");
  if (/^(?:[01]\d|2[0-3]):[0-5]\d$/.test(time) && typed.trim().length > 3) return time;
  throw new SpineError("bad-input", `"${typed}" is not a time of day.`, "Write it as HH:MM, such as 05:00 or 17:30.");
}

const SYSTEM_FORM: Form = process.platform === "win32" ? "windows" : "cron";

const usualForm = ({ root }: Workspace): Form => (existsSync(join(root, "cron", "jobs")) ? "job" : SYSTEM_FORM);

function dailyReconcile(workspace: Workspace, time: string, script: string): Daily {
  const store = storeSuffix(workspace) ? ["--db", workspace.storePath] : [];
  const command = [process.execPath, realpathSync(script), "reconcile", "--root", workspace.root, ...store];
  if ([...command, workspace.claudeHome].some((word) => /\p{Cc}/u.test(word)))
    throw new SpineError("bad-path", "A path with a control character cannot be scheduled.", "Rename that folder.");
  return { name: `task-spine-${hash("sha256", `${workspace.root}\n${store}`).slice(0, 10)}`, time, command };
}

/** `script` is the file that Node was started with. */
export function schedule(workspace: Workspace, input: ScheduleInput, script: string): ScheduleResult {
  const { as = usualForm(workspace), install, remove } = input;
  if (install && remove) throw new SpineError("bad-input", "--install and --remove are opposites.", "Give one.");
  const scheduler = SCHEDULERS[as];
  const daily = dailyReconcile(workspace, clockTime(input.time ?? "05:00"), script);
  const facts = { as, time: daily.time, place: scheduler.place(workspace, daily) };
  if (remove) {
    const forms = new Set([as, input.as ?? SYSTEM_FORM]);
    const removed = [...forms].filter((form) => SCHEDULERS[form].remove(workspace, daily));
    const places = (removed.length > 0 ? removed : [...forms]).map((form) => SCHEDULERS[form].place(workspace, daily));
    const outcome = { as: removed[0] ?? as, place: places.join(", "), changed: removed.length > 0 };
    return { ...facts, ...outcome, entry: null, action: "removed" };
  }
  const entry = scheduler.entry(workspace, daily);
  if (!install) return { ...facts, entry, action: "printed", changed: false };
  return { ...facts, entry, action: "installed", changed: scheduler.install(workspace, daily) };
}
