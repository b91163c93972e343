import { groupBy } from "../../core/collections.ts";
import {
  type DriftReport,
  FINDING_LEVELS,
  FINDING_MEANINGS,
  type Finding,
  type FindingKind,
  type FindingLocation,
  type FixCommand,
  isFixedBy,
} from "../../core/finding.ts";
import { place } from "../../core/item.ts";
import { oneLine, plural, shorten } from "../../core/text.ts";
import { fixLabel } from "../../pipelines/reports/drift-digest.ts";
import { NOTHING_FOUND } from "../../pipelines/reports/import-digest.ts";
import { indented, paragraphs, type Terminal } from "./terminal.ts";
import { wrapped } from "./wrap.ts";

const SCREEN_LINES = 24;
const SHOWN_PLACES = 3;
const MIN_ROWS = 2;

/** A finding, with those of the same phase's plans that are shown as part of it. */
interface Entry {
  finding: Finding;
  folded: Finding[];
}

/** Phases and other tasks first, then plans whose phase has no finding of its own. */
function foldPlans(findings: Finding[]): Entry[] {
  const plans = groupBy(findings, ({ phase }) => phase?.task);
  const entries = (plans.get(undefined) ?? []).map((finding) => ({ finding, folded: plans.get(finding.task) ?? [] }));
  const shown = new Set<string | undefined>(entries.map(({ finding }) => finding.task)).add(undefined);
  for (const [phase, group] of plans)
    if (!shown.has(phase)) entries.push({ finding: group[0] as Finding, folded: group.slice(1) });
  return entries;
}

/** What an entry is called, and what is said after that name. */
function nameOf({ finding: { task, title, phase }, folded }: Entry): [task: string, title: string, note: string] {
  if (folded.length === 0) return [task, title, ""];
  if (phase) return [phase.task, `${plural(folded.length + 1, "plan")} of ${phase.title}`, ""];
  return [task, title, ` (and ${plural(folded.length, "plan")} of it)`];
}

function placeLines(locations: FindingLocation[], terminal: Terminal, most: number): string[] {
  const lines = locations.slice(0, most).map((location) => {
    const where = location.line === null ? `${place(location)} (${location.claim})` : place(location);
    const words = shorten(location.words, Math.max(30, terminal.columns - where.length - 8));
    return `${terminal.paint("cyan", where)}  ${words}`;
  });
  return locations.length > most ? [...lines, `and ${plural(locations.length - most, "more place")}`] : lines;
}

/** Why a finding was raised and where. */
export function findingLines(finding: Finding, terminal: Terminal, mostPlaces: number): string[] {
  const { message, locations, offered, byHand } = finding;
  return [
    oneLine(message),
    ...placeLines(locations, terminal, mostPlaces),
    ...(offered && offered.kind !== "commit" ? [`Evidence: ${shorten(offered.value)}`] : []),
    ...(byHand ? [byHand] : []),
  ];
}

function fixLine(finding: Finding, terminal: Terminal): string {
  const { fix, actions, byHand } = finding;
  if (byHand || !isFixedBy(finding, "resolve")) return `${fixLabel(finding)} ${fix}`;
  const others = actions.filter((action) => !fix.endsWith(` ${action}`));

  return `Fix: ${fix}${others.length > 0 ? terminal.paint("dim", `  (or ${others.join(", ")})`) : ""}`;
}

function inFull(entries: Entry[], terminal: Terminal, mostPlaces: number): string[] {
  const [first] = entries;
  const sharesFix = entries.every(({ finding }) => finding.fix === first?.finding.fix && !finding.fix.includes("F-"));
  const lines = entries.flatMap((entry) => {
    const [task, title, note] = nameOf(entry);
    const details = findingLines(entry.finding, terminal, mostPlaces);
    if (!sharesFix) details.push(fixLine(entry.finding, terminal));
    return [`${task}  ${terminal.paint("bold", title)}${note}`, ...indented(details)];
  });
  return sharesFix && first ? [...lines, fixLine(first.finding, terminal)] : lines;
}

function inBrief(entries: Entry[], rows: number, terminal: Terminal, saysWhy = false): string[] {
  const shown = entries.length === rows + 1 ? entries : entries.slice(0, rows);
  const places = shown.map(({ finding }) => (finding.locations[0] ? place(finding.locations[0]) : ""));
  const room = Math.max(36, Math.min(terminal.columns, 110) - 14 - Math.max(...places.map(({ length }) => length)));
  const lines = terminal.table(
    shown.map((entry, index) => {
      const [task, title, note] = nameOf(entry);
      return [task, shorten(title, room - note.length) + note, terminal.paint("cyan", places[index] ?? "")];
    }),
  );
  if (saysWhy)
    return shown.flatMap(({ finding }, row) => [
      lines[row] as string,
      `  ${shorten(finding.message, terminal.columns - 4)}`,
    ]);
  const hidden = entries.slice(shown.length).reduce((count, { folded }) => count + 1 + folded.length, 0);
  return hidden > 0 ? [...lines, `and ${plural(hidden, "more", "more")}`] : lines;
}

function nextSteps({ findings }: DriftReport, isBrief: boolean, terminal: Terminal): string[] {
  const has = (command: FixCommand): boolean => findings.some((finding) => isFixedBy(finding, command));
  const steps: string[][] = [];
  if (has("sync")) steps.push(["spine sync", "shows the edits that fix the sources"]);
  else if (has("import")) steps.push(["spine import", "brings what is new into the store"]);
  if (has("resolve")) steps.push(["spine triage", "settles findings, one key each"]);
  if (isBrief) steps.push(["spine drift --verbose", "shows every finding, its proof and its fix"]);
  return terminal.table(steps).map((line, index) => `${index === 0 ? "Next:" : "     "} ${line}`);
}

function headline({ drift, advice, dismissed, imported }: DriftReport, terminal: Terminal, narrowed: boolean): string {
  if (narrowed && drift === 0 && advice > 0) return `Advice: ${plural(advice, "finding")}.`;
  const clean = narrowed ? "No findings of that kind." : "No drift.";
  const verdict = terminal.paint(
    drift > 0 ? "red" : "green",
    drift > 0 ? `Drift: ${plural(drift, "finding")}.` : clean,
  );
  const notes = [
    dismissed > 0 && `${plural(dismissed, "finding")} dismissed.`,
    !imported && drift + advice > 0 && "There is no store yet, and nothing was written.",
  ];
  return [verdict, ...notes.filter(Boolean)].join(" ");
}

export function driftText(
  report: DriftReport,
  terminal: Terminal,
  { verbose = false, kind }: { verbose?: boolean | undefined; kind?: FindingKind[] | undefined },
): string {
  if (report.surfaces.length === 0 && report.drift + report.advice + report.dismissed === 0 && !report.imported)
    return report.problems.length > 0 ? "Nothing could be read." : NOTHING_FOUND.join("\n");
  const isListed = (one: FindingKind): boolean =>
    !!kind?.length || FINDING_LEVELS[one] === "drift" || (verbose && (one !== "unimported" || report.imported));
  const listed = [...groupBy(report.findings, (finding) => finding.kind)]
    .filter(([one]) => isListed(one))
    .map(([one, findings]) => ({
      heading: `${terminal.paint("bold", `${one} (${report.counts[one]})`)}: ${FINDING_MEANINGS[one]}`,
      entries: verbose ? findings.map((finding) => ({ finding, folded: [] })) : foldPlans(findings),
    }));
  const counted = (Object.entries(report.counts) as [FindingKind, number][]).filter(([one]) => !isListed(one));
  const advice = terminal.table(
    counted.map(([one, count]) => [String(count), one, FINDING_MEANINGS[one]]),
    (column) => column === 0,
  );
  const screen = (body: (entries: Entry[]) => string[], isBrief: boolean): string =>
    paragraphs(
      [headline(report, terminal, !!kind?.length)],
      listed.flatMap(({ heading, entries }, index) => [
        ...(index > 0 && !isBrief ? [""] : []),
        heading,
        ...indented(body(entries)),
      ]),
      advice.length > 0 && [`${terminal.paint("bold", "Advice")} (--kind <name> lists one)`, ...indented(advice)],
      report.nextOffset !== null && [`More: add --offset ${report.nextOffset}`],
      nextSteps(report, isBrief, terminal),
    );
  if (verbose) return screen((entries) => inFull(entries, terminal, Infinity), false);
  const fits = (text: string): boolean => wrapped(text, terminal.columns).split("\n").length <= SCREEN_LINES;
  if (listed.every(({ entries }) => entries.length < SCREEN_LINES)) {
    const full = screen((entries) => inFull(entries, terminal, SHOWN_PLACES), false);
    if (fits(full)) return full;
    const explained = screen((entries) => inBrief(entries, SCREEN_LINES, terminal, true), true);
    if (fits(explained)) return explained;
  }
  for (let rows = SCREEN_LINES; ; rows--) {
    const brief = screen((entries) => inBrief(entries, rows, terminal), true);
    if (rows === MIN_ROWS || fits(brief)) return brief;
  }
}
