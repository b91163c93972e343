import type { Adapter } from "../adapter.ts";
import { findRegistries } from "./find.ts";

export const read: Adapter = async ({ files, settings }) => {
  const { registries, problems } = findRegistries(files, settings.paths);
  if (registries.length === 0) return { files: [], items: [], problems };
  const { readRegistries } = await import("./read.ts");
  const items = readRegistries(files, registries, settings.statusWords, problems);
  return { files: registries.map(({ file }) => file), items, problems };
};
