import { isClosing, type Statement } from "../../core/item.ts";
import type { Outline, Span } from "../markdown/outline.ts";
import { liveCopy } from "./join.ts";
import { best, canonical, likeness, PHASE_NUMBER, PHASE_WORD, wordsOf } from "./numbers.ts";
import type { AddedPhase, Phases } from "./phases.ts";
import type { PlanningSource } from "./source.ts";
import { fieldStatement, remarkIn, spanFrom } from "./statements.ts";

const label = (names: string): RegExp =>
  new RegExp(String.raw`^(?:[-*] )?\*{0,2}(?:current )?(?:${names})\*{0,2}[:：](?:\*\*)?\s*`, "i");
const [PHASE_LABEL, STATUS_LABEL] = [label(PHASE_WORD), label("status|状态|estado|stato|statut")];
const POSITION = new RegExp(
  String.raw`^\**(?:${PHASE_WORD} )?(?:[a-z]{2,8}-)?(${PHASE_NUMBER})(?![-–]\d)(?: (?:of|/) [\d.]+)?\**[\s.:—–-]*(?:\(([^()]*)\)|([^()—–]*))`,
  "iu",
);
/** The rest of "Executing Phase 3" or "Planned & ready", which a new status replaces too. */
const STATUS_TAIL = new RegExp(
  String.raw`^(?: ${PHASE_WORD} ${PHASE_NUMBER}| (?:&|and) ready(?: (?:to|for) \w+)?)`,
  "i",
);

/** Adds what the Current Position of STATE.md says of the phase that it names. */
export function addPosition(source: PlanningSource, file: string, outline: Outline, phases: Phases): void {
  const heading = outline.headings.find(({ text }) => /current position|当前位置/i.test(text));
  if (!heading) return;
  const field = (pattern: RegExp): Span | undefined => {
    for (let line = heading.line + 1; line <= heading.sectionEnd; line++) {
      const text = outline.lines[line - 1] ?? "";
      const found = pattern.exec(text);
      if (found) return spanFrom({ text, line, column: 0 }, found[0].length);
    }
    return undefined;
  };
  const [position, status] = [field(PHASE_LABEL), field(STATUS_LABEL)];
  const [, number, bracketed, bare] = POSITION.exec(position?.text ?? "") ?? [];
  const phase = number && phaseAt(phases, canonical(number), bracketed ?? bare ?? "");
  if (!position || !phase) return;
  const remark = remarkIn(position, source.words)?.statement;
  const stated = status && statusStatement(source, status, phase.number);
  const statements = [remark, stated].filter((one) => one !== undefined);
  // "Phase: 3 — COMPLETE" with "Status: Ready to plan" is about to plan the next one.
  const isPast = statements.some(({ claim }) => isClosing(claim));
  const claim = (isPast ? statements.find((one) => isClosing(one.claim)) : statements.at(-1))?.claim;
  if (!claim) return;
  const { title, key, ref } = phase.item;
  const place = { file, line: position.line, kind: "position", key: `${key}@position`, sameAs: key };
  source.add({
    ...place,
    ref,
    title,
    claim,
    statements: isPast ? [] : statements,
    standing: isPast ? "mention" : undefined,
  });
}

/** GSD leaves the number in STATE.md behind when it renumbers, so an exact name outweighs it. */
function phaseAt(phases: Phases, number: string, name: string): AddedPhase | undefined {
  const words = wordsOf(name);
  const alike = (phase: AddedPhase): number =>
    Math.max(0, ...(liveCopy(phase)?.said.names ?? []).map((other) => likeness(words, other)));
  const numbered = (phases.get(number) ?? []).filter(liveCopy);
  const isOfThePast = (phases.get(number) ?? []).some(
    (phase) => !liveCopy(phase) && phase.copies[0]?.said.names.some((other) => likeness(words, other) > 0),
  );
  return (
    best(numbered, (phase) => alike(phase) && alike(phase) + Number(!phase.isClosed) / 10) ??
    [...phases.values()].flat().find((phase) => !phase.isClosed && alike(phase) === 1) ??
    // The first phase of a milestone that has no roadmap yet can reuse the number of a finished one.
    best(isOfThePast ? [] : numbered, (phase) =>
      !phase.isClosed ? 2 : Number(words.length === 0 || numbered.length === 1),
    )
  );
}

function statusStatement(source: PlanningSource, status: Span, number: string): Statement | undefined {
  const stated = fieldStatement(status, source.words);
  if (!stated?.mark) return undefined;
  const after = status.text.slice(stated.mark.column + stated.mark.length - status.column);
  const tail = STATUS_TAIL.exec(after)?.[0] ?? "";
  const named = new RegExp(`^(?: for| on)? ${PHASE_WORD} (${PHASE_NUMBER})`, "i").exec(after)?.[1];
  const isAboutMore = /^[^—–;,(]*\b(?:milestone|next|v\d|release|audit)|^ (?:for|to) (?!phase)/i.test(after);
  if (isAboutMore || (named && canonical(named) !== number)) return undefined;
  return { ...stated, mark: { ...stated.mark, length: stated.mark.length + tail.length } };
}
