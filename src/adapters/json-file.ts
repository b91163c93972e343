import type { Found } from "./adapter.ts";
import type { SourceFiles } from "./source-files.ts";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value if it is text or a number, otherwise "". Half a surrogate pair would not survive being stored. */
export function textIn(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value).toWellFormed() : "";
}

/** A JSON file's value. Undefined if it is absent or unreadable; broken JSON is added to `problems` as an error. */
export function readJson(files: SourceFiles, file: string, problems: Found["problems"]): unknown {
  const text = files.text(file);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    const message =
      "This is not valid JSON: it is cut short, or holds something like a comment or a trailing comma. If it was being written just now, try again; otherwise repair or remove it.";
    problems.push({ severity: "error", file, line: null, message });
    return undefined;
  }
}
