import type { Surface } from "../item.ts";
import type { KnownBinding, StoreView } from "../merge/view.ts";
import type { Binding, Status, Task } from "../task.ts";
import { marksOfKind } from "./marks.ts";
import type { Store } from "./store.ts";
import { PART_TABLES, TASKS } from "./tables.ts";

export function importedCount(store: Store): number {
  return (store.prepare("SELECT value FROM counters WHERE name = 'imported'").pluck().get() as number | undefined) ?? 0;
}

/** The count only rises, so that no id is issued twice. */
export function raiseImportedCount(store: Store, count: number): void {
  store
    .prepare("INSERT INTO counters VALUES ('imported', ?) ON CONFLICT DO UPDATE SET value = max(value, excluded.value)")
    .run(count);
}

export function moveLines(
  store: Store,
  moves: Iterable<Pick<KnownBinding, "taskId" | "surface" | "key" | "line">>,
): void {
  const move = store.prepare("UPDATE bindings SET line = ? WHERE task_id = ? AND surface = ? AND key = ?");
  for (const { line, taskId, surface, key } of moves) move.run(line, taskId, surface, key);
}

export function historyCursors(store: Store, surface: Surface): Map<string, string> {
  const sql = "SELECT key, seen ->> 'historyCursor' AS cursor FROM bindings WHERE surface = ? AND cursor IS NOT NULL";
  return new Map(store.prepare(sql).raw().all(surface) as [string, string][]);
}

function knownBindings(store: Store): KnownBinding[] {
  const sql = "SELECT task_id, surface, key, digest, line, status FROM bindings JOIN tasks ON id = task_id";
  const rows = store.prepare(sql).raw().all() as [string, Surface, string, string, number | null, Status][];
  return rows.map(([taskId, surface, key, digest, line, status]) => ({ taskId, surface, key, digest, line, status }));
}

/** The store as the import planner sees it. Use it within one transaction. */
export function viewOf(store: Store): StoreView {
  const isEmpty = store.prepare("SELECT 1 FROM task_events WHERE task_id IS NOT NULL").get() === undefined;
  const edges = (sql: string) => (): [string, string][] => store.prepare(sql).raw().all() as [string, string][];
  return {
    importedCount: importedCount(store),
    bindings: knownBindings(store),
    binding: ({ taskId, surface, key }) => {
      const [binding] = store.select<Binding>(PART_TABLES.bindings, "WHERE task_id = ? AND surface = ? AND key = ?", [
        taskId,
        surface,
        key,
      ]);
      return binding as Binding;
    },
    state: (taskId) => store.taskState(taskId),
    wasIssued: (taskId) => !isEmpty && store.wasIssued(taskId),
    marks: (kind) => marksOfKind(store, kind),
    handMadeTasks: () => [
      ...store.select<Task>(TASKS, "WHERE origin = 'store' AND merged_into IS NULL AND erased_at IS NULL ORDER BY seq"),
    ],
    dependencies: edges("SELECT from_task, to_task FROM task_links WHERE link_type = 'blocked_by'"),
    parents: edges("SELECT id, parent FROM tasks WHERE parent IS NOT NULL"),
  };
}
