import type { SourceItem } from "../../core/item.ts";
import type { RowWarnings } from "./cells.ts";

/** The first item of each key. A table may have no primary key, and two databases may be copies. */
export function withoutRepeats(items: SourceItem[], warnings: RowWarnings): SourceItem[] {
  const byKey = new Map<string, SourceItem>();
  for (const item of items) {
    const first = byKey.get(item.key);
    if (first) warnings.add(item.key, `a row of ${first.file} has the same id and was read instead.`);
    else byKey.set(item.key, item);
  }
  return [...byKey.values()];
}
