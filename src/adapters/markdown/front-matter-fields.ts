/** Where the front matter of a text is. Loads no library. */
export interface FrontMatterRange {
  /** What follows the opening `---`, in lower case: "" for plain YAML, "js" for code. */
  language: string;
  /** The text between the two `---` lines. */
  source: string;
  /** The line of the opening `---`. */
  line: number;
  /** The line of the closing `---`, or null if there is none. */
  endLine: number | null;
  /** Offset of the first character after the closing line; 0 if there is none. */
  bodyOffset: number;
}

// GSD writes `completed: DATE` above the opening line of a finished todo.
const OPENING = /^(?:[ \t]*\n|completed:.*\n){0,5}---[ \t]*(?:([A-Za-z]+)[ \t]*)?\n/;
const FIELD = /^["']?([A-Za-z_][\w -]*)["']?:(?:[ \t](.*))?$/;

const lineBreaks = (text: string): number => text.split("\n").length - 1;

/** Undefined if the text has no front matter. A `---` rule at the top, followed by prose, is none. */
export function locateFrontMatter(text: string): FrontMatterRange | undefined {
  const opening = OPENING.exec(text);
  if (!opening) return undefined;
  const start = opening[0].length;
  const language = (opening[1] ?? "").toLowerCase();
  const line = lineBreaks(opening[0]);
  const closer = /^(?:---|\.\.\.)[ \t]*$/gm;
  closer.lastIndex = start;
  const closing = closer.exec(text);
  const source = text.slice(start, closing?.index);
  const firstContent = /^[^#\n].*/m.exec(source)?.[0];
  const isEmpty = firstContent === undefined && !source.includes("#");
  if (language === "" && !isEmpty && !/^[ \t]*(?:["']?[\w$][\w .-]*["']?:|\{)/.test(firstContent ?? ""))
    return undefined;
  if (!closing) return { language, source, line, endLine: null, bodyOffset: 0 };
  const bodyOffset = Math.min(text.length, closing.index + closing[0].length + 1);
  return { language, source, line, endLine: line + lineBreaks(source) + 1, bodyOffset };
}

export interface FrontMatterField {
  /** Unquoted, without a trailing comment. "" for a key that holds a nested block; a `[a, b]` list stays as text. */
  value: string;
  line: number;
  /** Where the value starts, inside its quotes if it has any. */
  column: number;
}

/**
 * The top-level `key: value` lines of the front matter, by lower-case key. It tolerates broken YAML,
 * and is cheap enough for thousands of files. Indented continuation lines of a scalar are joined.
 */
export function frontMatterFields(text: string): Map<string, FrontMatterField> {
  const fields = new Map<string, FrontMatterField>();
  const range = locateFrontMatter(text);
  if (!range?.endLine || !/^(?:ya?ml)?$/.test(range.language)) return fields;
  let scalar: FrontMatterField | undefined;
  for (const [index, line] of text.slice(0, range.bodyOffset).split("\n").entries()) {
    const [, key, rest = ""] = FIELD.exec(line) ?? [];
    if (key === undefined) {
      if (scalar && /^[ \t]+[^\s#]/.test(line)) scalar.value = `${scalar.value} ${line.trim()}`;
      continue;
    }
    const written = rest.trimStart();
    const column = line.length - written.length + (/^["']/.test(written) ? 1 : 0);
    const field = { value: written.trimEnd(), line: index + 1, column };
    fields.set(key.trim().toLowerCase(), field);
    scalar = written === "" ? undefined : field;
  }
  for (const field of fields.values()) field.value = scalarValue(field.value);
  return fields;
}

function scalarValue(written: string): string {
  const [, double, single] = /^(?:"([^"\\]*(?:\\.[^"\\]*)*)"|'([^']*(?:''[^']*)*)')(?:\s+#.*)?$/.exec(written) ?? [];
  if (double !== undefined) return double.replace(/\\(["\\])/g, "$1");
  if (single !== undefined) return single.replaceAll("''", "'");
  if (/^[|>][+-]?(?: |$)/.test(written)) return written.replace(/^\S+ ?/, "");
  return written.replace(/(?:^|\s)#\s.*/, "").trimEnd();
}
