import type { Statement } from "../core/item.ts";
import type { SurfaceSettings } from "./adapter.ts";

export type StatedClaim = Statement["claim"];
export type StatusWords = SurfaceSettings["statusWords"];

/** The status phrase at the start of a text. */
export interface StatusPhrase {
  claim: StatedClaim;
  /** Offset and length of the phrase with its emoji. Markup around it is left out, and markup inside it is balanced. */
  start: number;
  length: number;
  /** False when an emoji alone says it. */
  hasWord: boolean;
  /** True when the phrase is one of `statusWords`. */
  isConfigured?: boolean;
}

const WORDS: Record<StatedClaim, string> = {
  done: "done,complete,completed,finished,shipped,resolved,closed,fixed,merged,deployed,delivered,released,implemented,verified,passed,landed,live,published,sent,solved,hecho,completado,completada,completados,completadas,concluído,concluída,erledigt,terminé,terminée,terminés,terminées,已完成",
  open: "open,pending,todo,to do,to-do,planned,not planned,not started,unstarted,new,ready,backlog,queued,next,up next,tbd,proposed,draft,reopened,incomplete,unfinished,unresolved,outstanding,scheduled,not yet,failed,missing,not configured,pendiente,pendientes,pendente,offen,à faire,待办",
  active:
    "in progress,active,doing,wip,started,ongoing,underway,under way,executing,running,working,in review,under review,review,needs review,in flight,in development,being built,being fixed,being worked on,testing,investigating,partial,partially,partly,en curso,en progreso,em andamento,in arbeit,en cours,进行中",
  blocked:
    "blocked,waiting,awaiting,stuck,needs input,need input,needs decision,needs info,stalled,bloqueado,bloqué,en attente",
  deferred:
    "deferred,parked,paused,on hold,hold,postponed,later,someday,shelved,icebox,snoozed,tabled,deprioritized,deprioritised",
  cancelled:
    "cancelled,canceled,dropped,abandoned,rejected,removed,obsolete,superseded,skipped,wontfix,wontdo,won't do,won't fix,wont do,wont fix,will not do,not doing,not needed,no longer needed,descoped,withdrawn,declined,scrapped,duplicate,moot,cancelado,cancelada",
};
const EMOJI: Record<StatedClaim, string> = {
  done: "✅✔✓☑",
  open: "⏳⌛⬜☐🔲📋🆕○",
  active: "🔄🚧🔨🏗▶◐",
  blocked: "⛔🚫🛑",
  deferred: "⏸💤🅿🧊",
  cancelled: "❌✖✗✘🗑",
};
const BOXES: Record<string, StatedClaim> = {
  x: "done",
  X: "done",
  "✓": "done",
  "✔": "done",
  "✅": "done",
  "~": "active",
  "/": "active",
  "-": "cancelled",
  ">": "deferred",
  "!": "blocked",
};

const fold = (phrase: string): string =>
  phrase
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .replaceAll("’", "'")
    .replaceAll("\ufe0f", "")
    .trim();

interface Vocabulary {
  claims: Map<string, StatedClaim>;
  /** Sticky; matches the longest phrase. */
  pattern: RegExp;
}

function vocabularyOf(words: Partial<Record<StatedClaim, string[]>>): Vocabulary {
  const claims = new Map<string, StatedClaim>();
  for (const [claim, phrases] of Object.entries(words)) {
    // An accent is one character or two, as the keyboard had it. The text is not normalised, so that offsets hold.
    for (const phrase of phrases.map(fold).filter(Boolean))
      for (const form of ["NFC", "NFD"]) claims.set(phrase.normalize(form), claim as StatedClaim);
  }
  const choices = [...claims.keys()]
    .sort((a, b) => b.length - a.length)
    .map((phrase) =>
      phrase
        .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
        .replaceAll(" ", "[ _-]")
        .replaceAll("'", "['’]"),
    );
  return {
    claims,
    pattern: new RegExp(`(?:${choices.join("|") || "(?!)"})\\ufe0f?(?![a-z0-9À-ɏ\\u0300-\\u036f])`, "iy"),
  };
}

const builtIn = vocabularyOf(
  Object.fromEntries(Object.entries(WORDS).map(([claim, words]) => [claim, words.split(",")])),
);
const configured = new WeakMap<object, Vocabulary>();
const emojiClaims = new Map(
  Object.entries(EMOJI).flatMap(([claim, all]) => [...all].map((emoji) => [emoji, claim as StatedClaim])),
);

// Markup, then perhaps one symbol, then more markup.
const LEAD = /^([\s*_`~[(]*)(?:([\u2190-\u2bff]|[\ud83c-\ud83e][\udc00-\udfff])\ufe0f?([\s*_`~[(]*))?/;
/** After a done word: "Done: no". */
const DENIAL = /: ?(?:no|false|not yet)(?=\s*(?:$|[.,;|)]))/iy;
const QUALIFIER =
  /(?:(not(?: yet)?|never|to be|should be|will be|yet to be)|(partially|partly|mostly|half|almost|nearly|[1-9]?\d ?%)|already|all|fully|now|still|currently|100 ?%)[ _-]/iy;

const RESERVATION = /,? (?:partially|partly|in part|except)\b| \d\d? ?%|\?/iy;

function phraseAt(
  text: string,
  offset: number,
  { pattern, claims }: Vocabulary,
): { claim: StatedClaim; end: number } | undefined {
  pattern.lastIndex = offset;
  const claim = claims.get(fold(pattern.exec(text)?.[0] ?? ""));
  return claim && { claim, end: pattern.lastIndex };
}

function wordsAt(text: string, offset: number, own: Vocabulary | undefined): ReturnType<typeof phraseAt> {
  const at = (start: number): ReturnType<typeof phraseAt> =>
    (own && phraseAt(text, start, own)) ?? phraseAt(text, start, builtIn);
  const direct = at(offset);
  DENIAL.lastIndex = direct?.end ?? 0;
  if (direct?.claim === "done" && DENIAL.test(text)) return { claim: "open", end: DENIAL.lastIndex };
  RESERVATION.lastIndex = direct?.end ?? 0;
  if (direct?.claim === "done" && RESERVATION.test(text)) return { claim: "active", end: RESERVATION.lastIndex };
  QUALIFIER.lastIndex = offset;
  const qualifier = QUALIFIER.exec(text);
  const qualified = qualifier && at(QUALIFIER.lastIndex);
  if (!qualified || (direct && direct.end >= qualified.end)) return direct;
  if (qualifier[1]) return { claim: "open", end: qualified.end };
  return qualifier[2] && qualified.claim === "done" ? { claim: "active", end: qualified.end } : qualified;
}

/**
 * Reads the leading word or emoji of a status field: "In progress, French is done" is active, "not yet done" open,
 * "partially fixed" active. A word wins over its emoji, and `statusWords` over the built-in words.
 */
export function leadingStatus(text: string, statusWords?: StatusWords): StatusPhrase | undefined {
  let own = statusWords && configured.get(statusWords);
  if (statusWords && !own) {
    own = vocabularyOf(statusWords);
    configured.set(statusWords, own);
  }
  const [lead = "", before = "", emoji, between = ""] = LEAD.exec(text) ?? [];
  const start = before.length;
  const words = wordsAt(text, lead.length, own) ?? (own && emoji ? phraseAt(text, start, own) : undefined);
  if (!words) {
    const claim = emoji && (own?.claims.get(emoji) ?? emojiClaims.get(emoji));
    return claim ? { claim, start, length: lead.length - between.length - start, hasWord: false } : undefined;
  }
  // In "✅ **Done**" the closing marks belong to the phrase, or replacing it would leave them behind.
  const opened = between.trim();
  const closing = opened === "" ? "" : (/^[*_`~\])]+/.exec(text.slice(words.end))?.[0] ?? "").slice(0, opened.length);
  const from = closing.length === opened.length ? start : lead.length;
  return {
    claim: words.claim,
    start: from,
    length: words.end + (from === start ? closing.length : 0) - from,
    hasWord: true,
    ...(own?.claims.has(fold(text.slice(lead.length, words.end))) && { isConfigured: true }),
  };
}

/** What the character in a checkbox says. */
export function boxClaim(char: string): StatedClaim {
  return BOXES[char] ?? "open";
}
