import type { Claim, Problem, Reading, SourceItem } from "../core/item.ts";
import type { SourceFiles } from "./source-files.ts";

/** A surface's part of `.spine/config.json`. */
export interface SurfaceSettings {
  /** Replaces the usual places. Relative to the root. */
  paths?: string[];
  /** Further status words, which win over the built-in ones. */
  statusWords?: Partial<Record<Exclude<Claim, "conflict">, string[]>>;
}

export interface ReadContext {
  files: SourceFiles;
  settings: SurfaceSettings;
  /** Absolute path of Claude Code's config folder. */
  claudeHome: string;
  /** Absolute or root-relative paths of the Command Centre database, which the cron surface reads too. */
  boardPaths: string[];
  /** The newest `HistoryEntry.cursor` already imported for an item key, so that older entries need not be read. */
  historyCursor(key: string): string | undefined;
}

/** What an adapter found. The pipeline adds the surface's name and the problems that `files` met. */
export type Found = Omit<Reading, "surface" | "problems" | "items"> & {
  items: SourceItem[];
  problems: Omit<Problem, "surface">[];
};

/** Bytes of one surface to items. It never writes, never runs anything, and never reads the clock. */
export type Adapter = (context: ReadContext) => Found | Promise<Found>;
