import { normalise } from "../text.ts";
import type { KnownMention, Mention } from "./mention.ts";
import { senseOf } from "./vocabulary.ts";

const ROW_SURFACES = new Set<Mention["surface"]>([
  "planning",
  "command-centre",
  "cron",
  "legacy-store",
  "native-tasks",
  "store",
]);
/** A word that more rows than this share says nothing about which row is meant. */
const ROWS_PER_WORD = 24;

/** A row has an id of its own, so two rows of one surface are two tasks whatever they say. */
export const isRow = ({ surface }: Pick<Mention, "surface">): boolean => ROW_SURFACES.has(surface);

export const isCut = ({ title, body }: Mention): boolean => body !== "" && title.endsWith("…");

/** "Phase 3: " before a name of several words. Elsewhere the work goes by that name, with or without its number. */
const PLANNING_LABEL = /^(?:Phase|Plan|Quick(?: task)?) \S{1,24}: (?=\S+ \S)/;

/** The words that name the task. A row's body is a description or a whole prompt, and is left out. */
export function textOf(mention: Mention): string {
  const { title, body } = mention;
  if (isCut(mention)) return body;
  if (mention.surface === "planning") return title.replace(PLANNING_LABEL, "");
  return body === "" || isRow(mention) ? title : `${title}\n${body}`;
}

/**
 * Tells which mentions could match anything. The largest surface of rows is only checked against the words of
 * everything else, so that a huge board costs one look at each title.
 */
export function worthMatching(known: KnownMention[], fresh: Mention[]): (mention: Mention, task?: string) => boolean {
  const all = (known as Mention[]).concat(fresh);
  const sizes = new Map<Mention["surface"], number>();
  for (const { surface } of all) sizes.set(surface, (sizes.get(surface) ?? 0) + 1);
  const bulk = [...sizes].filter(([surface]) => ROW_SURFACES.has(surface)).sort((a, b) => b[1] - a[1])[0]?.[0];
  if (!bulk) return () => true;
  if (sizes.size === 1) return () => false;

  const tasks = new Set(known.filter(({ surface }) => surface !== bulk).map(({ task }) => task));
  const texts = new Set<string>();
  const roots = new Map<string, { rows: number }>();
  for (const mention of all.filter(({ surface }) => surface !== bulk)) {
    const text = normalise(textOf(mention));
    texts.add(text).add(normalise(mention.title));
    for (const word of text.split(" ")) roots.set(senseOf(word).root, { rows: 0 });
  }
  const seen = new Map<string, { rows: number } | "filler" | "unknown">();
  const lookUp = (word: string): { rows: number } | "filler" | "unknown" => {
    if (word.charCodeAt(0) <= 57) return roots.get(word) ?? "unknown";
    let found = seen.get(word);
    if (!found) {
      const { root, weight } = senseOf(word);
      found = weight === 0 ? "filler" : (roots.get(root) ?? "unknown");
      seen.set(word, found);
    }
    return found;
  };

  return (mention, task) => {
    if (mention.surface !== bulk || (task !== undefined && tasks.has(task))) return true;
    const text = normalise(textOf(mention));
    if (texts.has(text)) return true;
    const words = text.split(" ").map(lookUp);
    const shared = words.filter((word) => typeof word === "object");
    if (shared.length < words.filter((word) => word === "unknown").length) return false;
    return shared.filter((word) => ++word.rows <= ROWS_PER_WORD).length > 0;
  };
}
