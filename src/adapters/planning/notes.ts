import type { Claim, SkipReason, SourceItem, Statement } from "../../core/item.ts";
import { blocksOf, type ListItem, type Outline, type Table } from "../markdown/blocks.ts";
import { plainText } from "../markdown/inline.ts";
import { statusOf } from "../sessions/claims.ts";
import { isPlaceholder, whyNoTask } from "../sessions/non-tasks.ts";
import { phaseDeclaredBy } from "./declarations.ts";
import { issueNamedBy } from "./issues.ts";
import type { NoteSection } from "./note-sections.ts";
import { phasesNamedIn } from "./numbers.ts";
import type { Phases } from "./phases.ts";
import { headerNames } from "./progress-table.ts";
import { digest, type PlanningSource } from "./source.ts";
import { boxStatement, fieldStatement, quoted } from "./statements.ts";

/** A bullet or table row of a section of loose notes. */
interface Note {
  line: number;
  text: string;
  body: string;
  statement: Statement;
  /** What its table row says that it is. */
  category?: string;
}

export interface Known {
  phases: Phases;
  todos: Map<string, SourceItem>;
  issues: Map<string, SourceItem>;
}

const COUNTS_TODOS =
  /^\W*(?:\d+|no)\s+(?:\w+ )?todos?\b|^\W*see\b.*\b(?:todos|issues\.md)\b|check-todos|todos\/pending\/?(?![\w/])/i;
const TRACKED_ELSEWHERE = /^(?:verification|uat|quick|todo|debug|seed|context|thread)(?:s|[_ ]\w+)?$/i;
const OWED = /\b(?:owed|unresolved|todo|action (?:needed|required)|still (?:open|needs?|blocked|fails?|broken))\b/i;
const OBSTACLE =
  /\b(?:block(?:s|ed|er|ing)|waiting|awaiting|pending|needs?|requires?|must|missing|broken|fail(?:s|ing)|cannot|bug|race condition|not yet)\b/i;
const RISK =
  /\b(?:may|might|could|risks?|monitor|watch|if|potential(?:ly)?|possibl[ey]|non-blocking|not (?:a )?block\w+|acceptable|must (?:stay|remain|preserve|not))\b/i;
const RESULT = /^\W*(?:all )?\d+ tests? pass/i;

export function addNotes(
  source: PlanningSource,
  file: string,
  outline: Outline,
  sections: NoteSection[],
  known: Known,
): void {
  for (const { kind, ...range } of sections) {
    const unstated = kind === "deferred" ? "deferred" : "open";
    const notes = (source.guarded(file, () => blocksOf(outline, range)) ?? []).flatMap((block) => {
      if (block.type === "table") return rowNotes(source, block, unstated);
      return block.type === "list" ? block.items.flatMap((item) => bulletNotes(source, outline, item, unstated)) : [];
    });
    for (const note of notes) {
      const todo = todoNamedBy(note.text, known.todos) ?? issueNamedBy(note.text, known.issues);
      const { claim } = note.statement;
      source.add({
        file,
        line: note.line,
        kind,
        key: source.name("note", digest(note.text)),
        title: note.text,
        body: note.body,
        claim,
        statements: [note.statement],
        sameAs: todo?.key,
        standing: todo && kind !== "todo" ? "mention" : undefined,
        skip: todo ? undefined : skipReason(note, kind, claim, known),
      });
    }
  }
}

function bulletNotes(source: PlanningSource, outline: Outline, item: ListItem, unstated: "open" | "deferred"): Note[] {
  const { line, text, box, children, raw } = item;
  if (children.length > 0 && !box && /:\**$/.test(text) && text.length < 60)
    return children.flatMap((child) => bulletNotes(source, outline, child, unstated));
  // The roadmap's reader has taken it as a phase.
  if (unstated === "deferred" && phaseDeclaredBy(item, "bullet", source.words)?.number.startsWith("999")) return [];
  const said = statusOf({ line, text, box: box?.char }, source.words);
  const claim =
    said.claim === "done" || said.claim === "cancelled" || said.claim === "deferred" ? said.claim : unstated;
  const lastLine = line + text.split("\n").length - 1;
  const written = (outline.lines[lastLine - 1] ?? "").trimEnd();
  const tag = / \[(?:DONE|CANCELLED|OPEN)\]$/.exec(written)?.[0] ?? "";
  const mark = { form: "tag", column: written.length - tag.length, length: tag.length } as const;
  const untagged = tag ? statusOf({ line, text: text.slice(0, -tag.length) }, source.words).subject : said.subject;
  const tagged = tag && (/DONE/.test(tag) ? "done" : /OPEN/.test(tag) ? "open" : "cancelled");
  const statement: Statement = box
    ? { ...boxStatement(box.char, line, box.column, text), claim }
    : { line: lastLine, claim: tagged || claim, words: quoted(text), mark };
  return [{ line, text: untagged, body: children.length > 0 || (said.hasRemark && !tag) ? raw : "", statement }];
}

function rowNotes(source: PlanningSource, table: Table, unstated: "open" | "deferred"): Note[] {
  const names = headerNames(table);
  const status = names.indexOf("status");
  const named = names.findIndex((name) =>
    /^(?:item|description|issue|todo|task|title|blocker|concern|what)\b/.test(name),
  );
  return table.rows.map(({ line, cells }) => {
    const texts = cells.map(({ text }) => plainText(text));
    const text = texts[named] || texts.reduce((longest, one) => (one.length > longest.length ? one : longest), "");
    const cell = cells[status];
    const stated = cell && fieldStatement(cell, source.words);
    const isFixed = texts.some((one, at) => at !== named && /(?:^|→ )(?:fixed|resolved|closed|done)\b/i.test(one));
    const closed =
      stated?.claim === "done" || stated?.claim === "cancelled" ? stated.claim : isFixed ? "done" : undefined;
    const statement = { line, words: quoted(cell?.text ?? text), mark: stated?.mark, claim: closed ?? unstated };
    const body = texts.flatMap((one, at) =>
      one === text || (at === status && stated) ? [] : `${names[at] ?? "note"}: ${one}`,
    );
    return { line, text, body: body.join("\n"), statement, category: texts[names.indexOf("category")] };
  });
}

function todoNamedBy(text: string, todos: Known["todos"]): SourceItem | undefined {
  const stems = text.toLowerCase().match(/\b\d[\d-]{2,9}-[\w-]+/g) ?? [];
  const title = text.replace(/^\[[^\]]*\] /, "");
  const names = [...stems, ...[title, title.split(/ [—–-] | \(/)[0] ?? ""].map(digest)];
  return names.map((name) => todos.get(name)).find(Boolean);
}

function skipReason(
  { text, category = "" }: Note,
  kind: NoteSection["kind"],
  claim: Claim,
  { phases }: Known,
): SkipReason | undefined {
  if (isPlaceholder(text) || /^\W*(?:无|無|暂无|なし)/.test(text)) return "placeholder";
  if (COUNTS_TODOS.test(text) || TRACKED_ELSEWHERE.test(category)) return "pointer";
  if (kind === "deferred") return undefined;
  if (kind === "todo") return RESULT.test(text) ? "not-a-task" : whyNoTask(text, false);
  if (claim !== "open" || OWED.test(text)) return undefined;
  const named = phasesNamedIn(`:${text}`);
  const isLeftBehind = named.length > 0 && named.every(({ to }) => phases.get(to)?.[0]?.isClosed ?? true);
  return isLeftBehind || RISK.test(text) || !OBSTACLE.test(text) ? "not-a-task" : undefined;
}
