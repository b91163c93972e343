import { normalise } from "../text.ts";
import type { KnownMention, MatchResult, MatchTarget, Mention } from "./mention.ts";

const ROW_SURFACES = new Set(["planning", "command-centre", "cron", "legacy-store", "native-tasks"]);

/** Finds which new mentions name a task that is known, or that an earlier new mention names. */
export function matchMentions(known: KnownMention[], fresh: Mention[]): MatchResult {
  const result: MatchResult = { matches: new Map(), suggestions: [] };
  const surface = fresh[0]?.surface;
  const isSameRowSurface = (mention: Mention): boolean => mention.surface === surface && ROW_SURFACES.has(surface);
  if (!surface || (fresh.every(isSameRowSurface) && known.every(isSameRowSurface))) return result;
  const first = new Map<string, { target: MatchTarget; mention: Mention }>();
  const keyOf = ({ client, title, body }: Mention): string => `${client}/${normalise(body || title)}`;
  for (const mention of known) first.set(keyOf(mention), { target: mention.task, mention });
  fresh.forEach((mention, index) => {
    const key = keyOf(mention);
    const earlier = first.get(key);
    if (!earlier) first.set(key, { target: index, mention });
    else if (earlier.mention.surface !== mention.surface || !ROW_SURFACES.has(mention.surface))
      result.matches.set(index, { target: earlier.target, why: "same text" });
  });
  return result;
}
