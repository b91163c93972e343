import { buffer } from "node:stream/consumers";
import { guardRefusal } from "../../pipelines/workflow/guard.ts";
import type { Workspace } from "../../pipelines/workspace/workspace.ts";
import { write } from "../cli/output.ts";

/** Answers a PreToolUse hook. Silence leaves the decision to Claude Code's own permissions. */
export async function answerGuard(workspace: Workspace): Promise<void> {
  try {
    const reason = guardRefusal(workspace, JSON.parse(new TextDecoder().decode(await buffer(process.stdin))));
    if (!reason) return;
    const decision = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason };
    write("stdout", `${JSON.stringify({ hookSpecificOutput: decision })}\n`);
  } catch {
    // A guard that cannot tell must not stop the agent.
  }
}
