import { stripVTControlCharacters } from "node:util";
import type { EvidenceKind } from "./task.ts";

export interface Evidence {
  kind: EvidenceKind;
  /** As it is stored: a root-relative path, a full commit hash, a URL or the check's text. */
  value: string;
}

/** What the gate needs to know of the world. Each gives the stored form, or undefined if there is no such thing. */
export interface EvidenceWorld {
  file(path: string): string | undefined;
  commit(name: string): string | undefined;
}

export const EVIDENCE_HINT =
  'Give a file that exists, a commit, a URL, or a passing check result such as "12/12 passed" or "exit 0".';

const COMMIT = /^(?:commit[: ] ?)?([0-9a-f]{7,64}|HEAD)$/i;
const FRACTION =
  /(?<![\d.,])(\d{1,9}) ?(?:\/|(?:out )?of(?: the)?) ?(\d{1,9}) (?:[a-z-]{1,20} ){0,2}?(?:pass(?:ed|ing)?|green|ok)\b/gi;
const SPLIT_FRACTION = /(?<![\d.,])(\d{1,9}) (?:[a-z]{1,20} )?pass(?:ed|ing),? (?:out )?of (\d{1,9})\b/gi;
const PASSED_COUNT = /(?<![\d/.,])[1-9]\d{0,8} (?:(?:tests?|checks?|specs?) )?pass(?:ed|ing)\b/i;
const EXIT = /\bexit(?:ed)?(?: with)?(?: (?:code|status))?(?: was| is| of)?[ :=]{1,3}(-?\d{1,9}(?:\.\d{1,9})?)\b/gi;
const FENCE = /(```|~~~)[^\n]{0,40}\n\s{0,200}(?!```|~~~)\S[\s\S]*\1/;
const FAILURE_COUNT =
  /(?<![\w.])[1-9]\d{0,8} (?:(?:[a-z]{1,12} )?(?:test|check|spec|suite|case|file|job)s? )?(?:fail(?:ed|ing|ures?|s)?|error(?:s|ed)?|timed out)\b|\b(?:fail(?:ed|ures?)?|errors?)[:=] ?[1-9]|^[#ℹ] fail [1-9]/im;
const FAILURE_IN_WORDS =
  /\b(?:one|two|three|some|several) (?:tests? )?fail(?:ed|ing)\b|\bexited with(?: a)? non-?zero|\bnon-?zero exit|\b(?:returned|got|rc|return code|exit ?code)[ :=]{1,3}[1-9]\d{0,2}(?! ?[\w/%])/i;
const FAILURE_WORD =
  /\bFAIL(?:ED|URE)?\b|^not ok\b|^Traceback \(|^ ?\w{0,30}[Ee]rror[:[]|^(?:fatal:|panic:|ERROR\b|Segmentation fault)|^ ?[✗✘] \p{L}|: command not found$|\bnpm (?:ERR!|error)|\b(?:[Bb]uild|[Tt]ests?) failed\b(?!: 0)/mu;
const HEDGE =
  /\b(?:should|would|will|might|may|expect(?:s|ed)?|hope(?:fully)?|probably|not|never|until|if|once)\b[^.\n]{0,24}?(?:\bexit|\d{1,9} ?\/|\d{1,9} pass)|n't exit/i;

export function commitNameIn(text: string): string | undefined {
  const name = COMMIT.exec(text)?.[1];
  return name?.toUpperCase() === "HEAD" ? "HEAD" : name;
}

/** Pasted output keeps its colour codes and padding, which would hide a count from the rules. */
function plainOutput(written: string): string {
  return stripVTControlCharacters(written)
    .replace(/[^\S\r\n]+/g, " ")
    .replace(/(?<=\d),(?=\d{3}\b)/g, "");
}

/** Whether a text is a literal check result, and if so how the check ended. */
export function checkOutcome(written: string): "passed" | "failed" | undefined {
  const text = plainOutput(written);
  const fractions = [...text.matchAll(FRACTION), ...text.matchAll(SPLIT_FRACTION)];
  const exits = [...text.matchAll(EXIT)];
  const withoutZeroCounts = text.replace(/\b(?:0|no) (?:tests? )?fail\w{0,4}|\bfail\w{0,4}[:=]? ?0\b/gi, "");
  if (fractions.some(([, passed, all]) => Number(passed) !== Number(all) || Number(all) === 0)) return "failed";
  if (exits.some(([, status]) => Number(status) !== 0)) return "failed";
  if (FAILURE_COUNT.test(text) || FAILURE_IN_WORDS.test(text) || FAILURE_WORD.test(withoutZeroCounts)) return "failed";
  if (FENCE.test(text)) return "passed";
  if (HEDGE.test(text)) return undefined;
  return fractions.length > 0 || exits.length > 0 || PASSED_COUNT.test(text) ? "passed" : undefined;
}

function isUrl(text: string): boolean {
  return /^https?:\/\/[^\s/]\S*$/i.test(text) && URL.canParse(text);
}

/** The gate: the evidence that `offered` amounts to, or why it is none. */
export function judgeEvidence(offered: string, world: EvidenceWorld): Evidence | { refusal: string } {
  const text = offered.trim();
  if (text === "") return { refusal: "The evidence is blank." };
  if (isUrl(text)) return { kind: "url", value: text };
  const file = /[\n\0]/.test(text) || text.length > 4096 ? undefined : world.file(text);
  if (file !== undefined) return { kind: "file", value: file };
  const name = commitNameIn(text);
  if (name !== undefined) {
    const commit = world.commit(name);
    return commit
      ? { kind: "commit", value: commit }
      : { refusal: `${name} is not a commit in this workspace's repository.` };
  }
  const outcome = checkOutcome(text);
  if (outcome === "passed") return { kind: "check", value: text };
  if (outcome === "failed") return { refusal: "That check result shows a failure." };
  if (/^https?:/i.test(text)) return { refusal: "That URL is not well formed." };
  if (/^\S+$/.test(text) && /[\\/.]/.test(text)) return { refusal: `There is no file ${text}.` };
  return { refusal: "That is a claim, not evidence." };
}
