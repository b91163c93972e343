import type { Adapter } from "../adapter.ts";
import { findPlanningFolders } from "./find.ts";

export const read: Adapter = async ({ files, settings }) => {
  const folders = findPlanningFolders(files, settings.paths);
  if (folders.length === 0 && !settings.paths?.length) return { files: [], items: [], problems: [] };
  const { readPlanning } = await import("./read.ts");
  return readPlanning(files, folders, settings);
};
