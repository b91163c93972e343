import { fieldsFor, type Operation } from "../operation.ts";

const PAGE_SIZE = 25;
const MAX_PAGE_SIZE = 200;
const MAX_ANSWER_LENGTH = 40_000;

/** The arguments of a call, with a page size wherever the operation takes one. */
export function paged(operation: Operation, given: Record<string, unknown>): Record<string, unknown> {
  if (!fieldsFor(operation, "mcp").some(([name]) => name === "limit")) return given;
  const limit = given.limit ?? PAGE_SIZE;
  return { ...given, limit: typeof limit === "number" ? Math.min(limit, MAX_PAGE_SIZE) : limit };
}

/** `result` with at most `entries` in a list or an object, and texts cut to match. `cut` notes what was left out. */
function shortened(result: object, entries: number): string {
  const cut = new Set<string>();
  const characters = entries * 100;
  const text = JSON.stringify(result, (key, value) => {
    if (typeof value === "string" && value.length > characters) {
      return `${value.slice(0, characters)}… (${value.length - characters} more characters)`;
    }
    const size = typeof value === "object" && value !== null && value !== result ? Object.keys(value).length : 0;
    const kept = Array.isArray(value) ? entries : Math.max(entries, 50);
    if (size <= kept) return value;
    const isLog = key === "history";
    if (cut.size < 10) cut.add(`${key.slice(0, 40)}: the ${isLog ? "last" : "first"} ${kept} of ${size}`);
    if (!Array.isArray(value)) return Object.fromEntries(Object.entries(value).slice(0, kept));
    return isLog ? value.slice(-kept) : value.slice(0, kept);
  });
  return cut.size === 0 ? text : JSON.stringify({ ...JSON.parse(text), cut: [...cut] });
}

/** A result as JSON that fits an agent's context. Fields that are not set are left out. */
export function answerText(result: unknown): string {
  const entries = Object.entries(result as object);
  // In a wide record most fields are unset. In a short answer, a null is the answer.
  const lean = Object.fromEntries(entries.length > 20 ? entries.filter(([, value]) => value !== null) : entries);
  let text = JSON.stringify(lean);
  for (let kept = 256; text.length > MAX_ANSWER_LENGTH; kept /= 2) {
    if (kept < 1) return JSON.stringify({ id: lean.id, cut: ["too large to show; use the command line"] });
    text = shortened(lean, kept);
  }
  return text;
}
