import type { Adapter } from "../adapter.ts";
import { findConfiguredSources, findOwnSources } from "./find.ts";
import { nativeStatuses } from "./items.ts";
import { NativeLists } from "./lists.ts";

export const read: Adapter = ({ files, settings, claudeHome }) => {
  const sources = settings.paths ? findConfiguredSources(files, settings.paths) : findOwnSources(files, claudeHome);
  return new NativeLists(files, sources, nativeStatuses(settings.statusWords)).found;
};
