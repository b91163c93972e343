const MAX_CANDIDATES = 20;
const TOKEN = /https?:\/\/[^\s<>"`|\]]+|`[^`\n]+`|[^\s<>"'`|()[\]{},;*]+/g;
const LONGEST_CITATION = 300;
const CITATION = /\s(\(|(?:--?|->|[—–→])\s)(?:(see|commit|evidence|proof):?\s)?`?([^\s`()]+)`?\)?\.?$/i;
const CHANGE = /^(?=.*\d)(?=.*[a-f])[0-9a-f]+$|^https?:.*\/(?:pull|pr|commit|merge_requests)\/\w/;

/**
 * Candidate evidence in a piece of markdown, in the order written: URLs, commit hashes and file paths.
 * Nothing is checked here. Paths get forward slashes and lose a trailing `:line`.
 */
export function proofIn(text: string): string[] {
  const found = new Set<string>();
  for (const [token] of text.matchAll(TOKEN)) {
    const isCode = token[0] === "`";
    const inner = isCode ? token.slice(1, -1).trim() : token;
    const whole = candidate(inner);
    if (whole) found.add(whole);
    if (isCode && inner.includes(" ")) for (const part of proofIn(inner)) found.add(part);
    if (found.size >= MAX_CANDIDATES) break;
  }
  return [...found];
}

/**
 * A note at the end of a line that only cites something: `(1a2b3c4)`, `— https://…`, `(see out.md)`.
 * `isOutcome` says that it names a change or calls itself proof, so that it cannot be background reading.
 */
export function citationEnding(text: string): { at: number; proof: string; isOutcome: boolean } | undefined {
  const found = CITATION.exec(text.slice(-LONGEST_CITATION));
  const [note = "", opening = "", cue = "", cited = ""] = found ?? [];
  const proof = candidate(cited);
  if (!proof) return undefined;
  const isOutcome = CHANGE.test(proof) || /^(?:commit|evidence|proof)$/i.test(cue);
  // A file alone, as in "Fix the crash (`app.ts`)", says where the work is.
  if (!isOutcome && !cue && !/[→>]/.test(opening) && !proof.includes("://")) return undefined;
  return { at: text.length - note.length, proof, isOutcome };
}

function candidate(token: string): string | undefined {
  if (token.length < 4 || token.length > 2000) return undefined;
  if (/^https?:\/\/\S+$/.test(token)) return withoutSentenceEnd(token);
  const bare = withoutSentenceEnd(token).replace(/^(?:~~|@|(?:commit|sha)[:=])/i, "");
  // A run of digits alone is more often a date or an order number, but one short hash in 27 is one.
  if (/^[0-9a-f]{7,40}$/.test(bare)) return /^\d{8,}$/.test(bare) ? undefined : bare;
  const path = bare
    .replaceAll("\\", "/")
    .replace(/(?::\d+(?:[:-]\d+)?|#[\w-]+)$/, "")
    .replace(/^\.\//, "");
  const hasExtension = /[^./]\.[A-Za-z][A-Za-z0-9]{0,9}$/.test(path) && !/^\w\.\w$/.test(path);
  const isPath = hasExtension || (path.includes("/") && /[A-Za-z]/.test(path));
  return isPath && !path.includes("://") ? path : undefined;
}

function withoutSentenceEnd(token: string): string {
  let end = token.length;
  const keepsBracket = token.split("(").length >= token.split(")").length;
  while (end > 0 && (".,;:!?*_~'".includes(token[end - 1] ?? "") || (token[end - 1] === ")" && !keepsBracket))) end--;
  return token.slice(0, end);
}
