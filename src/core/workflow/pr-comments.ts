import { pushTo } from "../collections.ts";

/** One thing that someone wrote on a pull request. */
export interface Remark {
  /** The same in every form that GitHub gives it. */
  id: string;
  author: string;
  text: string;
  /** file:line, for a comment on the code. */
  place?: string | undefined;
  url?: string | undefined;
}

/** A remark with the replies to it. */
export interface Thread {
  remarks: [Remark, ...Remark[]];
  /** Why it asks for no work. */
  skip?: string | undefined;
}

type Json = Record<string, unknown>;

const isObjectOrList = (value: unknown): value is Json => typeof value === "object" && value !== null;
const textOf = (value: unknown): string | undefined =>
  typeof value === "string" || typeof value === "number" ? String(value) : undefined;
const authorOf = ({ author, user }: Json): Json => [author, user].find(isObjectOrList) ?? {};

function remarkOf(comment: Json, thread: Json = comment): Remark {
  const text = String(comment.body).replaceAll("\r\n", "\n").trim();
  const [author = "unknown", file] = [textOf(authorOf(comment).login), textOf(comment.path ?? thread.path)];
  const line = textOf(comment.line ?? thread.line ?? comment.original_line ?? comment.originalLine);
  const place = file && line ? `${file}:${line}` : file;
  const id = textOf(comment.node_id) || textOf(comment.id) || `${author}\n${place}\n${text}`;
  return { id, author, text, place, url: textOf(comment.html_url ?? comment.url) };
}

function skipOf(comment: Json, { text, author }: Remark, prAuthor: unknown): string | undefined {
  const state = textOf(comment.state)?.toLowerCase();
  if (text === "") return "it has no text";
  if (state === "approved") return "it is an approval";
  if (state === "dismissed" || state === "pending") return `the review is ${state}`;
  if (comment.isMinimized === true) return "it is hidden";
  const isChat = state === undefined && comment.path === undefined;
  if (isChat && (authorOf(comment).type === "Bot" || author === "github-actions")) return "it is a bot's notice";
  return isChat && author === prAuthor ? "it is by the pull request's author" : undefined;
}

/** The threads in what `gh pr view --json` or `gh api` printed, or undefined if it holds no list of them. */
export function threadsIn(data: unknown): Thread[] | undefined {
  const threads: Thread[] = [];
  const inline = new Map<unknown, Thread>();
  const replies = new Map<unknown, Remark[]>();
  const prAuthor = isObjectOrList(data) ? authorOf(data).login : undefined;
  let isReview = Array.isArray(data) && data.flat().length === 0;
  const pending: unknown[] = [data];
  for (const value of pending) {
    if (!isObjectOrList(value)) continue;
    const nested = isObjectOrList(value.comments) && !Array.isArray(value.comments) ? value.comments.nodes : undefined;
    if ("isResolved" in value && Array.isArray(nested)) {
      const [first, ...rest] = nested.filter(isObjectOrList).map((comment) => remarkOf(comment, value));
      if (first) threads.push({ remarks: [first, ...rest], skip: value.isResolved ? "it is resolved" : undefined });
      continue;
    }
    // A pull request has a body too, but only it has a title or a list of reviews.
    const isPullRequest = "title" in value || "reviews" in value || Array.isArray(value.comments);
    if (typeof value.body === "string" && !isPullRequest) {
      const remark = remarkOf(value);
      const thread: Thread = { remarks: [remark], skip: skipOf(value, remark, prAuthor) };
      inline.set(value.id, thread);
      if (value.in_reply_to_id) pushTo(replies, value.in_reply_to_id, remark);
      else threads.push(thread);
      if (nested) pending.push(nested);
      continue;
    }
    for (const [key, inner] of Object.entries(value)) {
      const isList = /^(reviews|latestReviews|comments|reviewThreads)$/.test(key) && isObjectOrList(inner);
      isReview ||= isList;
      // latestReviews repeats reviews, without their ids.
      if (key === "latestReviews" && "reviews" in value) continue;
      if (isList || /^(\d+|data|repository|pullRequest|nodes|edges|node)$/.test(key)) pending.push(inner);
    }
  }
  for (const [first, remarks] of replies) {
    const thread = inline.get(first);
    if (thread) thread.remarks = thread.remarks.concat(remarks) as Thread["remarks"];
    else threads.push({ remarks: remarks as Thread["remarks"] });
  }
  return isReview || threads.length > 0 ? threads : undefined;
}
