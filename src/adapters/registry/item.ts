import { type ItemDetails, isClosing, type SourceItem } from "../../core/item.ts";
import { shorten } from "../../core/text.ts";
import { dateWarning, dayIn, findDate } from "../dates.ts";
import { plainText } from "../markdown/inline.ts";
import { isOrder } from "../orders.ts";
import { proofIn } from "../proof.ts";
import { leadingStatus } from "../status-words.ts";
import { claimOf } from "./claims.ts";
import type { Entry, Page } from "./entry.ts";
import type { Field, FieldName } from "./fields.ts";
import type { Registry } from "./find.ts";
import type { Named } from "./identity.ts";
import { dateLead } from "./remarks.ts";
import { isAction } from "./wording.ts";

export type Warn = (line: number, message: string) => void;

const INLINE_DUE = /(?:\b(?:due(?: date| by| on)?|deadline)\b[\s:*_(]*|📅\s*)/i;
const INLINE_OWNER =
  /\b(?:owner|assignee|assigned to)[*_]*:[*_]*\s*@?([^,;()|·—\n]{1,40})|(?:^|[\s(])@(\p{L}[\p{L}\d_-]+)\)?$/iu;
const END_OF_INSTRUCTION = /[.:;,] | [-→]+>? |[—–(]| (?:see|at|as) /;
/** The verb or a preposition. What only trails the sentence, as in "Fix the total https://…", stands beside it. */
const BEFORE_OBJECT = /(?:^\S+| (?:in|on|of|from|for|to|into|and|with))(?: the)? [`<]?$/i;
const MAKES_IT = /^(?:create|write|draft|generate|document|prepare|publish|deploy|ship|merge)\b|^add \S+$/i;
const TRAILING_NOTE = /(?: \(([^()]{4,100})\)| [-—–→] ([^—–→]{4,100}))$/;

/** The item for an entry. Its key is set once all of a client's items are known. */
export function itemOf(entry: Entry, { file, client }: Registry, page: Page, warn: Warn): Named {
  const { headline, place } = entry;
  const { claim, statements } = claimOf(entry, page);
  const text = claim === "done" ? withoutCompletionNote(headline.text) : headline.text;
  const lead = headline.lead && (headline.isStruck || headline.lead.split(" ").length >= 3) ? headline.lead : undefined;
  const title = shorten(lead ?? (text || plainText(entry.body || headline.written) || "(empty)"));
  const item: SourceItem = {
    surface: "registry",
    file,
    line: entry.line,
    kind: "task",
    ref: headline.id ?? entry.number,
    key: "",
    title,
    body:
      title === headline.text || entry.body.includes(headline.written)
        ? entry.body
        : `${headline.written}\n${entry.body}`.trim(),
    claim,
    statements,
    client,
    workstream: fieldText(entry, "workstream") ?? place.workstream,
  };
  if (entry.skip) return { entry, text, item: { ...item, skip: entry.skip } };
  const details = detailsOf(entry, isClosing(claim) ? () => {} : warn);
  if (details) item.details = details;
  const created = dayIn(fieldText(entry, "created") ?? "");
  if (created) item.createdAt = created;
  if (claim === "done") addCompletion(item, entry, headline.text.replace(text, ""));
  const status = fieldOf(entry, "status");
  if (
    status &&
    !entry.box &&
    statements[0]?.claim === "open" &&
    !leadingStatus(status.text, page.statusWords) &&
    status.text.length < 30
  )
    warn(
      status.line,
      `The status "${plainText(status.text)}" is not known, so it was read as open. Add it to statusWords in the config.`,
    );
  return { entry, text, item };
}

function fieldOf({ fields }: Entry, wanted: FieldName): Field | undefined {
  return fields.find(({ name, text }) => name === wanted && !/^(?:[-—–?]*|n\/a|none|tbd)$/i.test(text));
}

function fieldText(entry: Entry, name: FieldName): string | undefined {
  const field = fieldOf(entry, name);
  return field && shorten(plainText(field.text), 60);
}

/** Takes off a date, commit or link that was put before or after a finished task's text. */
function withoutCompletionNote(whole: string): string {
  const leading = dateLead(whole);
  let text = leading > 0 ? whole.replace(new RegExp(`^.{${leading}}\\)?(?::| [-—–]) `), "") : whole;
  for (let round = 0; round < 3; round++) {
    const note = TRAILING_NOTE.exec(text);
    const said = note?.[1] ?? note?.[2] ?? "";
    if (
      !note ||
      !(dateLead(said) > 0 || /^(?:(?:commit|PR|see):? )?(?:[0-9a-f]{7,40}|https?:\S+)$|^PR #\d+$/.test(said))
    )
      break;
    text = text.slice(0, note.index);
  }
  return text;
}

function addCompletion(item: SourceItem, entry: Entry, note: string): void {
  const { headline, fields, place } = entry;
  const stated = fields.filter(({ name }) => name === "status" || name === "finished").map(({ text }) => text);
  const beside = fields.filter(({ name }) => name === "evidence" || name === "note").map(({ text }) => text);
  const declared = item.statements?.[0]?.mark?.form === "tag" ? (place.state?.words ?? "") : "";
  const besideTitle = [headline.remarkText, ...stated, ...beside].join("\n");
  const subjects = subjectsOf(headline.text).filter((subject) => !proofIn(besideTitle).includes(subject));
  const proof = proofIn([besideTitle, headline.written, declared.replaceAll("…", " ")].join("\n")).filter(
    (candidate) => !subjects.includes(candidate),
  );
  if (proof.length > 0) item.proof = proof;
  const day = dayIn([headline.remarkText, ...stated, note, ...beside.filter((text) => text.length < 20)].join("\n"));
  if (day) item.completedAt = day;
}

/** In "Fix `app.ts`" the file is what the task is about, and was there before it was done. */
function subjectsOf(text: string): string[] {
  const [instruction = ""] = text.split(END_OF_INSTRUCTION, 1);
  const isAbout = (isAction(text) || isOrder(`${text} `)) && !MAKES_IT.test(text);
  const isObject = (subject: string): boolean =>
    BEFORE_OBJECT.test(instruction.slice(0, instruction.indexOf(subject)).slice(-40));
  return isAbout ? proofIn(instruction).filter((subject) => !/^[0-9a-f]+$/.test(subject) && isObject(subject)) : [];
}

function detailsOf(entry: Entry, warn: Warn): ItemDetails | undefined {
  const { written } = entry.headline;
  const details: ItemDetails = {};
  const field = fieldOf(entry, "due");
  const inline = field ? null : INLINE_DUE.exec(written);
  const dueText = field?.text ?? (inline ? written.slice(inline.index + inline[0].length) : "");
  const due = dueText === "" ? undefined : findDate(dueText);
  if (due && (field || due.start <= 11)) {
    if (due.day) details.due = due.day;
    else warn(field?.line ?? entry.line, dateWarning(dueText, due) ?? "");
  }
  const named = INLINE_OWNER.exec(written);
  const owner = fieldText(entry, "owner") ?? named?.[1] ?? named?.[2];
  if (owner) details.owner = owner.trim().replace(/^@/, "");
  return details.due || details.owner ? details : undefined;
}
