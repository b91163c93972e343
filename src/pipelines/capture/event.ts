import type { JsonObject } from "../../adapters/json-file.ts";
import type { Worker } from "../sessions/caller.ts";

/** Where Claude Code keeps a native task or a todo list. */
export interface NativePlace {
  list: string;
  file: string;
  client: string | null;
}

export interface TaskSeen extends NativePlace {
  kind: "task";
  /** As much of the task as is known, in the form of its file. */
  task: JsonObject;
  /** Whether it may be a known task under a new subject. */
  renamed?: boolean;
}

export interface TodosSeen extends NativePlace {
  kind: "todos";
  agent?: string | undefined;
  todos: JsonObject[];
}

export type Happening = { kind: "start" } | { kind: "end" } | { kind: "edit"; path: string } | TaskSeen | TodosSeen;

/** What a hook saw, as plain data, so that it can wait in the inbox. It never holds a file's content. */
export interface AgentEvent {
  at: string;
  worker: Worker;
  happenings: Happening[];
}
