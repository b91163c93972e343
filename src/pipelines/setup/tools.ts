/** The tools of Claude Code whose use the hooks record or guard. */
export const EDIT_TOOLS: readonly string[] = ["Edit", "Write", "MultiEdit", "NotebookEdit"];
export const TASK_TOOLS: readonly string[] = ["TaskCreate", "TaskUpdate", "TodoWrite"];
export const SHELL_TOOLS: readonly string[] = ["Bash", "PowerShell"];
