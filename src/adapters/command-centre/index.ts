import type { Adapter } from "../adapter.ts";
import { findDatabases } from "../foreign-database/find.ts";

export const read: Adapter = async (context) => {
  const boards = findDatabases(context.files, context.settings.paths ?? context.boardPaths);
  if (boards.length === 0) return { files: [], items: [], problems: [] };
  const { readBoards } = await import("./read.ts");
  return readBoards(context, boards);
};
