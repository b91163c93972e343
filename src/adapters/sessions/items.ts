import type { SourceItem, Surface } from "../../core/item.ts";
import { normalise, shorten } from "../../core/text.ts";
import { plainText } from "../markdown/inline.ts";
import { isOrder } from "../orders.ts";
import { citationEnding, proofIn } from "../proof.ts";
import type { StatusWords } from "../status-words.ts";
import { statusOf } from "./claims.ts";
import type { Note } from "./find.ts";
import { whyNoTask } from "./non-tasks.ts";
import type { Thread } from "./threads.ts";

/** A shorter label says too little to be a title without the lines nested below it. */
const LONGEST_LABEL = 30;
/** "(Session 2 cont.) …" says who wrote the line, and would hide a status or a label behind it. */
const SESSION_NOTE = /^[([]session \d+(?:,? cont(?:\.|inued|'d)?)?[)\]]:? +(?=\S)/i;

/** Turns the threads of one file into items, each with a key of its own. */
export class ThreadItems {
  private readonly surface: Surface;
  private readonly note: Note;
  private readonly statusWords: StatusWords;
  private readonly occurrences = new Map<string, number>();

  constructor(surface: Surface, note: Note, statusWords: StatusWords) {
    this.surface = surface;
    this.note = note;
    this.statusWords = statusWords;
  }

  itemOf(written: Thread): SourceItem {
    const thread = { ...written, text: written.text.replace(SESSION_NOTE, "") };
    const { file, client } = this.note;
    const { claim, subject, hasRemark } = statusOf(thread, this.statusWords);
    const whole = plainText(thread.text);
    const nested = thread.nested?.trim() ? thread.nested : "";
    const title = shorten(nested ? withNested(subject, nested) : subject) || "(empty)";
    const body = nested ? `${whole}\n${nested}` : hasRemark || title !== subject ? whole : "";
    const item: SourceItem = {
      surface: this.surface,
      file,
      line: thread.line,
      kind: "task",
      ref: null,
      key: this.keyOf(subject),
      title,
      body,
      claim,
      client,
      workstream: null,
    };
    const skip = thread.isHeader ? "pointer" : whyNoTask(whole, nested !== "");
    // Whoever gave it a checkbox or a status meant it as a task.
    const isMarked = thread.box !== undefined || subject !== whole;
    if (skip && !(isMarked && (skip === "not-a-task" || skip === "reference"))) item.skip = skip;
    const proof = claim === "done" ? proofOf(thread.text, subject) : [];
    if (proof.length > 0) item.proof = proof;
    return item;
  }

  private keyOf(subject: string): string {
    const text = normalise(subject);
    const occurrence = (this.occurrences.get(text) ?? 0) + 1;
    this.occurrences.set(text, occurrence);
    return `${this.note.file}#${text}${occurrence > 1 ? `~${occurrence}` : ""}`;
  }
}

function withNested(subject: string, nested: string): string {
  if (!subject.endsWith(":")) return subject;
  if (subject.length > LONGEST_LABEL) return subject.slice(0, -1);
  const steps = nested.split(/^[ \t]*(?:[-*+]|\d+[.)]) +(?:\[.\] )?/m).map(plainText);
  return `${subject} ${steps.filter((step) => step !== "").join("; ")}`;
}

/** In "[x] Fix `app.ts`" the file is what the task is about, and was there before it was done. */
function proofOf(markdown: string, subject: string): string[] {
  const isReport = /\b(?:[a-z]{3,}ed|done|sent|paid|live|built|written)\b/i.test(subject) && !isOrder(subject);
  const cited = citationEnding(markdown.trimEnd())?.proof;
  return proofIn(markdown).filter(
    (proof) =>
      isReport || proof === cited || /^[0-9a-f]+$/.test(proof) || !subject.replaceAll("\\", "/").includes(proof),
  );
}
