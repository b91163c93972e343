import type { Claim } from "../core/item.ts";
import { normalise } from "../core/text.ts";
import type { SurfaceSettings } from "./adapter.ts";

export type ClaimOf = (status: string) => Claim | undefined;

/** Looks up a status that a program stored. Unlike prose it must match whole; the user's own words win. */
export function storedStatuses(builtIn: Record<string, Claim>, statusWords: SurfaceSettings["statusWords"]): ClaimOf {
  const claims = new Map(Object.entries(builtIn).map(([word, claim]) => [normalise(word), claim]));
  for (const [claim, words] of Object.entries(statusWords ?? {})) {
    for (const word of words) claims.set(normalise(word), claim as Claim);
  }
  return (status) => claims.get(status) ?? claims.get(normalise(status));
}

export function unknownStatus(status: string | null): string {
  return `the status ${JSON.stringify(status?.slice(0, 40) ?? "")} is unknown, so it stays open. Add it to statusWords in .spine/config.json.`;
}
