import { blocksOf, type ListItem, type Outline, type Table } from "../markdown/blocks.ts";
import { plainText } from "../markdown/inline.ts";
import type { Section } from "./sections.ts";

/** One entry of a list of threads, as markdown. */
export interface Thread {
  line: number;
  text: string;
  /** The character in its checkbox. */
  box?: string;
  /** The lines nested below it: its steps or its data. */
  nested?: string;
  /** It only heads the threads that follow it. */
  isHeader?: boolean;
}

/** A bullet that only groups the tasks nested in it. */
const GROUP =
  /^\W*(?:(?:still|also|other|new) )?(?:carried|carry[- ]?overs?|open|pending|outstanding|backlog|to-?dos?|follow[- ]ups|next(?: steps| session| up)?)(?: (?:over|forward|items|threads)){0,4}(?: from [^:]{1,40})?(?: \([^()]*\))?:?$/i;
const SEPARATOR = /`[^`]*`|(?<=^|\s)\(?(?:[a-z]|\d\d?)\)\s|[()]|;\s|\s·\s/g;
/** After a semicolon, these carry on the same thread. */
const CONTINUATION = /^(?:needs|then|but|so|it|its|this|that|these|they|which|else|otherwise|see|blocks|nothing)\b/i;

/** The threads of a section, whether it holds lists, a table or running text. */
export function threadsIn(outline: Outline, section: Section): Thread[] {
  const { labelLength } = section;
  const blocks = blocksOf(outline, section);
  const threads: Thread[][] = [];
  for (const [index, block] of blocks.entries()) {
    const holdsLabel = labelLength !== null && block.line === section.line;
    if (block.type === "list") {
      const [label] = block.items;
      if (holdsLabel && label)
        return inlineThreads(label.text.slice(labelLength - label.column), label.line).concat(listed(label.children));
      threads.push(listed(block.items));
    } else if (block.type === "table") threads.push(tabled(block));
    else if (block.type === "paragraph") {
      // Nothing but a blank line marks the end of a labelled section, so prose after its entries is not part of it.
      if (labelLength !== null && threads.some(({ length }) => length > 0)) break;
      const text = holdsLabel ? block.text.slice(labelLength - block.column) : block.text;
      const introduces = blocks[index + 1]?.type === "list" && /:[*_]*$|^\*\*[^*]+\*\*$/.test(text);
      if (!introduces) threads.push(inlineThreads(text, block.line));
    }
  }
  return threads.flat();
}

function listed(items: ListItem[]): Thread[] {
  return items.flatMap((item): Thread[] => {
    const { line, text, box, raw, children } = item;
    if (children.length > 0 && !box && (text === "" || GROUP.test(plainText(text))))
      return [{ line, text, isHeader: true }, ...listed(children)];
    const nested = raw.split("\n").slice(text.split("\n").length).join("\n");
    return (!box && nested.trim() === "" && rolledUp(text, line)) || [{ line, text, box: box?.char, nested }];
  });
}

/** The threads of "Carried over: a; b; c". Kept as one, all but the first would be hidden in another's task. */
function rolledUp(text: string, line: number): Thread[] | undefined {
  const label = /^[^:\n]{1,60}:[*_]*\s/.exec(text)?.[0];
  if (!label || !GROUP.test(plainText(label))) return undefined;
  const threads = inlineThreads(text.slice(label.length).replace(/\.$/, ""), label.endsWith("\n") ? line + 1 : line);
  return threads.length > 1 ? threads : undefined;
}

function tabled({ rows }: Table): Thread[] {
  return rows.map(({ line, cells }) => {
    const said = cells.map(({ text }) => text).filter((text) => !/^[#\d\s.—–-]*$/.test(text));
    return { line, text: said.join(" — ") };
  });
}

/** Splits running text at its letters, "(a) … (b) …", or else at semicolons outside brackets and code. */
function inlineThreads(text: string, firstLine: number): Thread[] {
  const letters: RegExpExecArray[] = [];
  const semicolons: RegExpExecArray[] = [];
  let depth = 0;
  for (const found of text.matchAll(SEPARATOR)) {
    const [mark] = found;
    if (mark === "(") depth++;
    else if (mark === ")" || (depth > 0 && /^\w+\)/.test(mark))) depth = Math.max(0, depth - 1);
    else if (depth > 0 || mark[0] === "`") continue;
    else if (mark.includes(")")) letters.push(found);
    else if (!CONTINUATION.test(text.slice(found.index + mark.length, found.index + 20))) semicolons.push(found);
  }
  const isLettered = letters.length > 1 && /^[\s*]*$/.test(text.slice(0, letters[0]?.index));
  const cuts = /^\W*(?:none|nothing)\b/i.test(text) ? [] : isLettered ? letters : semicolons;
  const threads: Thread[] = [];
  let [start, line] = [0, firstLine];
  for (const cut of [...cuts, undefined]) {
    const part = text.slice(start, cut?.index);
    const said = part.trim().replace(/[;,](?: and)?$/, "");
    if (said !== "") threads.push({ line: line + (/^\s*\n/.test(part) ? 1 : 0), text: said });
    const end = cut ? cut.index + cut[0].length : text.length;
    line += text.slice(start, end).split("\n").length - 1;
    start = end;
  }
  return threads;
}
