import type { SourceItem } from "../../core/item.ts";
import { shorten } from "../../core/text.ts";
import type { Found } from "../adapter.ts";
import { allItems, blocksOf } from "../markdown/blocks.ts";
import { frontMatterFields } from "../markdown/front-matter-fields.ts";
import { type Outline, outlineOf } from "../markdown/outline.ts";
import { unlessRefused } from "../markdown/refusal.ts";
import type { Note } from "../sessions/find.ts";
import { ThreadItems } from "../sessions/items.ts";
import { sectionsOf } from "../sessions/sections.ts";
import { type Thread, threadsIn } from "../sessions/threads.ts";
import type { SourceFiles } from "../source-files.ts";
import type { StatusWords } from "../status-words.ts";

const TODO = /^[*_]*(?:TODO|To-?do|To do)(?:\([^()]*\))?[*_]*(?::|\s[—–-])[*_]*\s+(?=\S)/;
const MAY_HOLD_TO_DOS = /\[.?\]|to[- ]?do/i;

const isLive = (name: string): boolean => /^(?:active threads|pending decisions|open (?:threads|loops))\b/.test(name);

export function readMemories(
  files: SourceFiles,
  notes: Note[],
  statusWords: StatusWords,
  problems: Found["problems"],
): Found {
  const items = notes.flatMap((note) => {
    const text = files.text(note.file);
    if (text === undefined) return [];
    const threads = unlessRefused(note.file, problems, () => threadsOf(note, text));
    if (!threads) return [];
    const reader = new ThreadItems("memory", note, statusWords);
    return threads.length > 0 ? threads.map((thread) => reader.itemOf(thread)) : [seenAndSkipped(note, text)];
  });
  return { files: notes.map(({ file }) => file), items, problems };
}

function threadsOf({ name }: Note, text: string): Thread[] {
  const outline = outlineOf(text);
  if (name.toLowerCase() !== "memory.md") return MAY_HOLD_TO_DOS.test(text) ? explicitToDos(outline) : [];
  return sectionsOf(outline, isLive).flatMap((section) => (isLive(section.name) ? threadsIn(outline, section) : []));
}

/** A memory is a rule, and is phrased as an order. Only a checkbox or a TODO line in it is a task. */
function explicitToDos(outline: Outline): Thread[] {
  const toDo = (line: number, text: string): Thread[] =>
    TODO.test(text) ? [{ line, text: text.replace(TODO, ""), box: " " }] : [];
  return blocksOf(outline).flatMap((block) => {
    if (block.type === "paragraph") return block.text.split("\n").flatMap((text, at) => toDo(block.line + at, text));
    if (block.type !== "list") return [];
    return allItems(block.items).flatMap(({ line, text, box }) =>
      box ? [{ line, text, box: box.char }] : toDo(line, text),
    );
  });
}

function seenAndSkipped({ file, name, client }: Note, text: string): SourceItem {
  const fields = frontMatterFields(text);
  return {
    surface: "memory",
    file,
    line: 1,
    kind: "note",
    ref: null,
    key: file,
    title: shorten(fields.get("description")?.value || fields.get("name")?.value || name),
    body: "",
    claim: "open",
    client,
    workstream: null,
    skip: "not-a-task",
  };
}
