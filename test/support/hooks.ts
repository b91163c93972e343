import { expect } from "vitest";
import { cli } from "./spine.ts";

export const CONVERSATION = "1a2b3c4d-0000-4000-8000-000000000001";
export const OTHER_CONVERSATION = "9f8e7d6c-0000-4000-8000-000000000002";

/** Sends Claude Code's events to the built hook. Each returns what the hook told the agent. */
export function hooksAt(root, session = CONVERSATION, env = {}) {
  const send = (event, fields = {}) => {
    const input = JSON.stringify({ session_id: session, cwd: root, hook_event_name: event, ...fields });
    const { status, stdout, stderr } = cli(root, ["hook"], { input, env });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    if (stdout === "") return undefined;
    const { hookEventName, additionalContext } = JSON.parse(stdout).hookSpecificOutput;
    expect(hookEventName).toBe(event);
    return additionalContext;
  };
  const tool = (name, input, response = {}) =>
    send("PostToolUse", { tool_name: name, tool_input: input, tool_response: response });
  const statusline = () => cli(root, ["statusline"], { input: JSON.stringify({ session_id: session }), env }).stdout;
  return { send, tool, statusline };
}
