const MAX_CANDIDATES = 20;
const TOKEN = /https?:\/\/[^\s<>"`|\]]+|`[^`\n]+`|[^\s<>"'`|()[\]{},;*]+/g;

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
