import type { Found, ReadContext } from "../adapter.ts";
import { RowWarnings } from "../foreign-database/cells.ts";
import { withoutRepeats } from "../foreign-database/items.ts";
import { readDatabase } from "../foreign-database/open.ts";
import { cronRunItems } from "./cron-rows.ts";
import { addOutputs } from "./outputs.ts";
import { addMirrors, addSiblingDependencies } from "./relations.ts";
import { readRows } from "./rows.ts";
import { tasksTable } from "./schema.ts";

export function readBoards(context: ReadContext, boards: string[]): Found {
  const found: Found = { files: boards, items: [], problems: [] };
  for (const file of boards) {
    const warnings = new RowWarnings(file);
    const items = readDatabase(context.files, file, found.problems, (db) => {
      const tasks = tasksTable(db);
      const rows = readRows(tasks, file, context.settings, warnings);
      addSiblingDependencies(tasks, rows, warnings);
      addMirrors(context.files, rows);
      addOutputs(db, context.files.root, rows.items);
      for (const run of cronRunItems(tasks, file)) rows.items.push(run);
      const idsAreUnique = tasks.isKeyedBy("id") && found.items.length === 0;
      return idsAreUnique ? rows.items : withoutRepeats(found.items.concat(rows.items), warnings);
    });
    if (!items) continue;
    found.items = items;
    found.problems.push(...warnings.problems());
  }
  return found;
}
