import type { Deliverable, SourceItem } from "../../core/item.ts";
import { shorten } from "../../core/text.ts";
import type { Found } from "../adapter.ts";
import { dayIn } from "../dates.ts";
import { plainText } from "../markdown/inline.ts";
import { type Outline, outlineOf } from "../markdown/outline.ts";
import { unlessRefused } from "../markdown/refusal.ts";
import { proofIn } from "../proof.ts";
import type { SourceFiles } from "../source-files.ts";
import type { StatusWords } from "../status-words.ts";
import type { Note } from "./find.ts";
import { ThreadItems } from "./items.ts";
import { isPlaceholder } from "./non-tasks.ts";
import { linesOf, type Section, sectionsOf } from "./sections.ts";
import { threadsIn } from "./threads.ts";

type DatedNote = Note & { date: string | undefined };

const isThreads = (name: string): boolean =>
  /^still open(?:$| ?\(| from )/.test(name) ||
  /^(?:(?:still|new|other|remaining|updated|final|session \d+\W+) ?)?open (?:threads?|loops?)\b(?! (?:closed|resolved))/.test(
    name,
  );
const isDeliverables = (name: string): boolean => name.startsWith("deliverables");

export function readDailyNotes(
  files: SourceFiles,
  found: Note[],
  statusWords: StatusWords,
  problems: Found["problems"],
): Found {
  const notes = found.map((note): DatedNote => ({ ...note, date: dayIn(note.name) }));
  notes.sort((a, b) => Date.parse(a.date ?? "1970") - Date.parse(b.date ?? "1970"));
  const readings = notes.flatMap((note) => {
    const text = files.text(note.file);
    if (text === undefined) return [];
    return unlessRefused(note.file, problems, () => readNote(note, outlineOf(text), statusWords, problems)) ?? [];
  });
  return {
    files: notes.map(({ file }) => file),
    items: readings.flatMap(({ items }) => items),
    deliverables: readings.flatMap(({ deliverables }) => deliverables),
    problems,
  };
}

function readNote(
  note: DatedNote,
  outline: Outline,
  statusWords: StatusWords,
  problems: Found["problems"],
): { items: SourceItem[]; deliverables: Deliverable[] } {
  const { file, date, client } = note;
  const items: SourceItem[] = [];
  const deliverables: Deliverable[] = [];
  const reader = new ThreadItems("sessions", note, statusWords);
  let workstream: string | null = null;
  let lists = 0;
  for (const section of sectionsOf(outline, (name) => isThreads(name) || isDeliverables(name))) {
    if (isThreads(section.name)) {
      const place = { workstream, list: `${file}#${++lists}`, ...(date && { date }) };
      for (const thread of threadsIn(outline, section)) items.push(Object.assign(reader.itemOf(thread), place));
    } else if (isDeliverables(section.name) && date) {
      for (const { line, markdown } of entriesOf(outline, section)) {
        const text = plainText(markdown);
        if (!isPlaceholder(text)) deliverables.push({ file, line, date, client, text, proof: proofIn(markdown) });
      }
    } else if (/^session\b/.test(section.name)) workstream = null;
    else if (/^projects?(?:$|:)/.test(section.name))
      workstream = projectIn([section.name.replace(/^\w+:?/, ""), ...linesOf(outline, section)]);
  }
  if (outline.unclosedFence) {
    const message = "This code fence is never closed, so any threads below it were not read. Close it.";
    problems.push({ severity: "warning", file, line: outline.unclosedFence, message });
  }
  return { items, deliverables };
}

/** A section's bullets and paragraphs. They need no nesting, so they are not worth a parse. */
function entriesOf(outline: Outline, section: Section): { line: number; markdown: string }[] {
  const entries: { line: number; markdown: string }[] = [];
  let current: { line: number; markdown: string } | undefined;
  for (const [index, text] of linesOf(outline, section).entries()) {
    const marker = /^\s*(?:[-*+]|\d+[.)]) +(?:\[[xX]\] )?/.exec(text)?.[0];
    if (text.trim() === "" || /^#+ /.test(text)) current = undefined;
    else if (current && !marker) current.markdown += ` ${text}`;
    else {
      current = { line: section.line + index, markdown: text.slice(marker?.length) };
      if (!current.markdown.startsWith("[ ]")) entries.push(current);
    }
  }
  return entries;
}

/** The project's folder name, out of "autumn-sale (`projects/briefs/autumn-sale/`) + odd jobs". */
function projectIn(lines: string[]): string | null {
  const text = plainText(lines.find((line) => line.trim() !== "") ?? "").replace(/^[-*+] /, "");
  if (isPlaceholder(text)) return null;
  const name = /projects\/briefs\/([^/\s)]+)/.exec(text)?.[1] ?? text.split(/ [(—–+-]|[,;]/)[0] ?? "";
  return shorten(name.replace(/[./]$/, "")) || null;
}
