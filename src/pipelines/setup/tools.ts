/** The tools of Claude Code whose use the hooks record. */
export const EDIT_TOOLS: readonly string[] = ["Edit", "Write", "MultiEdit", "NotebookEdit"];
export const TASK_TOOLS: readonly string[] = ["TaskCreate", "TaskUpdate", "TodoWrite"];
