import type { KnownBinding } from "../merge/view.ts";
import type { Store } from "./store.ts";

/** The bindings of Claude Code's tasks whose key starts with `prefix`, newest task first. */
export function nativeBindings(store: Store, prefix: string): KnownBinding[] {
  const sql = `SELECT task_id AS taskId, surface, key, digest, line, status FROM bindings CROSS JOIN tasks ON id = task_id
    WHERE surface = 'native-tasks' AND key >= ? AND key < ? ORDER BY seq DESC`;
  return store.prepare(sql).all(prefix, `${prefix}\u{10ffff}`) as KnownBinding[];
}
