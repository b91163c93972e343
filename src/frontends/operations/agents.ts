import { operation } from "../operation.ts";
import { hookCommand } from "./hook-command.ts";
import { PLANS } from "./plans.ts";
import { SESSIONS } from "./sessions.ts";

export const AGENTS = [
  ...PLANS,
  ...SESSIONS,
  operation({
    name: "setup claude",
    about: "Show the hooks and MCP entry for Claude Code; with --apply, merge them into the project's settings",
    access: "write",
    callers: ["cli"],
    input: {
      apply: { type: "boolean", about: "Write the changes" },
      remove: { type: "boolean", about: "Take Spine's entries out instead" },
      guard: { type: "boolean", about: "Also add the workflow guard, which can refuse edits and commands" },
      local: { type: "boolean", about: "Use .claude/settings.local.json, which is not shared" },
      project: { type: "string", about: "The folder that Claude Code is started in (default: the root)" },
    },
    run: async (workspace, input) =>
      (await import("../../pipelines/setup/claude.ts")).setUpClaude(workspace, input, process.argv[1] as string),
    text: async (report, terminal, { remove }) =>
      (await import("../text/setup.ts")).setupText(report, terminal, remove),
  }),
  operation({
    name: "mcp",
    about: "Serve the agents' tools over MCP, on stdin and stdout",
    access: "write",
    callers: ["cli"],
    input: {},
    ownsOutput: true,
    run: async (workspace): Promise<void> => (await import("../mcp/server.ts")).serveMcp(workspace),
    text: () => "",
  }),
  hookCommand("hook", "Record the Claude Code event on stdin; always exits with 0"),
  hookCommand("statusline", "Print your session's active task, for Claude Code's status line"),
  operation({
    name: "completions",
    about: "Print a completion script for your shell",
    access: "read",
    callers: ["cli"],
    input: {
      shell: {
        type: "string",
        about: "The shell",
        choices: ["bash", "zsh", "fish", "powershell"],
        required: true,
        positional: true,
      },
    },
    run: async (_, { shell }): Promise<{ script: string }> => ({
      script: (await import("../cli/completions.ts")).completionScript(shell),
    }),
    text: ({ script }) => script,
    verbatim: () => true,
  }),
] as const;
