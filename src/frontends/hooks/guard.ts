import { buffer } from "node:stream/consumers";
import { guardRefusal } from "../../pipelines/workflow/guard.ts";
import { openWorkspace, type Workspace } from "../../pipelines/workspace/workspace.ts";
import { write } from "../cli/output.ts";

/** Answers a PreToolUse hook. Silence leaves the decision to Claude Code's own permissions. */
export async function answerGuard(workspace: Workspace): Promise<void> {
  try {
    const call = JSON.parse(new TextDecoder().decode(await buffer(process.stdin)));
    // The hook runs wherever the agent last changed to, which may be outside the workspace.
    const project = workspace.hasStore ? undefined : workspace.env.CLAUDE_PROJECT_DIR;
    const guarded = project ? await openWorkspace({ cwd: project }) : workspace;
    const reason = guardRefusal(guarded, call);
    guarded.close();
    if (!reason) return;
    const decision = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason };
    write("stdout", `${JSON.stringify({ hookSpecificOutput: decision })}\n`);
  } catch {
    // A guard that cannot tell must not stop the agent.
  }
}
