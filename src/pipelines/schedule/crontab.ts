import { SpineError } from "../../core/errors.ts";
import { outputOf, runProgram } from "../workspace/programs.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Daily, type Scheduler, shellWord } from "./scheduler.ts";

const HINT = "Run `spine schedule --as cron` and add its line with `crontab -e`.";
const NO_CRONTAB = /no crontab for|can't open .*No such file/i;

// Cron ends a command at a bare %. Escaped outside the quotes, it cannot pair with a backslash in the path.
const cronWord = (word: string): string => shellWord(word).replaceAll("%", "'\\%'");

function entry({ env, claudeHome }: Workspace, { name, time, command }: Daily): string {
  const [hour, minute] = time.split(":").map(Number);
  const setting = env.CLAUDE_CONFIG_DIR ? `CLAUDE_CONFIG_DIR=${cronWord(claudeHome)} ` : "";
  return `${minute} ${hour} * * * ${setting}${command.map(cronWord).join(" ")} >/dev/null # ${name}\n`;
}

/** Puts `line` where the workspace's own line is, or else last. Every other line stays as it is. */
function rewrite({ env, root }: Workspace, { name }: Daily, line: string): boolean {
  const place = { cwd: root, env: { ...env, LC_ALL: "C" } };
  const listed = runProgram(["crontab", "-l"], place);
  if (line === "" && listed.failure?.endsWith("not found on the PATH")) return false;
  // Any other failure must not pass for an empty table, which would then replace the real one.
  if (!NO_CRONTAB.test(listed.failure ?? "")) outputOf(listed, "scheduler-failed", "read your crontab", HINT);
  const before = listed.failure ? "" : listed.stdout.replace(/(?<=[^\n])$/, "\n");
  if (before.includes("\ufffd"))
    throw new SpineError("scheduler-failed", "Your crontab is not UTF-8, so a rewrite would alter it.", HINT);
  const lines = before.split(/(?<=\n)/);
  const isOwn = (text: string): boolean => text.trimEnd().endsWith(` # ${name}`);
  const own = lines.findIndex(isOwn);
  const others = lines.filter((text) => !isOwn(text));
  const input = others.toSpliced(own < 0 ? others.length : own, 0, line).join("");
  if (input === before) return false;
  outputOf(runProgram(["crontab", "-"], { ...place, input }), "scheduler-failed", "write your crontab", HINT);
  return true;
}

export const CRONTAB: Scheduler = {
  place: () => "your crontab",
  entry,
  install: (workspace, daily) => rewrite(workspace, daily, entry(workspace, daily)),
  remove: (workspace, daily) => rewrite(workspace, daily, ""),
};
