import { mapProse, wordsOf } from "./phrases.ts";

/** Shorter text is too likely to be someone else's as well. Counted in bytes of letters, as Chinese says more in fewer. */
const MIN_TITLE_BYTES = 8;
const MIN_LINE_BYTES = 20;

/** Names that tasks share, and proof that stands by itself. They go with the task, but are not sought elsewhere. */
const SHARED_FIELD =
  /^(?:workstream|client|workspace|owner|actor|key|ref|aliases|handles|evidence|value|.*(?:At|By)|at)$/;
const LIST_MARKER = /^\s*(?:[-*+>#]+|\d+[.)])\s+(?:\[.\]\s+)?/;

const weightOf = (text: string): number => Buffer.byteLength(wordsOf(text).join(""));

/** Whether two tasks are unlikely to share this text by chance. */
export const isDistinctive = (text: string): boolean => weightOf(text) >= MIN_LINE_BYTES;

/** All that some tasks ever said. */
export class Wording {
  readonly titles = new Set<string>();
  readonly bodies = new Set<string>();
  /** The titles and lines that are distinctive enough to be sought in other text. */
  readonly phrases = new Set<string>();

  /** Takes in a change, a source item or any other JSON data. */
  add(data: unknown): void {
    mapProse(data, (text, field) => {
      if (field === "title") this.addTitle(text);
      else if (!SHARED_FIELD.test(field)) this.addLines(text);
      if (field === "body" && isDistinctive(text)) this.bodies.add(text);
      return text;
    });
  }

  private addTitle(title: string): void {
    this.titles.add(title);
    if (weightOf(title) >= MIN_TITLE_BYTES) this.phrases.add(title.replace(/…$/, ""));
  }

  private addLines(text: string): void {
    const lines = text.split("\n").map((line) => line.replace(LIST_MARKER, "").trim());
    // Lines that are each too short may still be distinctive together.
    const parts = lines.some((line) => line && !isDistinctive(line)) ? [...lines, lines.join("\n")] : lines;
    for (const part of parts) if (isDistinctive(part)) this.phrases.add(part);
  }
}
