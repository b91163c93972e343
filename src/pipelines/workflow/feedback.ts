import { hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { messageOf, SpineError } from "../../core/errors.ts";
import { assertEditable } from "../../core/rules.ts";
import type { Store } from "../../core/store/store.ts";
import type { Mark, Task } from "../../core/task.ts";
import { shorten } from "../../core/text.ts";
import { type Remark, type Thread, threadsIn } from "../../core/workflow/pr-comments.ts";
import { recordNewTask } from "../tasks/create.ts";
import type { Transaction, Workspace } from "../workspace/workspace.ts";

const MARK = "pr-comment";
const MAX_BYTES = 64 * 2 ** 20;
const SOURCES =
  "Give what `gh pr view <number> --json reviews,comments` or `gh api repos/{owner}/{repo}/pulls/<number>/comments --paginate` prints, as UTF-8.";

export interface FeedbackItem {
  action: "create" | "update" | "unchanged" | "skip";
  /** Null for a skipped thread, and for a new one in a dry run. */
  task: string | null;
  title: string;
  reason?: string;
}

export interface Feedback {
  parent: string;
  dryRun: boolean;
  items: FeedbackItem[];
}

async function threadsFrom(workspace: Workspace, file: string | undefined): Promise<Thread[]> {
  const isPiped = file === undefined || file === "-";
  const refuse = (cause: string): SpineError =>
    new SpineError("bad-review", `${isPiped ? "Standard input" : file}: ${cause}`, SOURCES);
  if (isPiped && process.stdin.isTTY) throw refuse("nothing is piped in.");
  let data: unknown;
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of isPiped ? process.stdin : createReadStream(resolve(workspace.cwd, file))) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new Error("it is over the limit of 64 MB.");
      chunks.push(chunk);
    }
    data = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)));
  } catch (error) {
    throw refuse(messageOf(error));
  }
  const threads = threadsIn(data);
  if (!threads) throw refuse("it holds no reviews or comments.");
  return threads;
}

/** Marks are kept by the parent and hold no text, so that a sub-task that was legally removed stays away. */
const keyOf = ({ id }: Remark): string => hash("sha256", id, "base64url").slice(0, 22);

function titleOf({ text, place }: Remark): string {
  const prose = text.replace(/^```[\s\S]*?(?:^```|$(?![\s\S]))/gm, "").split("\n");
  const first = prose.find((line) => /[\p{L}\p{N}]/u.test(line) && !/^\s*(>|<!--)/.test(line));
  const words = first?.replace(/^[#*\-\s]+\s/, "") ?? "Apply the suggested change";
  return shorten(place ? `${place}: ${words}` : words);
}

function quoted(remarks: Remark[]): string[] {
  return remarks.map(({ author, place, url, text }) =>
    [`@${author}${place ? ` on ${place}` : ""}${url ? ` (${url})` : ""}:`, text].join("\n"),
  );
}

function takeIn(store: Store, parent: Task, threads: Thread[], transaction?: Transaction): FeedbackItem[] {
  const known = store.taskState(parent.id).marks?.filter(({ kind }) => kind === MARK);
  const holders = new Map(known?.map(({ key, value }) => [key, value ?? null]));
  const marks: Mark[] = [];
  const items = threads.map(({ remarks, skip }): FeedbackItem => {
    const title = titleOf(remarks[0]);
    const fresh = remarks.filter((remark) => !holders.has(keyOf(remark)));
    let task = holders.get(keyOf(remarks[0])) ?? null;
    if (fresh.length === 0) return { action: "unchanged", task, title };
    const existing = task ? store.findTask(task) : undefined;
    const reason = existing?.erasedAt ? "its sub-task was legally removed" : skip;
    if (reason) return { action: "skip", task: null, title: remarks[0].text ? title : `@${remarks[0].author}`, reason };
    const body = [existing?.body, ...quoted(fresh)].filter(Boolean).join("\n\n");
    if (existing) transaction?.record({ type: "updated", taskId: existing.id, change: { set: { body } } });
    else if (transaction) task = recordNewTask(transaction, { title, body }, parent);
    for (const key of fresh.map(keyOf)) {
      holders.set(key, task);
      if (task) marks.push({ kind: MARK, key, value: task });
    }
    return { action: existing ? "update" : "create", task, title };
  });
  if (marks.length > 0) transaction?.record({ type: "feedback_taken", taskId: parent.id, change: { put: { marks } } });
  return items;
}

/** Makes a sub-task of each thread of a pull request's review. A later run adds only what is new. */
export async function takeFeedback(
  workspace: Workspace,
  input: { id: string; file?: string | undefined; dryRun?: boolean | undefined },
): Promise<Feedback> {
  const parent = workspace.readTask(input.id);
  assertEditable(parent);
  const threads = await threadsFrom(workspace, input.file);
  const items = input.dryRun
    ? workspace.read((store) => takeIn(store, parent, threads))
    : workspace.writeTask(parent.id, (task, transaction) => takeIn(transaction.store, task, threads, transaction));
  return { parent: parent.id, dryRun: !!input.dryRun, items };
}
