import type { SourceItem } from "../item.ts";
import { isRow } from "../matching/rows.ts";
import { afterMerges } from "../task.ts";
import { type Entry, follow } from "./entry.ts";
import type { StoreView } from "./view.ts";

const ID = "T-[0-9A-Z]{6}";
/** An id that labels the whole text. Inside a sentence, as in "after T-7K3M9Q", it may name another task. */
const LABEL = new RegExp(`^[[(]?(${ID})(?:[\\])]|:| [-—–] |$)|[[(](${ID})[\\])]\\.?$`);

function idNamedBy({ ref, title, surface }: SourceItem): string | undefined {
  if (isRow({ surface })) return undefined;
  const [, leading, trailing] = LABEL.exec(ref ?? "") ?? LABEL.exec(title) ?? [];
  return leading ?? trailing;
}

/** Attaches written items that are labelled with a task's id, whatever their words. */
export function joinNamedTasks(entries: Entry[], view: StoreView): void {
  let arriving: Map<string | undefined, Entry> | undefined;
  for (const entry of entries) {
    const id = entry.task || entry.skip || entry.follows ? undefined : idNamedBy(entry.item);
    if (id === undefined) continue;
    const task = afterMerges(id, (next) => view.state(next).row);
    if (task?.erasedAt) entry.skip = "erased";
    else if (task && task.kind !== "job") Object.assign(entry, { task: task.id, reason: `names ${id}` });
    else {
      // An earlier store's task may be coming in with this same import.
      arriving ??= new Map(
        entries.filter(({ item, skip }) => item.taskId && !skip).map((one) => [one.item.taskId, one]),
      );
      const named = arriving.get(id);
      if (named) follow(entry, named, `names ${id}`);
    }
  }
}
