import type { ListItem, Paragraph } from "../markdown/blocks.ts";
import { plainText } from "../markdown/inline.ts";
import { boxClaim } from "../status-words.ts";
import type { Entry, Page, Place } from "./entry.ts";
import { fieldsIn, linesOf } from "./fields.ts";
import { readHeadline } from "./headline.ts";
import { placeUnder } from "./place.ts";
import { isAction, sectionMeaning } from "./wording.ts";

const ABOUT_THE_FILE =
  /^[*_]*(?:last (?:updated?|reviewed)|updated|created|owner|maintainer|purpose|date|note|total[\w ]{0,40}|source|version|branch|status|priority)[*_]*:/i;

const holdsBoxes = ({ children }: ListItem): boolean => children.some((child) => child.box || holdsBoxes(child));

/** Each item is a task; what is nested in it is its body, except for checkboxes, which are sub-tasks. */
export function addListEntries(items: ListItem[], place: Place, page: Page, entries: Entry[]): void {
  for (const item of items) {
    if (isGroupLabel(item, page)) {
      addListEntries(item.children, placeUnder(place, readHeadline(item, page), page), page, entries);
      continue;
    }
    const entry = itemEntry(item, place, page);
    const { remark, tag, isStruck, text } = entry.headline;
    const isStated = item.box || tag || isStruck || remark?.isEmphatic;
    if (place.role === "guide") entry.skip = "reference";
    else if (place.role === "notes" && !item.box && !tag && !/^\W*TODO\b/.test(item.text)) entry.skip = "reference";
    else if (!isStated && ABOUT_THE_FILE.test(item.text) && !isAction(text)) entry.skip = "reference";
    else if (/^\[[^[\]]+\]\(#[^()]*\)$/.test(item.text)) entry.skip = "pointer";
    entries.push(entry);
    addSubtasks(item.children, entry.skip ? place : { ...place, parent: entry }, page, entries);
  }
}

/** The checkboxes among these items, at any depth. */
export function addSubtasks(items: ListItem[], place: Place, page: Page, entries: Entry[]): void {
  for (const item of items) {
    if (item.box) addListEntries([item], place, page, entries);
    else addSubtasks(item.children, place, page, entries);
  }
}

/** The lines of a paragraph that open with a box or a status emoji, as if each had a bullet. */
export function unbulletedItems(paragraph: Paragraph, page: Page): ListItem[] {
  const opening = /^(?:\[([ xX~/-])\] +|(?=(?:[✅☐☑⬜⏳]|🔄|TODO:)\ufe0f? ))/u;
  const lines = linesOf(paragraph, page.outline.lines);
  // One line with several marks is a legend, and a lone emoji line is a remark.
  const marked = lines.filter(({ text }) => opening.test(text) && !/.(?:\[[ x~/-]\]|[✅⏳]|🔄)/u.test(text));
  return marked.flatMap(({ text, line, column }) => {
    const [lead = "", char] = opening.exec(text) ?? [];
    if (char === undefined && marked.length === 1 && !/^(?:TODO|☐)/.test(text)) return [];
    const box = char === undefined ? null : { char, column: column + 1 };
    return {
      text: text.slice(lead.length),
      line,
      endLine: line,
      column: column + lead.length,
      marker: "",
      number: null,
      box,
      raw: text,
      children: [],
      blocks: [],
    };
  });
}

/** The source lines from `line` to `endLine`, without the checkboxes among `items`, which are tasks of their own. */
export function linesWithoutSubtasks(line: number, endLine: number, items: ListItem[], page: Page): string[] {
  const kept: string[] = [];
  let next = line;
  const keepUpTo = (end: number): void => {
    for (; next <= end; next++) kept.push(page.outline.source[next - 1] ?? "");
  };
  const leaveOut = (item: ListItem): void => {
    if (item.box) {
      keepUpTo(item.line - 1);
      next = item.endLine + 1;
    } else item.children.forEach(leaveOut);
  };
  items.forEach(leaveOut);
  keepUpTo(endLine);
  return kept;
}

/** "- Done:" or "- **Website**" over further bullets is a heading in all but form. */
function isGroupLabel(item: ListItem, page: Page): boolean {
  if (item.box || item.children.length === 0 || item.text.length > 60) return false;
  const text = plainText(item.text).replace(/:$/, "");
  if (sectionMeaning(text, page.statusWords)) return true;
  return (
    holdsBoxes(item) &&
    item.number === null &&
    !isAction(text) &&
    (text.split(" ").length <= 2 || /:\**$/.test(item.text))
  );
}

function itemEntry(item: ListItem, place: Place, page: Page): Entry {
  const { lines, source } = page.outline;
  const own = linesOf(item, lines);
  const firstField = own.findIndex((line, index) => index > 0 && fieldsIn(line).length > 0);
  const named = firstField < 0 ? own : own.slice(0, firstField);
  const headline = readHeadline(
    { text: named.map(({ text }) => text).join("\n"), line: item.line, column: item.column },
    page,
  );
  const details = [
    ...item.children.filter(({ box }) => !box),
    ...item.blocks.filter((block) => block.type === "paragraph"),
  ];
  const fields = [...own.slice(named.length), ...details.flatMap((span) => linesOf(span, lines))].flatMap(fieldsIn);
  const nested = linesWithoutSubtasks(item.line + named.length, item.endLine, item.children, page)
    .join("\n")
    .trimEnd();
  const comments = named.flatMap(({ line }) =>
    source[line - 1] === lines[line - 1] ? [] : (source[line - 1]?.match(/<!--.*/) ?? []),
  );
  const isAllInTitle = nested === "" && comments.length === 0 && headline.surplus === "";
  const entry: Entry = {
    line: item.line,
    headline,
    number: item.number ?? headline.number,
    fields,
    body: isAllInTitle ? "" : [headline.written, ...comments, nested].join("\n").trim(),
    place,
  };
  if (item.box) {
    const { char, column } = item.box;
    entry.box = {
      line: item.line,
      claim: boxClaim(char),
      words: `[${char}]`,
      mark: { form: "box", column, length: char.length },
    };
  }
  return entry;
}
