import { type StalePlace, stalePlaces } from "../../core/store/known-drift.ts";
import { takeableTasks } from "../../core/store/plan-queries.ts";
import { activeSessions, heldTasks } from "../../core/store/session-queries.ts";
import type { Task } from "../../core/task.ts";
import { readyFilter } from "../plans/ready.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { sessionOf, type Worker } from "./caller.ts";
import { rivalClaims } from "./claims.ts";
import { processState } from "./process.ts";

/** Lists stop here, so that a brief is as quick in a large workspace as in a small one. */
export const BRIEF_COUNTS_TO = 100;

type Named = Pick<Task, "id" | "title">;

export interface Brief {
  held: Named[];
  ready: Named[];
  drifted: StalePlace[];
  /** Other sessions that are open, and how many of those have lost their process. */
  others: number;
  gone: number;
}

/** What an agent should know as it starts. */
export function briefFor(workspace: Workspace, worker: Worker): Brief {
  return workspace.read((store) => {
    const own = sessionOf(store, worker);
    const others = activeSessions(store).filter(({ id }) => id !== own?.id);
    return {
      held: own ? heldTasks(store, own.id) : [],
      ready: takeableTasks(store, readyFilter(workspace.now()), BRIEF_COUNTS_TO),
      drifted: stalePlaces(store, BRIEF_COUNTS_TO),
      others: others.length,
      gone: others.filter((session) => processState(session) === "gone").length,
    };
  });
}

export interface WorkStatus {
  task: Named | null;
  /** The paths that other sessions are editing too. */
  collisions: string[];
}

export function statusOf(workspace: Workspace, worker: Worker): WorkStatus {
  return workspace.read((store) => {
    const session = sessionOf(store, worker);
    if (!session) return { task: null, collisions: [] };
    const [task] = heldTasks(store, session.id);
    const collisions = [...new Set(rivalClaims(store, session.id).map(({ meets }) => meets))];
    return { task: task ? { id: task.id, title: task.title } : null, collisions };
  });
}
