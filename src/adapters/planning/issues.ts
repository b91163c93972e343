import type { Claim, SourceItem } from "../../core/item.ts";
import { dayIn } from "../dates.ts";
import { isStruck, plainText } from "../markdown/inline.ts";
import { type Outline, type Span, sourceOf } from "../markdown/outline.ts";
import { proofIn } from "../proof.ts";
import { leadingStatus, type StatusWords } from "../status-words.ts";
import { bulletOf, cleanName } from "./declarations.ts";
import { canonical } from "./numbers.ts";
import type { PlanningSource } from "./source.ts";
import { quoted, remarkIn, spanFrom } from "./statements.ts";

/** The heading or list line that opens an issue. */
interface Entry extends Span {
  id: string;
  nameStart: number;
  endLine: number;
  section: string;
  isTicked: boolean;
}

const OPENING = /^[^\p{L}\p{N}]{0,8}((?:ISS|ISSUE|BUG|ENH)-\d{1,6})\b[\s*~\]:：.—–-]*/iu;
const FIELD = /^[\s>*-]*(status|resolved|closed|fixed|github)\**[:：]\**\s*(.*)/i;

const closedClaim = (claim: Claim | undefined): "done" | "cancelled" | undefined =>
  claim === "done" || claim === "cancelled" ? claim : undefined;

/** Adds the numbered entries of ISSUES.md. Returns them by each name that STATE.md may use: "ISS-1", "#82". */
export function addIssues(source: PlanningSource): Map<string, SourceItem> {
  const issues = new Map<string, SourceItem>();
  const file = source.child("issues.md")?.path;
  const outline = file && source.outline(file);
  if (!file || !outline) return issues;
  for (const entry of entriesOf(outline)) {
    const { id, line, endLine } = entry;
    const { title, claim, closing, tracker } = readEntry(entry, outline, source.words);
    const item = source.add({
      file,
      line,
      kind: "issue",
      ref: id,
      key: source.name("issue", canonical(id)),
      sameAs: issues.get(canonical(id))?.key,
      title: title ? `${id}: ${title}` : id,
      body: sourceOf(outline, { line: line + 1, endLine }),
      claim,
      // GSD closes an issue by moving it, which no edit of one word can stand in for.
      statements: [{ line, claim, words: quoted(entry.text) }],
      proof: claim === "done" && closing ? proofIn(closing) : undefined,
      completedAt: claim === "done" ? dayIn(closing) : undefined,
    });
    for (const name of [canonical(id), tracker]) if (name && !issues.has(name)) issues.set(name, item);
  }
  return issues;
}

/** The issue that a note opens with. */
export function issueNamedBy(text: string, issues: Map<string, SourceItem>): SourceItem | undefined {
  return issues.get(canonical(OPENING.exec(text)?.[1] ?? /^#\d+/.exec(text)?.[0] ?? ""));
}

function entriesOf({ lines, headings }: Outline): Entry[] {
  const headingAt = new Map(headings.map((heading) => [heading.line, heading]));
  const entries: Entry[] = [];
  let sections: Outline["headings"] = [];
  for (let line = 1; line <= lines.length; line++) {
    const heading = headingAt.get(line);
    const bullet = heading ? undefined : bulletOf(lines[line - 1] ?? "", line);
    const span = heading ?? (bullet?.indent === 0 ? bullet : undefined);
    const [opening, id] = OPENING.exec(span?.text ?? "") ?? [];
    if (heading) sections = sections.filter(({ depth }) => depth < heading.depth);
    if (heading && !id) sections.push(heading);
    if (!span || !opening || !id) continue;
    let endLine = heading?.sectionEnd ?? line;
    while (!heading && /^(?:\s|$)/.test(lines[endLine] ?? "end")) endLine++;
    if (heading) {
      // An entry ends early at another one that is headed a rank lower.
      for (let next = line + 1; next <= endLine; next++)
        if (OPENING.test(headingAt.get(next)?.text ?? "")) endLine = next - 1;
    }
    const section = sections.findLast(({ text }) => /open|closed|resolved|complete|done|fix/i.test(text))?.text ?? "";
    entries.push({ ...span, id, nameStart: opening.length, endLine, section, isTicked: bullet?.box?.claim === "done" });
    line = endLine;
  }
  return entries;
}

function readEntry(entry: Entry, { lines }: Outline, words: StatusWords) {
  const fields = new Map<string, string>();
  for (const text of lines.slice(entry.line, entry.endLine)) {
    const [, name, value = ""] = FIELD.exec(text) ?? [];
    if (name && !fields.has(name.toLowerCase())) fields.set(name.toLowerCase(), value);
  }
  const name = spanFrom(entry, entry.nameStart);
  const remark = remarkIn(spanFrom(name, 1), words);
  const [status = "", resolution = ""] = [
    fields.get("status"),
    fields.get("resolved") ?? fields.get("closed") ?? fields.get("fixed"),
  ];
  const stated = [leadingStatus(status, words), remark?.statement, leadingStatus(entry.section, words)];
  const isMarked = entry.isTicked || isStruck(entry.text) || /\d/.test(resolution);
  const closed = stated.map((one) => closedClaim(one?.claim)).find(Boolean);
  return {
    title: cleanName(name.text.slice(0, remark ? remark.at + 1 : undefined)),
    claim: closed ?? (isMarked ? "done" : "deferred"),
    closing: `${status} ${resolution}`.trim(),
    tracker: /#\d+/.exec(plainText(fields.get("github") ?? ""))?.[0],
  } as const;
}
