import { shorten } from "../../core/text.ts";
import { type Block, blocksOf, type ListItem } from "../markdown/blocks.ts";
import type { Span } from "../markdown/outline.ts";
import { leadingStatus } from "../status-words.ts";
import type { Entry, Page, Place } from "./entry.ts";
import { type Headline, readHeadline } from "./headline.ts";
import { addListEntries, addSubtasks, linesWithoutSubtasks, unbulletedItems } from "./list-entries.ts";
import { LONGEST_STATE, placeUnder } from "./place.ts";
import { openingRemark } from "./remarks.ts";
import { type Section, sectionsOf } from "./sections.ts";
import { namesTasks, tableEntries } from "./table-entries.ts";
import { emptyWording, isAction, sectionMeaning } from "./wording.ts";

/** Every candidate task of a file, in the order written. */
export function entriesOf(page: Page): Entry[] {
  const entries: Entry[] = [];
  addSection(sectionsOf(blocksOf(page.outline), page), { workstream: null }, page, entries);
  for (const entry of entries) entry.skip ??= emptyWording(entry.headline.text);
  return entries;
}

function addSection(section: Section, outer: Place, page: Page, entries: Entry[]): void {
  const { headline, kind, children } = section;
  const isNote =
    outer.role === "notes" &&
    !headline?.number &&
    !headline?.id &&
    !section.fields.some(({ name }) => name === "status");
  if (kind === "task" && headline && outer.role !== "guide" && !isNote) {
    addHeadedEntry(section, headline, outer, page, entries);
    return;
  }
  let place = kind === "title" || !headline ? outer : placeUnder(outer, headline, page);
  const status =
    kind === "area" && section.blocks[0]?.type === "paragraph" && section.fields.find(({ name }) => name === "status");
  const claim = status && leadingStatus(status.text, page.statusWords)?.claim;
  if (claim && claim !== "active") place = { ...place, state: { claim, words: shorten(status.text, LONGEST_STATE) } };
  const first = entries.length;
  addBlocks(section.blocks, place, page, entries);
  if (kind === "title" && children.length > 0) skipPreamble(entries.slice(first));
  for (const child of children) addSection(child, place, page, entries);
}

/** Plain bullets above the first section describe the file, unless they read as work. */
function skipPreamble(entries: Entry[]): void {
  const plain = entries.filter(
    ({ box, number, fields, place, headline }) =>
      !box && !number && fields.length === 0 && !place.state && !headline.remark && !headline.tag,
  );
  if (plain.length < entries.length || plain.some(({ headline }) => isAction(headline.text))) return;
  for (const entry of plain) entry.skip ??= "reference";
}

function addBlocks(blocks: Block[], sectionPlace: Place, page: Page, entries: Entry[]): void {
  let place = sectionPlace;
  for (const block of blocks) {
    if (block.type === "list") addListEntries(block.items, place, page, entries);
    else if (block.type === "table") for (const entry of tableEntries(block, place, page)) entries.push(entry);
    else if (block.type === "summary") place = placeUnder(sectionPlace, readHeadline(block, page), page);
    else if (block.type === "details-end") place = sectionPlace;
    else if (block.type === "paragraph") {
      place = placeAfter(block, sectionPlace, page) ?? place;
      addListEntries(unbulletedItems(block, page), place, page, entries);
    }
  }
}

/** A paragraph that ends in a label, such as "**Done:**", heads what follows it. */
function placeAfter(paragraph: Span, outer: Place, page: Page): Place | undefined {
  const text = paragraph.text.slice(paragraph.text.lastIndexOf("\n") + 1);
  const isBold = /^(?:\S{1,3} )?\*\*[^*]+\*\*:?(?: \S{1,2}| \([^()]*\):?)?$/.test(text);
  if (text.length > 80 || !(isBold || text.endsWith(":"))) return undefined;
  const headline = readHeadline({ ...paragraph, text }, page);
  const isKnown = sectionMeaning(headline.text, page.statusWords) !== undefined;
  return isKnown || isBold ? { ...placeUnder(outer, headline, page), workstream: outer.workstream } : outer;
}

function addHeadedEntry(section: Section, headline: Headline, place: Place, page: Page, entries: Entry[]): void {
  const entry: Entry = {
    line: section.heading?.line ?? 1,
    headline,
    number: headline.number,
    fields: section.fields,
    body: "",
    place,
  };
  const [first] = section.blocks;
  if (first?.type === "paragraph" && first.line !== section.fields[0]?.line) {
    const remark = openingRemark(first.text, page.statusWords);
    if (remark?.hasWord)
      entry.fields.push({
        name: "status",
        text: first.text.split("\n", 1)[0] ?? "",
        line: first.line,
        column: first.column,
      });
  }
  entries.push(entry);
  const inner: Place = { ...place, parent: entry };
  const body: string[] = [headline.surplus, ""];
  const addBody = (part: Section, line: number): void => {
    const items: ListItem[] = part.blocks.flatMap((block) => (block.type === "list" ? block.items : []));
    const endLine = (part.children[0]?.heading?.line ?? part.endLine + 1) - 1;
    body.push(linesWithoutSubtasks(line, endLine, items, page).join("\n"));
    for (const block of part.blocks) {
      if (block.type === "list") addSubtasks(block.items, inner, page, entries);
      else if (block.type === "table" && namesTasks(block)) addBlocks([block], inner, page, entries);
    }
    for (const child of part.children) {
      if (child.headline && isTaskOfItsOwn(child, headline))
        addHeadedEntry(child, child.headline, inner, page, entries);
      else addBody(child, child.heading?.line ?? line);
    }
  };
  addBody(section, (section.heading?.endLine ?? 0) + 1);
  entry.body = body
    .join("\n")
    .trim()
    .replace(/(?:^|\n)-{3,}$/, "")
    .trim();
}

function isTaskOfItsOwn({ kind, headline, fields }: Section, parent: Headline): boolean {
  const isPart = parent.number !== null && headline?.number?.startsWith(`${parent.number}.`);
  return kind === "task" && (isPart || Boolean(headline?.id) || fields.some(({ name }) => name === "status"));
}
