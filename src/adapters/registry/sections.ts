import type { Block, Heading, Paragraph } from "../markdown/blocks.ts";
import type { Page, Place } from "./entry.ts";
import { type Field, fieldsIn, linesOf } from "./fields.ts";
import { type Headline, readHeadline } from "./headline.ts";
import { namesTasks } from "./table-entries.ts";
import { emptyWording, isAction, sectionMeaning } from "./wording.ts";

/** A heading with what is under it. The file itself is a section with no heading. */
export interface Section {
  heading?: Heading;
  headline?: Headline;
  /** Set for the usual section names, such as "Completed" or "How to use". */
  meaning?: Pick<Place, "state" | "role">;
  /** Up to its first subsection. */
  blocks: Block[];
  fields: Field[];
  children: Section[];
  endLine: number;
  /** title: the file's own. task: the heading is a task and the rest is its body. */
  kind: "title" | "area" | "task";
}

const BOLD_ENTRY = /^(?:~~)?\*\*(?:~~)?(?:\d{1,3}[a-z]?[.)]|[A-Z]+-\d+:?|Task \d+[:.]?) /;

export function sectionsOf(blocks: Block[], page: Page): Section {
  const lineCount = page.outline.lines.length;
  const root: Section = { blocks: [], fields: [], children: [], endLine: lineCount, kind: "title" };
  const open = [root];
  for (const block of blocks) {
    const heading = block.type === "heading" ? block : block.type === "paragraph" ? boldHeading(block) : undefined;
    if (heading) {
      while ((open.at(-1)?.heading?.depth ?? 0) >= heading.depth) (open.pop() as Section).endLine = heading.line - 1;
      const headline = readHeadline(heading, page);
      const meaning = headline.id ? undefined : sectionMeaning(headline.text, page.statusWords);
      const section: Section = {
        heading,
        headline,
        meaning,
        blocks: [],
        fields: [],
        children: [],
        endLine: lineCount,
        kind: "area",
      };
      open.at(-1)?.children.push(section);
      open.push(section);
    }
    if (block.type === "heading") continue;
    const section = open.at(-1) ?? root;
    if (!heading) section.blocks.push(block);
    const spans =
      block.type === "paragraph" ? [block] : block.type === "list" ? block.items.filter(({ box }) => !box) : [];
    for (const span of spans)
      for (const line of linesOf(span, page.outline.lines))
        for (const field of fieldsIn(line)) section.fields.push(field);
  }
  const first = root.children[0];
  if (first && isTitle(first, root.children)) first.kind = "title";
  classify(root);
  return root;
}

/** "**3. Title**" on a line of its own serves as the lowest heading. */
function boldHeading({ text, line, column }: Paragraph): Heading | undefined {
  if (!BOLD_ENTRY.test(text)) return undefined;
  return {
    type: "heading",
    depth: 7,
    text: text.split("\n", 1)[0] ?? "",
    line,
    column,
    endLine: line,
    sectionEnd: line,
  };
}

const isLabelled = ({ headline }: Section): boolean => Boolean(headline?.number ?? headline?.id);
const hasStatus = ({ fields }: Section): boolean => fields.some(({ name }) => name === "status");
const isMarked = ({ headline }: Section): boolean =>
  Boolean(headline?.tag ?? headline?.remark) || headline?.isStruck === true;

function isTitle(section: Section, siblings: Section[]): boolean {
  if (isLabelled(section) || (section.meaning?.state && section.meaning.state.claim !== "open")) return false;
  if (/\b(?:pending|tasks|registry|to-?dos?|backlog)\b/i.test(section.headline?.text ?? "")) return true;
  return section.heading?.depth === 1 && siblings.length === 1;
}

function classify(parent: Section): void {
  for (const child of parent.children) classify(child);
  const candidates = parent.children.filter(({ kind, meaning }) => kind !== "title" && !meaning);
  const countsOn = listsCountOn(parent.children);
  const own = candidates.map((section) => verdictOf(section, countsOn));
  const numbersAreas = candidates.some((section, index) => isLabelled(section) && own[index] === "area");
  const verdicts = own.map((verdict) => (verdict !== "checklist" ? verdict : numbersAreas ? "area" : "task"));
  // A heading over prose alone is a task only where its neighbours are too: in a checklist it is a note.
  const areas = verdicts.filter((verdict) => verdict === "area").length;
  const holdsTasks = parent.meaning?.state !== undefined || verdicts.length - areas > areas;
  const hasLists = parent.children.some(
    ({ meaning, blocks }) =>
      meaning?.state?.claim === "open" && blocks.some(({ type }) => type === "list" || type === "table"),
  );
  const isAmongTasks = verdicts.filter((verdict) => verdict === "task").length > areas;
  candidates.forEach((section, index) => {
    const verdict = verdicts[index];
    if (
      verdict === "task" ||
      (verdict === "prose" && holdsTasks && !hasLists) ||
      (verdict === "described" && isAmongTasks)
    )
      section.kind = "task";
  });
  // "3. Rotate the audit log" among numbered tasks is one of them, though it ends like a section's name.
  for (const section of parent.children) {
    const isNamedLikeNotes =
      section.meaning?.role !== undefined &&
      section.kind === "area" &&
      !section.children.some(({ kind }) => kind === "task");
    const isSpecific = /\s/.test(section.headline?.text ?? "");
    if (
      isNamedLikeNotes &&
      isSpecific &&
      (hasStatus(section) || (isAmongTasks && isLabelled(section) && section.meaning?.role === "notes"))
    )
      section.kind = "task";
  }
}

/**
 * Two of these are a task or an area as their neighbours are. described: bullets after an introduction or a status
 * mark. checklist: a long, numbered name over nothing but checkboxes.
 */
type Verdict = "task" | "area" | "prose" | "described" | "checklist";

function verdictOf(section: Section, countsOn: boolean): Verdict {
  const text = section.headline?.text ?? "";
  const items = section.blocks.flatMap((block) => (block.type === "list" ? block.items : []));
  const hasBoxes = items.some(({ box }) => box);
  const isInstruction = isAction(text);
  if (emptyWording(text) || (countsOn && items.some(({ number }) => number))) return "area";
  const subtasks = section.children.filter((child) => child.kind === "task" && (isLabelled(child) || hasStatus(child)));
  if (subtasks.length > 0) {
    const ownsThem = hasStatus(section) ? !subtasks.some(hasStatus) : isLabelled(section) && isInstruction;
    return ownsThem ? "task" : "area";
  }
  if (
    section.blocks.some((block) => block.type === "table" && namesTasks(block)) &&
    !isInstruction &&
    !section.headline?.id
  )
    return "area";
  if (hasStatus(section) || section.headline?.id) return "task";
  const [first] = section.blocks;
  const isIntroduced = first?.type === "paragraph" && !first.text.endsWith(":") && !first.text.endsWith(":**");
  const holdsChecklists =
    hasBoxes ||
    section.children.some(
      (child) =>
        child.kind === "area" &&
        child.blocks.some((block) => block.type === "list" && block.items.some(({ box }) => box)),
    );
  if (isLabelled(section))
    return !holdsChecklists || isInstruction || isIntroduced
      ? "task"
      : text.split(" ").length <= 4
        ? "area"
        : "checklist";
  if (holdsChecklists) return isInstruction && isIntroduced ? "task" : "area";
  if (isInstruction || section.fields.some(({ name }) => name === "detail" || name === "due" || name === "finished"))
    return "task";
  if (section.children.some(({ kind, meaning }) => kind === "task" || meaning?.state)) return "area";
  if (first === undefined)
    return section.children.length === 0 && (isMarked(section) || text.split(" ").length > 3) ? "prose" : "area";
  if (first.type === "list" && isMarked(section)) return "described";
  if (first.type !== "paragraph" || emptyWording(first.text.replace(/[*_]|\.[*_]*$/g, ""))) return "area";
  // A lone aside in brackets tells the reader what the empty section is for.
  if (section.blocks.length === 1 && /^[*_]*\([^()]*\)[*_]*$/.test(first.text)) return "area";
  if (section.blocks.every(({ type }) => type === "paragraph") && section.children.length === 0)
    return isMarked(section) ? "task" : "prose";
  return isIntroduced ? "described" : "area";
}

/** Whether the numbered lists under these headings keep counting from one to the next: then their items are the tasks. */
function listsCountOn(sections: Section[]): boolean {
  let last: number | undefined;
  for (const { blocks } of sections) {
    const numbers = blocks
      .flatMap((block) => (block.type === "list" ? block.items : []))
      .flatMap(({ number }) => (number ? [Number.parseInt(number, 10)] : []));
    if (last !== undefined && (numbers[0] ?? 0) > Math.max(last, 1)) return true;
    last = numbers.at(-1) ?? last;
  }
  return false;
}
