import type { Adapter } from "../adapter.ts";
import { findJobFolders } from "./find.ts";

export const read: Adapter = async (context) => {
  const folders = findJobFolders(context);
  if (folders.length === 0) return { files: [], items: [], problems: [] };
  const { readJobs } = await import("./read.ts");
  return readJobs(context, folders);
};
