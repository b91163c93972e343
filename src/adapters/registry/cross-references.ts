import { pushTo } from "../../core/collections.ts";
import { normalise, shorten } from "../../core/text.ts";
import { leadingStatus } from "../status-words.ts";
import type { Entry, Page } from "./entry.ts";

const NUMBERS = String.raw`#?\d+(?: ?(?:[-–—]|to|through) ?#?\d+)?`;
const DECLARATION = new RegExp(
  String.raw`(?<!\b(?:once|when|after|if|until|before) )\b(?:items?|tasks?) (${NUMBERS}(?:(?:,|,? and| &) ${NUMBERS}){0,30}):? (?:(?:are|were|is|was|have been|has been) )?`,
  "gi",
);
const COMMON_WORD_ENTRIES = 50;

const labelOf = (text: string): string => text.replace(/^#/, "").toLowerCase();

/** A file's tasks by id and by number. A label that is used twice names nothing. */
export function entriesByLabel(entries: Entry[]): Map<string, Entry | undefined> {
  const labels = new Map<string, Entry | undefined>();
  for (const entry of entries) {
    if (entry.skip) continue;
    const own = [entry.headline.id, entry.place.parent ? entry.headline.number : entry.number].filter(
      (label) => label !== null,
    );
    for (const label of new Set(own.map(labelOf))) labels.set(label, labels.has(label) ? undefined : entry);
  }
  return labels;
}

/** The tasks that a dependency names: "#3", "Task 2", "WEB-7", "3, 4". */
export function entriesNamedIn(text: string, labels: Map<string, Entry | undefined>): Entry[] {
  const pattern = /^[\d\s,#&]+$/.test(text)
    ? /(\d+)/g
    : /(?:#|\b(?:[Tt]asks?|[Ii]tems?) #?)(\d+[a-z]?)\b|\b([A-Z][A-Z0-9-]{0,30}\d[a-z]?)\b/g;
  const own = text.replace(/\b(?:PR|issue|pull request) #\d+/gi, "");
  return [...own.matchAll(pattern)].flatMap(([, number, id]) => labels.get(labelOf(number ?? id ?? "")) ?? []);
}

/** "Items 4–24 shipped", above the first task, gives those items a status as a section would. */
export function applyPreamble(entries: Entry[], { outline, statusWords }: Page): void {
  const preamble = outline.lines
    .slice(0, Math.min((entries.find(({ skip }) => !skip)?.line ?? 1) - 1, 40))
    .join("\n")
    .replaceAll("*", "")
    .slice(0, 4000);
  let labels: Map<string, Entry | undefined> | undefined;
  for (const { 0: subject, 1: numbers = "", index } of preamble.matchAll(DECLARATION)) {
    const sentence = /^.*?(?=[.;] |\.?$)/m.exec(preamble.slice(index))?.[0] ?? "";
    const claim = leadingStatus(sentence.slice(subject.length), statusWords)?.claim;
    if (!claim || /\b(?:except|but|apart from)\b/i.test(sentence)) continue;
    const ranges = [...numbers.matchAll(/(\d+)(?: ?(?:[-–—]|to|through) ?#?(\d+))?/g)];
    labels ??= entriesByLabel(entries);
    for (const [label, entry] of labels) {
      const number = Number.parseInt(label, 10);
      if (!entry || !ranges.some(([, from, to = from]) => number >= Number(from) && number <= Number(to))) continue;
      entry.place = { ...entry.place, state: { claim, words: shorten(sentence, 200) } };
    }
  }
}

/** Skips what a "Priorities" or "Suggested order" section only repeats from the rest of the file. */
export function skipRepeats(entries: Entry[]): void {
  const isRanked = ({ place }: Entry): boolean => place.role === "ranking" || place.role === "order";
  const ranked = entries.filter((entry) => isRanked(entry) && !entry.skip && !entry.place.parent);
  const others = ranked.length > 0 ? entries.filter((entry) => !isRanked(entry) && !entry.skip) : [];
  if (others.length === 0) return;
  const labels = entriesByLabel(others);
  const holders = new Map<string, Set<string>[]>();
  for (const stems of others.map(stemsOf)) for (const stem of stems) pushTo(holders, stem, stems);
  const repeats = (entry: Entry): boolean => {
    if (entriesNamedIn(entry.headline.written, labels).length > 0) return true;
    const stems = stemsOf(entry);
    const shared = new Map<Set<string>, number>();
    for (const stem of stems) {
      const found = holders.get(stem) ?? [];
      if (found.length <= COMMON_WORD_ENTRIES)
        for (const other of found) shared.set(other, (shared.get(other) ?? 0) + 1);
    }
    return [...shared].some(([other, count]) => count >= 2 && count >= 0.6 * Math.min(stems.size, other.size));
  };
  const plain = ranked.filter(({ box }) => !box);
  const repeated = new Set(plain.filter(repeats));
  for (const entry of plain)
    if (repeated.has(entry) || (entry.place.role === "order" && repeated.size > 0)) entry.skip = "pointer";
}

function stemsOf({ headline }: Entry): Set<string> {
  const words = normalise(shorten(headline.lead ?? headline.text)).split(" ");
  return new Set(
    words
      .filter((word) => word.length > 2 && !/^(?:the|and|for|with|from|then|first|fix|add)$/.test(word))
      .map((word) => word.replace(/s$/, "").slice(0, 6)),
  );
}
