import { groupBy } from "../../core/collections.ts";
import { type DriftReport, FINDING_KINDS, FINDING_LEVELS, FINDING_MEANINGS, type Finding } from "../../core/finding.ts";
import { isError, type Problem, place, type Surface } from "../../core/item.ts";
import { shorten } from "../../core/text.ts";
import type { ImportReport, ReportItem } from "../import/report.ts";
import { bounded } from "./bounded.ts";
import { fixLabel, kindSections, MOST_PLACES } from "./drift-digest.ts";

const MOST_CASES = 1000;

interface Case {
  name: string;
  at?: { file: string; line: number | null } | undefined;
  /** A case with no outcome passed. */
  outcome?: "failure" | "error" | "skipped";
  message?: string;
  details?: string;
}
type Suite = [name: string, cases: Case[]];

// XML 1.0 cannot hold these characters, not even as references.
const FORBIDDEN = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function escaped(text: string): string {
  return text.replace(FORBIDDEN, "\ufffd").replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function element(name: string, attributes: Record<string, string | number | null | undefined>, content = ""): string {
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined || value === null ? "" : ` ${key}="${escaped(shorten(String(value), 400))}"`,
  );
  return `<${name}${pairs.join("")}${content === "" ? "/>" : `>${content}</${name}>`}`;
}

function totals(cases: Case[]): Record<string, number> {
  const count = (wanted: Case["outcome"]): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return { tests: cases.length, failures: count("failure"), errors: count("error"), skipped: count("skipped") };
}

function junit(title: string, suites: Suite[]): string {
  const lines = (elements: string[]): string => `\n${elements.map((line) => `${line}\n`).join("")}`;
  const suiteElements = suites.map(([suite, cases]) => {
    const caseElements = cases.map(({ name, at, outcome, message, details = "" }) =>
      element(
        "testcase",
        { classname: `spine.${suite}`, name, file: at?.file, line: at?.line },
        outcome ? element(outcome, { message }, escaped(details)) : "",
      ),
    );
    return element("testsuite", { name: suite, ...totals(cases) }, lines(caseElements));
  });
  const all = totals(suites.flatMap(([, cases]) => cases));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", { name: title, ...all }, lines(suiteElements))}\n`;
}

function leftOut(note: string | undefined, outcome: NonNullable<Case["outcome"]>): Case[] {
  return note ? [{ name: "left out", outcome, message: note }] : [];
}

/** A source that could not be read is an error. One that was read passes, so a clean run is never an empty file. */
function sourceSuite(surfaces: Surface[], problems: Problem[]): Suite {
  const errors = problems.filter(isError);
  const { shown, note } = bounded(errors, "error", MOST_CASES);
  const failed = new Set(errors.map(({ surface }) => surface));
  const cases: Case[] = [
    ...surfaces.filter((surface) => !failed.has(surface)).map((surface) => ({ name: `${surface} is readable` })),
    ...shown.map((at): Case => ({ name: `${at.surface}: ${place(at)}`, at, outcome: "error", message: at.message })),
  ];
  return ["sources", [...cases, ...leftOut(note, "error")]];
}

function itemCases(items: ReportItem[], outcome: "failure" | "skipped"): Case[] {
  const { shown, note } = bounded(items, "item", MOST_CASES);
  const cases = shown.map((at) => ({ name: `${place(at)} ${at.title}`, at, outcome, message: at.reason ?? "" }));
  return [...cases, ...leftOut(note, outcome)];
}

/** A conflict fails, a skipped item is skipped, and all the rest of a surface is one case that passes. */
export function importJunit({ surfaces, items, problems }: ImportReport): string {
  const grouped = groupBy(items, ({ surface, action }) => `${surface} ${action}`);
  const suites = surfaces.map(
    ({ surface }): Suite => [
      `import.${surface}`,
      [
        { name: "every item is accounted for" },
        ...itemCases(grouped.get(`${surface} conflict`) ?? [], "failure"),
        ...itemCases(grouped.get(`${surface} skip`) ?? [], "skipped"),
      ],
    ],
  );
  const found = surfaces.map(({ surface }) => surface);
  return junit("spine import", [sourceSuite(found, problems), ...suites]);
}

function findingCase(finding: Finding): Case {
  const { id, level, title, message, locations, byHand, fix } = finding;
  const { shown, note } = bounded(locations, "place", MOST_PLACES);
  const places = shown.map((location) => `${place(location)}  ${shorten(location.words, 400)}`);
  const details = [...places, note, byHand, `${fixLabel(finding)} ${fix}`].filter(Boolean).join("\n");
  const outcome = level === "drift" ? "failure" : "skipped";
  return { name: `${id} ${title}`, at: locations[0], outcome, message, details };
}

/** Drift fails and advice is skipped. Of the kinds that were `asked` for, one with no drift passes. */
export function driftJunit(report: DriftReport, asked: readonly Finding["kind"][] = FINDING_KINDS): string {
  const suites = kindSections(report, MOST_CASES).map(
    ({ kind, shown, note }): Suite => [
      `${FINDING_LEVELS[kind]}.${kind}`,
      [...shown.map(findingCase), ...leftOut(note, FINDING_LEVELS[kind] === "drift" ? "failure" : "skipped")],
    ],
  );
  const clean = asked
    .filter((kind) => FINDING_LEVELS[kind] === "drift" && !report.counts[kind])
    .map((kind): Suite => [`drift.${kind}`, [{ name: `none found: ${FINDING_MEANINGS[kind]}` }]]);
  return junit("spine drift", [sourceSuite(report.surfaces, report.problems), ...suites, ...clean]);
}
