import type { Found, ReadContext } from "../adapter.ts";
import { RowWarnings } from "../foreign-database/cells.ts";
import { withoutRepeats } from "../foreign-database/items.ts";
import { readDatabase, requireTable } from "../foreign-database/open.ts";
import { Table } from "../foreign-database/table.ts";
import { addHistory, addLinks } from "./relations.ts";
import { readTasks } from "./tasks.ts";

export function readStores({ files, settings, historyCursor }: ReadContext, stores: string[]): Found {
  const found: Found = { files: [], items: [], problems: [] };
  for (const file of stores) {
    const warnings = new RowWarnings(file);
    const items = readDatabase(files, file, found.problems, (db) => {
      // Spine's own store can be kept at this path, and must not be imported into itself.
      if (Table.find(db, "write_permit") && Table.find(db, "bindings")) return "own store";
      const tasks = readTasks(requireTable(db, "tasks", ["id", "title"], "a task store"), file, settings, warnings);
      const byId = new Map(tasks.toReversed().map((task) => [task.item.key, task]));
      const savedAt = new Date(files.stat(file)?.mtimeMs ?? 0).toISOString();
      addHistory(Table.find(db, "task_events"), byId, savedAt, warnings);
      const links = Table.find(db, "task_links");
      if (links) addLinks(links, byId, warnings);
      return tasks.map(({ item }) => item);
    });
    if (items === "own store") continue;
    found.files.push(file);
    if (!items) continue;
    found.items = withoutRepeats(found.items.concat(items), warnings);
    found.problems.push(...warnings.problems());
  }
  for (const item of found.items) {
    const imported = item.history && historyCursor(item.key);
    if (imported) item.history = item.history?.filter(({ cursor }) => cursor > imported);
  }
  return found;
}
