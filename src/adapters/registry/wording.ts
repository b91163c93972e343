import type { SkipReason } from "../../core/item.ts";
import { findDate } from "../dates.ts";
import { leadingStatus, type StatedClaim, type StatusWords } from "../status-words.ts";
import type { Place } from "./entry.ts";

const anyOf = (words: string): string =>
  `(?:${words
    .trim()
    .split(/\s*,\s*/)
    .join("|")})`;

const ROLES: [NonNullable<Place["role"]>, RegExp][] = [
  [
    "guide",
    new RegExp(
      `^(?:how (?:to|this|it|we|i)\\b|about this\\b|using this\\b)|^(?:\\S+ ){0,2}${anyOf(`
    legend, template, conventions?, instructions, rules, protocol, guidelines, glossary, table of contents`)}$|^${anyOf(`
    (?:status |emoji )?key, (?:task |entry |file )?format, examples?(?: task| entry)?, usage, contents, toc, (?:status|priority) (?:definitions|values|levels), statuses,
    definition of done, adding (?:a |new )*tasks?`)}$`,
    ),
  ],
  [
    "order",
    new RegExp(
      `^(?:${anyOf("suggested, recommended, proposed, priority, execution, implementation, work")} ){1,2}(?:order|sequence|ranking)\\b|^order of\\b|^priority (?:summary|matrix)$`,
    ),
  ],
  [
    "notes",
    new RegExp(
      `^(?:\\S+ ){0,2}${anyOf(`
    notes?, summary, overview, references?, links, resources, context, background, statistics, stats, metrics, learnings, lessons(?: learned| learnt)?,
    findings, contacts, credentials, commands, changelog, change log, history, log, principles, assumptions, info, information, criteria,
    comments, decisions (?:made|taken), (?:architecture|architectural|design|technical) decisions, (?:effort|time) estimates?, estimated (?:effort|time)`)}$|^${anyOf(`
    about, purpose, introduction, scope, status, current (?:state|status), (?:key )?decisions(?: made)?, see also, related(?: \\S+)?, (?:key|relevant) files,
    files(?: changed| modified| created)?, environment, tech stack, last updated.*, notas, key .* reminders, appendix.*,
    (?:notes|comments) (?:from|on) .*, recent (?:changes|updates|activity|improvements|optimi[sz]ations)`)}$`,
    ),
  ],
  [
    "ranking",
    /^(?:top |current |today s |this week s )?(?:\d+ )?(?:priorit(?:y|ies)|focus)(?: list| queue| now| this week| for .*)?$|^(?:immediate |recommended )?next (?:steps|actions)$|^top \d+$|^quick wins$/,
  ],
];
const PRIORITY =
  /^(?:(?:very )?(?:high|medium|low|top|highest|lowest|critical|urgent|normal|immediate|p\d|priority \d|(?:short|medium|long) term|now|soon|today|tomorrow|(?:this|next) (?:week|month|sprint|session)|inbox|misc|other|general|future|nice to have|optional)(?: |$))+(?:priority ?)?(?:tasks|items|work)?$/;
const FILLER =
  /\b(?:tasks?|items?|work|things|stuff|issues|list|recent(?:ly)?|currently|previously|already|still|archived?|what(?: was| is| s|'s| has been|'s been)?|(?:this|last|next) (?:week|month|session|sprint)|today|yesterday|tareas)\b/gi;
const SECTION_STATES: [StatedClaim, RegExp][] = [
  ["done", /^(?:archived?|archived? (?:tasks|items)|accomplishments|wins)$/],
  [
    "blocked",
    /^(?:(?:needs?|requires?|awaiting|waiting (?:on|for)) (?:\S+ ){0,3}?(?:input|decisions?|approval|answers?|reply)|waiting (?:on|for) |blocked (?:on|by) |blockers$)/,
  ],
  ["deferred", /^(?:parking lot|maybe|someday maybe|maybe later|back ?burner|not now)$/],
  ["open", /^(?:remaining|to dos|todos|action items|open (?:questions|loops|threads))\b/],
];
const ACTION = new RegExp(
  `^${anyOf(`
  add, archive, ask, audit, automate, back up, book, build, buy, call, cancel, change, chase, check, choose, clean ?up, configure, confirm, connect, consolidate, convert,
  create, decide, define, delete, deploy, disable, document, draft, email, enable, evaluate, extract, finali[sz]e, find, finish, fix, follow up, get, handle, hire, implement,
  improve, install, integrate, investigate, make, merge, migrate, move, order, pay, prepare, publish, record, reduce, refactor, register, remove, rename, renew, repair, replace,
  reply, research, resolve, restore, review, rewrite, rotate, run, schedule, send, set ?up, ship, sign, split, strip, submit, switch, translate, update, upgrade, upload,
  verify, wire, write`)} (?!&|and )\\S+ \\S`,
  "i",
);

const WORK = new RegExp(
  `\\b${anyOf(`
  tasks?, to-?dos?, pending, open, next, later, future, backlog, follow[ -]?ups?, actions?, reminders?, debt, bugs?, issues?, problems?, gaps?, ideas?,
  questions?, needs?, needed, must, should, still, not yet, missing, broken, fails?, pendientes?, pendentes?, falta, tareas?`)}\\b`,
  "i",
);

const wordsOf = (text: string): string =>
  text
    .toLowerCase()
    .replace(/\([^()]*\)/g, " ")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** Whether a title reads as an instruction: "Replace the label printer". */
export function isAction(text: string): boolean {
  return ACTION.test(text);
}

/** Whether a heading or a sentence speaks of something to be done. */
export function namesWork(text: string): boolean {
  return WORK.test(text);
}

/** What a heading or label means, if it is one of the usual section names and no area or task. */
export function sectionMeaning(text: string, statusWords: StatusWords): Pick<Place, "state" | "role"> | undefined {
  if (text.length > 100) return undefined;
  const name = text.split(/ [-—–] |[—–:(]/)[0]?.trim() ?? "";
  const words = wordsOf(name);
  const claim = sectionClaim(name, words, statusWords);
  if (claim) return { state: { claim, words: text } };
  const isWhole = words === wordsOf(text);
  const role =
    isAction(text) || /^(?:add|fix|write|update|create) /.test(words)
      ? undefined
      : ROLES.find(([, pattern]) => pattern.test(words))?.[0];
  if (role && (isWhole || !text.includes(":"))) return { role };
  return PRIORITY.test(words) && (isWhole || !isAction(text.slice(name.length).replace(/^\W+/, ""))) ? {} : undefined;
}

function sectionClaim(name: string, words: string, statusWords: StatusWords): StatedClaim | undefined {
  const core = name.replace(FILLER, " ").trim();
  const phrase = leadingStatus(core, statusWords);
  const rest = phrase ? core.slice(phrase.start + phrase.length).trim() : "";
  const isAll =
    /^(?:$|[/&,+]|(?:and|or|in|on|since|until|for|as of|so far)\b|\d|[^\p{L}]+$|(?:features|fixes|bugs|projects|ideas|milestones|log)$)/iu.test(
      rest,
    ) || findDate(rest)?.start === 0;
  if (phrase?.isConfigured && isAll) return phrase.claim;
  const known = SECTION_STATES.find(([, pattern]) => pattern.test(words))?.[0];
  // As headings these name a kind of work, not its state.
  const isArea = /^(?:testing|review|live|draft|running|duplicate|new|scheduled|failed)\b/i.test(core);
  return known ?? (phrase?.hasWord && isAll && !isArea ? phrase.claim : undefined);
}

/** Why a title is no task, whatever its place. */
export function emptyWording(text: string): SkipReason | undefined {
  if (!/[\p{L}\p{N}]/u.test(text)) return "placeholder";
  if (
    /^[([]?(?:none|nothing|n\/a|tbd|empty|all clear|no (?:\w+ ){0,2}(?:tasks?|items?|blockers?))(?: (?:yet|currently|pending|open|here|right now|at (?:the moment|present)|for now|so far))*(?:[)\]]?$|[.,;] | [-—–(])/i.test(
      text,
    )
  )
    return "placeholder";
  if (
    /^(?:\[[^[\]]*\]|<[^<>]*>|\{[^{}]*\}|\(?add (?:\w+ ){0,3}here\)?|(?:example task|task (?:name|title|description)))$/i.test(
      text,
    )
  )
    return "placeholder";
  return /^(?:see|moved to|tracked in) (?:also )?(?:\S+\.md\b|above|below|#\d)/i.test(text) ? "pointer" : undefined;
}
