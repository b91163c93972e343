import type { Surface } from "../item.ts";
import type { Store } from "./store.ts";

/** A surface's last reading and what it was made from, both as JSON. It can be dropped at any time. */
export interface CachedReading {
  surface: Surface;
  inputs: string;
  reading: string;
}

export function cachedReading(store: Store, surface: Surface): CachedReading | undefined {
  return store.prepare("SELECT surface, inputs, reading FROM reading_cache WHERE surface = ?").get(surface) as
    | CachedReading
    | undefined;
}

export function cacheReading(store: Store, entry: CachedReading): void {
  store.prepare("INSERT OR REPLACE INTO reading_cache VALUES (:surface, :inputs, :reading)").run(entry);
}
