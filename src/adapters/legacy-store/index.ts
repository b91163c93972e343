import type { Adapter } from "../adapter.ts";
import { findDatabases } from "../foreign-database/find.ts";

export const read: Adapter = async (context) => {
  const stores = findDatabases(context.files, context.settings.paths ?? [".command-centre/tasks.db"]);
  if (stores.length === 0) return { files: [], items: [], problems: [] };
  const { readStores } = await import("./read.ts");
  return readStores(context, stores);
};
