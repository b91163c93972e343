import matter from "gray-matter";
import { parse, YAMLParseError } from "yaml";
import { messageOf } from "../../core/errors.ts";
import { locateFrontMatter } from "./front-matter-fields.ts";

export const MAX_FRONT_MATTER_LENGTH = 32 * 1024;

export interface FrontMatter {
  /** Every scalar is a string, so `17:30` and `1.10` stay as written. Empty if there is none, or on an error. */
  data: Record<string, unknown>;
  /** The text after the front matter; the whole text if there is none or it is never closed. */
  body: string;
  /** The line on which `body` starts. */
  bodyLine: number;
  /** The cause and what to do about it. */
  error?: { line: number; message: string };
}

// Passing options also turns off gray-matter's cache, which hides an error the second time.
const OPTIONS = {
  engines: {
    yaml: (source: string): object =>
      parse(source, { schema: "failsafe", maxAliasCount: 0, prettyErrors: false, logLevel: "error" }) ?? {},
  },
};

/** Strict YAML front matter. Nothing is executed or thrown. For a few plain keys, `frontMatterFields` is cheaper. */
export function parseFrontMatter(text: string): FrontMatter {
  const range = locateFrontMatter(text);
  const rest = { data: {}, body: text.slice(range?.bodyOffset), bodyLine: (range?.endLine ?? 0) + 1 };
  if (!range) return rest;
  const refuse = (message: string, line: number = range.line): FrontMatter => ({ ...rest, error: { line, message } });
  if (!/^(?:ya?ml)?$/.test(range.language))
    return refuse(`Front matter that opens with "---${range.language}" is never run or read. Rewrite it as YAML.`);
  if (range.endLine === null) return refuse('The front matter is never closed. Add a "---" line after its last key.');
  if (range.source.length > MAX_FRONT_MATTER_LENGTH)
    return refuse("The front matter is over the limit of 32 KiB. Move the long text below it.");
  try {
    // gray-matter runs whatever language the opening line names, so it only ever gets a bare one.
    const { data } = matter(`---\n${range.source}---\n`, OPTIONS);
    if (typeof data !== "object" || Array.isArray(data)) return refuse('The front matter must be "key: value" lines.');
    return { ...rest, data };
  } catch (error) {
    const offset = error instanceof YAMLParseError ? error.pos[0] : 0;
    const line = range.line + `\n${range.source}`.slice(0, offset).split("\n").length - 1;
    const cause = messageOf(error).split("\n")[0];
    return refuse(`The front matter is not valid YAML (${cause}). Repair it, or quote the value.`, line);
  }
}
