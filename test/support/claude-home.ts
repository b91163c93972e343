import { join } from "node:path";
import { encodeProjectPath } from "../../src/adapters/claude-home.ts";
import { writeFiles } from "./workspace.ts";

/** A session id that starts with eight copies of a hex digit. */
export const sessionId = (digit) => `${digit.repeat(8)}-1234-4abc-8def-0123456789ab`;

/** Writes what Claude Code leaves in its config folder for a session started in `cwd`. */
export function writeSession(home, { id, cwd, list = id, tasks = [], todos, recordsCwd = true }) {
  const json = JSON.stringify;
  writeFiles(home, {
    [join("projects", encodeProjectPath(cwd), `${id}.jsonl`)]: recordsCwd ? `${json({ type: "user", cwd })}\n` : "",
    ...Object.fromEntries(tasks.map((task) => [`tasks/${list}/${task.id}.json`, json({ status: "pending", ...task })])),
    ...(todos && { [`todos/${id}-agent-${id}.json`]: json(todos) }),
  });
}
