import { isDistinctive } from "../../core/erasure/wording.ts";
import { textName } from "../../core/merge/erased.ts";
import type { Store } from "../../core/store/store.ts";
import { unerasedTasks } from "../../core/store/task-rows.ts";
import type { Task } from "../../core/task.ts";

/** Text that more unrelated durable tasks than this hold is common wording, such as a template's. */
export const MAX_HOLDERS = 5;

type Namesake = Pick<Task, "id" | "title" | "tier" | "workstream" | "client">;

/** The other tasks that bear one of `titles`. */
export function namesakesOf(store: Store, ids: string[], titles: Set<string>): Namesake[] {
  const [names, own] = [new Set([...titles].map(textName)), new Set(ids)];
  const namesakes: Namesake[] = [];

  for (const task of unerasedTasks(store, ["id", "title", "tier", "workstream", "client"]))
    if (names.has(textName(task.title)) && !own.has(task.id)) namesakes.push(task);
  return namesakes;
}

/** The namesakes that are the same task again, such as an agent's step or a split. Another workstream's is not. */
export function copiesOf(store: Store, ids: string[], titles: Set<string>): string[] {
  const originals = ids.flatMap((id) => store.findTask(id) ?? []);
  const isBeside = (task: Namesake, original: Task): boolean =>
    (["workstream", "client"] as const).every((field) => !task[field] || task[field] === original[field]);
  const copies = namesakesOf(store, ids, titles).filter(
    (task) => isDistinctive(task.title) && originals.some((original) => isBeside(task, original)),
  );
  return copies.filter(({ tier }) => tier === "durable").length > MAX_HOLDERS ? [] : copies.map(({ id }) => id);
}
