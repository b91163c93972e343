import { existsSync, readFileSync } from "node:fs";
import { isObject, type JsonObject } from "../../adapters/json-file.ts";
import { messageOf, SpineError } from "../../core/errors.ts";

/** A settings file that people also edit: it is written back with its own indentation, line ends and BOM. */
export class JsonDocument {
  readonly path: string;
  readonly data: JsonObject;
  private readonly original: string;
  private readonly originalData: string;

  constructor(path: string) {
    this.path = path;
    let data: unknown;
    try {
      const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
      this.original = existsSync(path) ? decoder.decode(readFileSync(path)) : "";
      data = JSON.parse(this.original.trim() || "{}");
    } catch (error) {
      throw this.refusal(`it cannot be read as JSON in UTF-8 (${messageOf(error)})`);
    }
    if (!isObject(data)) throw this.refusal("it is not a JSON object");
    this.data = data;
    this.originalData = JSON.stringify(data);
  }

  refusal(cause: string): SpineError {
    return new SpineError(
      "bad-settings",
      `${this.path}: ${cause}. Nothing was changed.`,
      "Repair the file, then run this again.",
    );
  }

  /** Lets `change` edit the object under `key`. One that it empties, or leaves unmade, is left out. */
  edit(key: string, change: (section: JsonObject) => void): void {
    const section = this.data[key] ?? {};
    if (!isObject(section)) throw this.refusal(`"${key}" is not an object`);
    const wasFilled = Object.keys(section).length > 0;
    change(section);
    if (Object.keys(section).length > 0) this.data[key] = section;
    else if (wasFilled) delete this.data[key];
  }

  /** The text before and after, or undefined if the data is as it was. */
  change(): { before: string; after: string } | undefined {
    const before = this.original;
    if (JSON.stringify(this.data) === this.originalData) return undefined;
    const text = `${JSON.stringify(this.data, null, /\n([ \t]+)"/.exec(before)?.[1] ?? 2)}\n`;
    const bom = before.startsWith("\ufeff") ? "\ufeff" : "";
    return { before, after: bom + (before.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text) };
  }
}
