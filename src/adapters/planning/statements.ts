import type { Claim, Statement } from "../../core/item.ts";
import { shorten } from "../../core/text.ts";
import { plainText } from "../markdown/inline.ts";
import type { Span } from "../markdown/outline.ts";
import { boxClaim, leadingStatus, type StatedClaim, type StatusPhrase, type StatusWords } from "../status-words.ts";

const GSD_WORDS: Record<StatedClaim, string> = {
  done: "phase complete,code complete,all plans complete,milestone complete,implementation complete,execution complete,feature complete,achieved,完成,已交付,已完成,完了,완료,completo,completa,completado,completada,completata,concluído,concluída,terminé,terminée,abgeschlossen,erledigt,fertig,завершена,завершено,завершён,готово,выполнено,completato,terminado,terminada,finalizado,finalizada,livré,livrée,voltooid,ukończona,tamamlandı,hoàn thành",
  open: "ready to plan,ready to execute,ready to start,ready to discuss,ready for planning,ready for execution,planning complete,plans ready,plans created,context gathered,needs planning,unplanned,upcoming,future,未开始,待开始,未着手,已规划,pendiente,pendente,geplant,offen,nicht begonnen,não iniciada,não iniciado,no iniciada,no iniciado,planejada,planificada,non iniziata,non commencée,не начата,не начато,未開始,待规划,미시작",
  active:
    "planning,in planning,discussing,researching,verifying,gaps found,human needed,needs verification,current,进行中,進行中,en progreso,em andamento,en cours,in arbeit,in corso,в работе,в процессе,진행 중,in uat,human verification",
  blocked: "awaiting verification,awaiting uat",
  deferred: "moved to,暂缓,延期",
  cancelled:
    "merged into,merged with,folded into,absorbed,replaced by,subsumed,deprecated,out of scope,retired,aborted,reverted,已取消,取消",
};

/** GSD's phrases and then the user's, which win. */
export function planningWords(configured: StatusWords): StatusWords {
  const own = new Set(Object.values(configured ?? {}).flatMap((words) => words.map((word) => word.toLowerCase())));
  return Object.fromEntries(
    Object.entries(GSD_WORDS).map(([claim, words]) => [
      claim,
      [...words.split(",").filter((word) => !own.has(word)), ...(configured?.[claim as StatedClaim] ?? [])],
    ]),
  );
}

export const quoted = (markdown: string): string => shorten(plainText(markdown.slice(0, 400)), 80);

export function spanFrom({ text, line, column }: Span, start: number, end?: number): Span {
  return { text: text.slice(start, end), line, column: column + start };
}

function marked(span: Span, { claim, start, length }: StatusPhrase, words: string): Statement {
  return { line: span.line, claim, words, mark: { form: "word", column: span.column + start, length } };
}

/** "Closed (won't do)" and "Merged → Phase 4" open with a done word, but the work was given up. */
function outcomeOf({ claim, start, length }: StatusPhrase, text: string, words: StatusWords): StatedClaim {
  if (claim !== "done") return claim;
  if (/^\W*merged\W*(?:→|->)\s*(?:phase )?\d/i.test(text)) return "cancelled";
  const rest = text.slice(start + length).replace(/^[\s*(,:;—–-]+/, "");
  const next = leadingStatus(rest, words);
  const isWhole = next?.hasWord && /^\W*$|^ by\b/.test(rest.slice(next.start + next.length));
  return isWhole && next.claim === "cancelled" ? "cancelled" : claim;
}

/** What the leading word of a status cell or status line says. */
export function fieldStatement(span: Span, words: StatusWords): Statement | undefined {
  // "~~Planned~~ Dropped": the struck word is the old status.
  const value = spanFrom(span, /^\s*~~[^~]+~~\W*?(?=[*\p{L}])/u.exec(span.text)?.[0].length ?? 0);
  const phrase = leadingStatus(value.text, words);
  if (phrase) return marked(value, { ...phrase, claim: outcomeOf(phrase, value.text, words) }, quoted(span.text));
  const box = /^\[([ xX])\]/.exec(span.text);
  return box ? boxStatement(box[1] ?? "", span.line, span.column + 1, "") : undefined;
}

export function boxStatement(char: string, line: number, column: number, text: string): Statement {
  const mark = { form: "box", column, length: char.length } as const;
  return { line, claim: boxClaim(char), words: `[${char}] ${quoted(text)}`.trim(), mark };
}

const EMOJI = /(?![→←↔©®™])[\p{Extended_Pictographic}✓✗○◐]/u;
const REMARK_START = new RegExp(
  String.raw`[([（【]|(?:\s--?|[—–·→|;,:])\s*|~~\s*|\*\*\s+(?:--?\s+)?|\s(?=\*|\x60?[A-Z]{4})|(?=${EMOJI.source})`,
  "gu",
);
/** Alone after a name, these are part of the name as often as they are a status. */
const WEAK_WORD =
  /^\W*(?:new|open|ready|next|draft|live|review|testing|running|working|active|partial|hold|later|duplicate|failed|sent|published|scheduled|queued|planning|verifying|current|deprecated|fixed|closed|merged|deployed|released|verified|removed|todo|tbd|waiting|ongoing|proposed)\W*$/i;
const REMARK_END =
  /^[*_~`]*(?:\s*(?:$|[)）】\],;.!(（—–·✓✅]|-+\s|(?::\s*)?\d{4}-\d)|:? (?:\d\d? )?[a-z]{3,9}\.? (?:\d\d?, )?20\d\d|\s(?:after|on|in|to|by|into|as|until|via|per|for|with|at|inline)\s|\s\d+\/\d)/i;

/** A status written after a name: `✅`, `(SHIPPED)`, `— deferred to v2`. `at` is where the name ends. */
export function remarkIn(span: Span, words: StatusWords): { statement: Statement; at: number } | undefined {
  let emojiOnly: ReturnType<typeof remarkIn>;
  for (const { 0: gap, index } of span.text.slice(0, 2000).matchAll(REMARK_START)) {
    const rest = spanFrom(span, index + gap.length, index + 160);
    const phrase = leadingStatus(rest.text, words);
    if (!phrase) continue;
    const written = rest.text.slice(phrase.start, phrase.start + phrase.length);
    const after = rest.text.slice(phrase.start + phrase.length);
    const found = { statement: marked(rest, phrase, quoted(rest.text.replace(/\)[^()]*$/, ""))), at: index };
    if (!phrase.hasWord) {
      if (!/^\s*\p{L}/u.test(after)) emojiOnly ??= found;
      continue;
    }
    // "(MERGED: two earlier phases)" tells where the phase came from.
    if (/^merged$/i.test(written) && /^(?::| from)/i.test(after)) continue;
    const isShouted = written === written.toUpperCase() && written !== written.toLowerCase();
    const hasEmoji = EMOJI.test(written);
    const isSetAside = phrase.claim === "cancelled" || phrase.claim === "deferred";
    // A description follows a bold name and its hyphen, and "Mark orders DONE, then archive" is a sentence.
    const isInProse = /^\*\*\s+-/.test(gap) ? !isSetAside && !isShouted : gap === " " && /^, \p{Ll}/u.test(after);
    const isSetOff = !isInProse && (isShouted || !/^[,:]/.test(gap) || /^\s*\d{4}-/.test(after));
    const isWeak = WEAK_WORD.test(written) && !hasEmoji && !(isShouted && phrase.claim !== "open");
    const hasReason = after[0] === ":" && (isSetAside || isShouted);
    const endsThere =
      REMARK_END.test(after) || hasReason || (isShouted && gap === "(") || / (?:into|to|by|with)$/i.test(written);
    if (hasEmoji || (endsThere && isSetOff && !isWeak)) return { ...found, at: emojiOnly?.at ?? index };
  }
  return emojiOnly;
}

/** A line of a phase's section that is a status by itself: `> **SUPERSEDED** by phase 7`, `✅ Shipped 2026-03-01`. */
export function noteStatement(span: Span, words: StatusWords): Statement | undefined {
  if (!/^[*_]*(?:[^\p{L}\s]{1,2}\s*[*_]*\p{Lu}|[A-Z]{4})|^[*_]+\p{Lu}/u.test(span.text.slice(0, 40))) return undefined;
  const phrase = leadingStatus(span.text, words);
  if (!phrase?.hasWord) return undefined;
  const written = span.text.slice(phrase.start, phrase.start + phrase.length);
  const after = span.text.slice(phrase.start + phrase.length);
  // "**Deferred to v2:** export" and "**Delivered:** a parser" list parts of the phase.
  const isLabel = /^[^*:]{0,40}(?::\*\*|\*\*:|:$)/.test(after) && written !== written.toUpperCase();
  const isDated = /^[*:\s]+\d{4}-\d\d-\d\d/.test(after) && phrase.claim !== "active" && phrase.claim !== "open";
  const isNote = isDated || (!isLabel && (REMARK_END.test(after) || /^\**:/.test(after)) && !WEAK_WORD.test(written));
  return isNote ? marked(span, phrase, quoted(span.text)) : undefined;
}

/** What the statements about one thing say together, and those of them that still count. */
export function settle(all: Statement[], isStruck: boolean): { claim: Claim; statements: Statement[] } {
  const says = (claim: StatedClaim, among: Statement[] = all): boolean => among.some((one) => one.claim === claim);
  const worded = all.filter(({ mark }) => mark?.form !== "box");
  // GSD has no mark for dropped work, so authors tick it or strike it out, and a word says what they meant.
  if (says("cancelled") || (isStruck && !says("done", worded) && !says("deferred")))
    return { claim: "cancelled", statements: all.filter(({ claim }) => claim === "cancelled") };
  if (says("deferred") && !says("done", worded))
    return { claim: "deferred", statements: all.filter(({ claim }) => claim !== "done") };
  const open = (["deferred", "blocked", "active", "open"] as const).find((claim) => says(claim));
  return { claim: says("done") ? (open ? "conflict" : "done") : (open ?? "open"), statements: all };
}
