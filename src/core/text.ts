const TITLE_LIMIT = 120;

/** Text as it is compared for identity: case, width, punctuation and spacing do not count. */
export function normalise(text: string): string {
  const folded = text.normalize("NFKC").toLowerCase();
  const words = /^[ -~]*$/.test(folded)
    ? folded.replace(/[^a-z0-9+#]+/g, " ")
    : folded.replace(/[\ufe0f\ufe0e]/g, "").replace(/[^\p{L}\p{N}\p{M}+#]+/gu, " ");
  return words.trim() || folded.trim();
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** One line of at most `limit` characters, cut between words where that loses little. */
export function shorten(text: string, limit: number = TITLE_LIMIT): string {
  const line = oneLine(text);
  if (line.length <= limit) return line;
  const space = line.lastIndexOf(" ", limit - 1);
  const kept = line.slice(0, space > limit * 0.6 ? space : limit - 1);
  return `${kept.replace(/[\ud800-\udbff]$/, "")}…`;
}

export function plural(count: number, noun: string, nouns: string = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? noun : nouns}`;
}

/** The first `most` names, and how many more there are. */
export function firstNames(names: string[], most = 5): string {
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  return names.slice(0, most).join(", ") + more;
}
