import { hash } from "node:crypto";
import { pushTo } from "../collections.ts";
import type { Mark } from "../task.ts";

/** The store's marks by which erased phrases are recognised inside other text. The key is a salted digest. */
export const PHRASE_MARK = "erased-phrase";
export const REMOVED = "[removed]";

// Scripts that are written without spaces count each character as a word.
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
const ASCII = /^[\0-\x7f]*$/;
const ESCAPE = /&#?\w{1,8};|\\[nrt]/g;

/** Fields that hold a code or a path and never prose. Spine needs them whole. */
const STRUCTURAL = new Set(
  `id taskId toTask parent mergedInto sessionId surface origin kind claim status tier standing form type linkType
   evidenceKind step skip file proof digest cursor historyCursor`.split(/\s+/),
);

export function wordsOf(text: string): string[] {
  if (ASCII.test(text)) return text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return (text.match(WORD) ?? []).map((word) => word.normalize("NFKC").toLowerCase());
}

/** Twelve bits of a phrase's first two words: enough to pass over most places, too few to give the words away. */
function hintOf(first: string, second = ""): number {
  let value = 0;
  for (let index = 0; index < first.length; index++) value = (value * 31 + first.charCodeAt(index)) | 0;
  for (let index = 0; index < second.length; index++) value = (value * 37 + second.charCodeAt(index)) | 0;
  return value & 0xfff;
}

export function saltedDigest(salt: string, text: string): string {
  return hash("sha256", `${salt}\n${text}`, "base64url");
}

export function phraseMark(phrase: string, salt: string): Mark {
  const words = wordsOf(phrase);
  const value = `${salt} ${words.length} ${hintOf(words[0] ?? "", words[1])}`;
  return { kind: PHRASE_MARK, key: saltedDigest(salt, words.join(" ")), value };
}

interface Found {
  digest: string;
  /** The first word's index, and the one after the last. */
  from: number;
  to: number;
}

/** Finds erased phrases in any text, whatever its letter case, punctuation and line breaks, without knowing them. */
export class Phrases {
  private readonly digests = new Set<string>();
  private readonly shapes = new Map<number, { salt: string; length: number }[]>();

  constructor(marks: Iterable<Mark>) {
    const known = new Set<string>();
    for (const { kind, key, value = "" } of marks) {
      if (kind !== PHRASE_MARK) continue;
      this.digests.add(key);
      const [salt = "", length, hint] = value.split(" ");
      if (!known.has(value)) pushTo(this.shapes, Number(hint), { salt, length: Number(length) });
      known.add(value);
    }
  }

  get isEmpty(): boolean {
    return this.digests.size === 0;
  }

  /** The digests of the phrases in a text, or anywhere in JSON data. */
  foundIn(value: unknown): Set<string> {
    const digests = new Set<string>();
    mapProse(value, (text) => {
      for (const { digest } of this.find(text)) digests.add(digest);
      return text;
    });
    return digests;
  }

  /** A text or JSON data with each phrase replaced. It is the same value where there is none. */
  redact<Value>(value: Value): Value {
    return mapProse(value, (text) => replaceSpans(text, this.spans(text))) as Value;
  }

  /** The places of phrases in a document, where HTML or JSON escapes may stand between their words. */
  spansInDocument(text: string): Span[] {
    const unescaped = text.replace(ESCAPE, (match) => " ".repeat(match.length));
    const spans = unescaped === text ? this.spans(text) : this.spans(text).concat(this.spans(unescaped));
    return spans.sort(([a], [b]) => a - b);
  }

  /** A document with each line that holds part of a phrase replaced. All lines keep their numbers. */
  redactLines(text: string): string {
    const lines: Span[] = [];
    for (const [start, end] of this.spansInDocument(text)) {
      for (let from = text.lastIndexOf("\n", start) + 1; from < end; ) {
        const next = text.indexOf("\n", from) + 1 || text.length + 1;
        if (from > (lines.at(-1)?.[0] ?? -1)) lines.push([from, next - 1]);
        from = next;
      }
    }
    return replaceSpans(text, lines);
  }

  private spans(text: string): Span[] {
    const found = this.find(text);
    if (found.length === 0) return [];
    const places = Array.from(text.matchAll(WORD), ({ index, 0: word }): Span => [index, index + word.length]);
    return found.map(({ from, to }) => [(places[from] as Span)[0], (places[to - 1] as Span)[1]]);
  }

  private find(text: string): Found[] {
    const found: Found[] = [];
    const words = this.isEmpty ? [] : wordsOf(text);
    const tryAt = (from: number, hint: number): void => {
      for (const { salt, length } of this.shapes.get(hint) ?? []) {
        const to = from + length;
        const digest = to <= words.length && saltedDigest(salt, words.slice(from, to).join(" "));
        if (digest && this.digests.has(digest)) found.push({ digest, from, to });
      }
    };
    words.forEach((word, from) => {
      tryAt(from, hintOf(word));
      tryAt(from, hintOf(word, words[from + 1]));
    });
    return found;
  }
}

type Span = [start: number, end: number];

/** `spans` are in order of their starts, and may overlap. */
function replaceSpans(text: string, spans: Span[]): string {
  let [kept, end] = ["", -1];
  for (const [start, stop] of spans) {
    if (start > end) kept += text.slice(Math.max(end, 0), start) + REMOVED;
    end = Math.max(end, stop);
  }
  return end < 0 ? text : kept + text.slice(end);
}

/** JSON data with `change` applied to all its prose. What is unchanged is not copied. */
export function mapProse(value: unknown, change: (text: string, field: string) => string, field = ""): unknown {
  if (typeof value === "string") return STRUCTURAL.has(field) ? value : change(value, field);
  if (typeof value !== "object" || value === null) return value;
  let copy: Record<string, unknown> | undefined;
  for (const [key, inner] of Object.entries(value)) {
    const changed = mapProse(inner, change, Array.isArray(value) ? field : key);
    if (changed === inner) continue;
    copy ??= Object.assign(Array.isArray(value) ? [] : {}, value) as Record<string, unknown>;
    copy[key] = changed;
  }
  return copy ?? value;
}
