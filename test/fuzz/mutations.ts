/** Seeded choices: the same seed gives the same case. */
export function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((Math.imul(state ^ (state >>> 16), 0x45d9f3b) >>> 0) / 2 ** 32) * count);
  };
  return { below, pick: (choices) => choices[below(choices.length)] };
}

// biome-ignore format: a line for each token would bury the file
export const TOKENS = [
  " ", " ", " ", "\t", "\u00a0", "\u2003", "*", "**", "** ", " *a", "_", " _a", "~", "~~", "`", "``", "` ", "[", "]", "[]", "[x] ", "](", "[a](", "[[",
  "(", ")", "()", " (", "(a) ", "{", "}", "<", ">", "> ", "<!--", "-->", "<summary>", "<details>", "<del>", "<a ", "|", "| ", " | a", "\\", "\\|",
  "-", "- ", " - ", "—", " → ", "#", "# ", "#1 ", ":", ": ", ".", ". ", ",", ", ", ";", "; ", "!", "?", "/", "a/", "=", '"', "'", "“", "@", "&", "$&",
  "0", "1", "1.", "1. ", "1-", "1/", "1,", "9a", "a", "A", "a ", "A ", "a.", "a-", "A-1 ", "é", "漢", "\u0301", "\ufe0f", "\u2028", "\u001b[2J", "✅", "✅ ", "🔄",
  "done ", "DONE ", " — DONE", "not ", "still ", "open ", "no ", "all ", "to ", "due ", "Status: ", "owner: ", "after #1 ", "Phase 1 ", "Phase 1: ",
  "v1.0 ", "2026-01-02 ", "0000-00-00", "5 Aug ", "http://", "abc1234 ", "exit 0 ", "1/1 ", "```", "constructor", "__proto__",
  "\n", "\n\n", "\n ", "\na", "\n- a", "\n  - a", "\n1. a", "\n> a", "\n|a|", "\n# a", "\n#", "\n---", "\n  a: b", "\n```",
];

/** The start or end of a line, or a place between two words or marks. */
function placeIn(text, { below }) {
  const edges = Array.from(text.matchAll(/\b|[^\w ]|^|$/gmu), ({ index }) => index);
  return edges[below(edges.length)];
}

/** A text after a few careless edits. */
export function mutate(text, random) {
  const { below, pick } = random;
  let edited = text;
  for (let edits = below(8); edits > 0; edits--) {
    const lines = edited.split("\n");
    const [at, other, place] = [below(lines.length), pick(lines), placeIn(edited, random)];
    edited = pick([
      () => edited.slice(0, place) + pick(TOKENS).repeat(pick([1, 1, 1, 2, 60])) + edited.slice(place),
      () => edited.slice(0, place) + pick(TOKENS) + edited.slice(place + below(30)),
      () => edited.slice(0, place) + edited.slice(place + 1 + below(12)),
      () => lines.toSpliced(at, 1).join("\n"),
      () => lines.toSpliced(at, 0, other).join("\n"),
      () => lines.with(at, `${lines[at]} ${other}`).join("\n"),
      () => lines.with(at, pick(["  ", "\t", "> ", "- ", "## "]) + lines[at]).join("\n"),
      () => lines.with(at, lines[at].toUpperCase()).join("\n"),
    ])();
  }
  return edited.toWellFormed();
}

/** A text with `length` characters of one token put in, and what was put where. */
export function flood(text, length, random) {
  const token = random.pick(TOKENS) + (random.below(5) === 0 ? random.pick(TOKENS) : "");
  const place = placeIn(text, random);
  const [before, after] = [text.slice(0, place), text.slice(place)];
  return {
    text: before + token.repeat(length / token.length) + random.pick(["", "x"]) + after,
    about: `${JSON.stringify(token)} after ${JSON.stringify(before.slice(-40))}`,
  };
}

// biome-ignore format: a line for each value would bury the file
const ODD_SCALARS = [
  null, "", " ", "\n", "\0", "a\0b", "\ud800", "1", "2", "3", 0, -1, 1.5, 1e308, 2 ** 53, "NaN", "null", "[]", "{}", "[[1]]", '[""]', "[1,1]",
  "done", "DONE", "failed", "reaped", "running", "ephemeral", "parent_child", "constructor", "__proto__", "..", "../..", "a/b", "C:\\a", "T-000000",
  "2026-02-30", "2026-13-01", "0000-00-00", "0000-01-01T00:00+23:59", "9999-12-31T23:59:59-23:59", "2026-01-01 25:00", 9999999999999, "x".repeat(5000),
];

export const oddCell = ({ pick }) => pick([...ODD_SCALARS, Infinity, 2n ** 63n - 1n, Buffer.from([0xff, 0, 0xfe])]);

/** JSON data with some of its values, at any depth, replaced by odd ones. */
export function oddJson(value, random) {
  if (random.below(8) === 0) return random.pick([...ODD_SCALARS, true, [], {}, [[value]], { toString: 1 }, [null]]);
  if (Array.isArray(value)) return value.map((entry) => oddJson(entry, random));
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, oddJson(entry, random)]));
}
