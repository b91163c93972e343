import { SpineError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { outputOf, type Place, runProgram } from "../workspace/programs.ts";

export interface Request {
  head: string;
  base: string;
  title: string;
  body: string;
}

/** A code host, as its own command line reaches it. */
export interface Forge {
  program: string;
  noun: string;
  /** Prints a JSON list of the open requests from a branch, each with its address in `urlField`. */
  list(head: string): string[];
  urlField: string;
  create(request: Request): string[];
}

// Values are joined to their flags, so that one which starts with a dash stays a value.
export const FORGES = {
  gh: {
    program: "gh",
    noun: "pull request",
    list: (head) => ["pr", "list", `--head=${head}`, "--state=open", "--json=url"],
    urlField: "url",
    create: ({ head, base, title }) => [
      ...["pr", "create", `--head=${head}`, `--base=${base}`],
      ...[`--title=${title}`, "--body-file=-"],
    ],
  },
  glab: {
    program: "glab",
    noun: "merge request",
    list: (head) => ["mr", "list", `--source-branch=${head}`, "--output=json"],
    urlField: "web_url",
    create: ({ head, base, title, body }) => [
      ...["mr", "create", `--source-branch=${head}`, `--target-branch=${base}`, `--title=${title}`],
      // A .cmd shim ends its command at a line break.
      ...[`--description=${process.platform === "win32" ? oneLine(body) : body}`, "--yes"],
    ],
  },
} as const satisfies Record<string, Forge>;

export function checkedIssue(written: string): string {
  const issue = written.trim().replace(/^#/, "");
  if (/^\d{1,12}$|^https:\/\/[\w.:/~-]+\/(issues|work_items)\/\d+$/.test(issue)) return issue;
  throw new SpineError("bad-input", `"${written}" is not an issue.`, "Give its number or its URL.");
}

function ask({ program }: Forge, args: string[], place: Place, attempt: string): string {
  const hint = `Check \`${program} auth status\`, then run this again: it goes on from here.`;
  return outputOf(runProgram([program, ...args], place), "forge-failed", attempt, hint);
}

/** The address of the branch's open request, which is made if there is none. */
export function openRequest(forge: Forge, request: Request, place: Place): string {
  const listing = ask(forge, forge.list(request.head), place, `look for an open ${forge.noun}`);
  const open = new RegExp(`"${forge.urlField}": ?"(https?://[^"]+/(?:pull|merge_requests)/\\d+)"`).exec(listing)?.[1];
  if (open) return open;
  const answer = ask(forge, forge.create(request), { ...place, input: request.body }, `open a ${forge.noun}`);
  const url = answer.match(/https?:\/\/\S+/g)?.at(-1);
  if (url) return url;
  throw new SpineError("forge-failed", `${forge.program} gave no address for the ${forge.noun}.`, "Run this again.");
}

export function closeIssue(forge: Forge, issue: string, place: Place): void {
  ask(forge, ["issue", "close", issue], place, `close issue ${issue}`);
}
