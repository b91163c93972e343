import type { SkipReason } from "../../core/item.ts";
import { goesOnToOrder, isOrder } from "../orders.ts";

const PLACEHOLDERS = [
  /^[^\p{L}\p{N}]*$/u,
  /^\W*(?:none(?! of\b)|n\/a|nil|ninguno|ninguna|aucun|keine)\b/i,
  /^\W*(?:tbd|tbc|todo|pending|in progress|wip|all (?:clear|done|closed|resolved))\W*$/i,
  /^\W*nothing(?: (?:else|new|open|yet|further|more|here|left|pending|outstanding|blocking|so far|to (?:report|add|carry|do)))*(?:$|\s*[.;,:—–()-]| (?:from|for|this|today)\b)/i,
  /^\W*no (?:(?:new|other|further|more|open|active|pending|outstanding) )*(?:threads?|loops?|items?|follow-?ups?|blockers?|decisions?)(?:$|\s*[.;,:—–()-]| (?:from|for|this|today|yet|remain)\b)/i,
  /^\W*session (?:is |still |just )*(?:in progress|running|ongoing|open|started|active|ended|closed|complete)\W*$/i,
  /^\W*(?:to be (?:filled|updated|added)|(?:filled|populated|updated) (?:in )?(?:at|as|on|during)\b|awaiting (?:the )?(?:user(?:'s)? )?(?:goal|task|input|direction)\W*$)/i,
  /^(?:\[[^\]]*\]|\{[^}]*\}+|<[^>]*>)\.?$|^path\/to\//,
];

const ELSEWHERE = String.raw`(?:the )?(?:sessions?\b|above|below|earlier|previous|prior|last session|yesterday|before|this morning|morning|\d[\d/-]{3,}|\S+\.md)`;
const POINTERS = [
  new RegExp(
    String.raw`^\W*(?:(?:same|unchanged|as)(?: (?:open|threads?|items|as|in|from|per))*|see(?: also)?) ${ELSEWHERE}`,
    "i",
  ),
  new RegExp(
    String.raw`^\W*(?:(?:all|everything|else|the|rest|other|open|still|threads?|items?|loops) )*(?:carried|carry|carries|inherited|continued)[ -]?(?:over |forward )?from ${ELSEWHERE}`,
    "i",
  ),
  /^[^:;—]{0,50}\b(?:threads|loops|items|everything)\b[^:;—]{0,50}\b(?:stands?|unchanged|still (?:apply|open)|remain open|carr(?:y|ied) (?:over|forward))\W*$/i,
];
/** A pointer that goes on to name the work is a task. */
const NAMES_WORK = /(?:[:;—–]|\.\s|\)\s)\s*\S+\s+\S|\([^()]*[,;]|\b(?:plus|but|except|must)\b/;

/** "None, except the logo" and "None blocking. Ada to send it" do leave something open. */
const EXCEPTION =
  /^\W*no[^.]*(?:\b(?:except|apart from|other than|besides)\b|\. +(?:\w+ to |still |waiting |awaiting ))/i;

const LESSON =
  /^\W*(?:[\p{L}-]+ ){0,3}(?:lessons?|learnings?|gotchas?|takeaways?|insights?|fyi|til|observation|rule of thumb)(?: (?:learned|learnt|logged|noted))?\s*(?:\([^()]*\))?\s*[:—–]|^\W*(?:(?:standing|new|house) rule|rule|for (?:reference|the record)|from now on|going forward|always(?!-)|never (?!\w+ed\b|got\b))\b/iu;
const REFERENCE_LIST = /\b(?:rules|specs?|facts|figures|numbers|stats|links|references?|contacts|settings|ids):$/i;
/** How plain statements read: where a thing is, how it works, what it measured. */
const FACT =
  /^\W*(?:(?:note|context|background|headlines?|(?:key [a-z ]{0,20})?findings?|reference)(?: for \w+)?\s*[:—–]|do not |don't )|\b(?:lives (?:on|in|at|under)|(?:is|are) (?:located|stored|kept|away|on (?:holiday|leave|vacation)|out of (?:the )?office)|only works|always(?!-)|(?:was|were|averaged?|totall?ed) (?:about |around |~)?[$£€]?\d|by design|as (?:expected|designed|intended)|harmless|for (?:future )?reference)/i;
const NO_ACTION = /\bno (?:further )?(?:action|follow-up|change)s? (?:is |are )?(?:needed|required)\W*$/i;
/** Any sign of a wish, a wait or a defect keeps a statement as a task: a lost task costs more than a stray fact. */
const WORK =
  /\?|\b(?:still|yet|pending|await\w*|wait\w*|need\w*|must|should|todo|next|until|once|before|due|deadline|block(?:s|ed|ing)|broken|bug|fail\w*|error|wrong|missing|stale|slow|twice|crash\w*|can(?:no|')t|un(?!der|i)\w+ed|overcharged|consider|worth|revisit|decide|fix|check|verify|confirm|remember to|forget|to (?:do|be)|not \w+ed)\b/i;

export function isPlaceholder(text: string): boolean {
  return PLACEHOLDERS.some((placeholder) => placeholder.test(text));
}

/** Why a thread's plain text is no task, or undefined if it may be one. */
export function whyNoTask(text: string, hasNested: boolean): SkipReason | undefined {
  const start = text.slice(0, 400);
  if (POINTERS.some((pointer) => pointer.test(start)) && !hasNested && !NAMES_WORK.test(start)) return "pointer";
  if (isPlaceholder(start) && !EXCEPTION.test(start)) return "placeholder";
  if (LESSON.test(start)) return "not-a-task";
  if (WORK.test(text.replace(NO_ACTION, "")) || isOrder(start) || goesOnToOrder(start)) return undefined;
  if (hasNested && REFERENCE_LIST.test(text)) return "reference";
  return FACT.test(start) || NO_ACTION.test(text) ? "not-a-task" : undefined;
}
