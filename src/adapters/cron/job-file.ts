import { posix } from "node:path";
import { shorten } from "../../core/text.ts";
import type { SurfaceSettings } from "../adapter.ts";
import { parseFrontMatter } from "../markdown/front-matter.ts";
import { type FrontMatterField, frontMatterFields } from "../markdown/front-matter-fields.ts";
import { storedStatuses } from "../stored-status.ts";
import type { Runtime } from "./runtime.ts";
import { scheduleOf } from "./schedule.ts";

export interface Note {
  line: number;
  message: string;
}

/** A job as the runtime would load it on its own. */
export interface JobFile {
  file: string;
  slug: string;
  name: string;
  body: string;
  active: boolean;
  patterns: string[];
  invalid: string | undefined;
  /** The line of broken YAML that stops the runtime loading any job of this folder. */
  brokenLine: number | undefined;
  warnings: Note[];
  /** What stops some runtimes from firing it, where this workspace's runtime is unknown. */
  doubts: Note[];
}

const IGNORED_KEYS = {
  schedule: "use time and days",
  timezone: "times are in the machine's zone",
  status: "use active",
};

export function parseJobFile(
  file: string,
  text: string,
  runtime: Runtime | undefined,
  settings: SurfaceSettings,
): JobFile {
  const { data, body, bodyLine, error } = parseFrontMatter(text);
  const fields = frontMatterFields(text);
  const lineOf = (key: string): number => fields.get(key)?.line ?? 1;
  const value = (key: string): string => textOf(error ? fields.get(key)?.value : data[key]);
  const isBadYaml = error?.message.includes("not valid YAML") === true;
  const refusal = isBadYaml && runtime?.parsesYaml === false ? undefined : error;

  const switchedOn = value("active") || "true";
  const claim = storedStatuses({ true: "open", false: "deferred" }, settings.statusWords)(switchedOn);
  const schedule = scheduleOf(value("time") || "00:00", value("days") || "daily");
  const prompt = body.trim();
  const work = value("runner").toLowerCase() === "shell" ? value("command") : prompt;

  const warnings: Note[] = refusal ? [refusal] : [];
  if (!error) warnings.push(...ignoredKeys(Object.keys(data), lineOf));
  if (!error && bodyLine === 1) {
    warnings.push({
      line: 1,
      message: "With no front matter, this file runs as a job every midnight. Add some, or move it.",
    });
  }
  if (!claim) {
    const message = `"active: ${shorten(switchedOn, 40)}" pauses this job. Write true or false.`;
    warnings.push({ line: lineOf("active"), message });
  }

  const doubts: Note[] = [];
  if (runtime?.parsesYaml !== false && isBareTime(text, fields.get("time"))) {
    const message = `A runtime that parses YAML reads the bare time ${value("time")} as a number and never fires it. Put it in quotes.`;
    doubts.push({ line: lineOf("time"), message });
  }
  if (schedule.longDay && !runtime?.acceptsLongDays) {
    const message = `Most runtimes never match the day "${schedule.longDay}". Write ${schedule.longDay.slice(0, 3)}.`;
    doubts.push({ line: lineOf("days"), message });
  }

  const invalid =
    (file.endsWith(".md") ? undefined : 'The runtime loads only files that end in lower-case ".md". Rename it.') ??
    refusal?.message ??
    schedule.invalid ??
    (work ? undefined : "It has no prompt or command, so it never runs. Write one, or pause the job.") ??
    (runtime && doubts[0]?.message);
  const slug = posix.basename(file).slice(0, -".md".length);
  return {
    file,
    slug,
    name: value("name") || slug,
    body: [value("description"), work === prompt ? "" : work, prompt].filter(Boolean).join("\n\n"),
    active: claim === "open" || claim === "active",
    patterns: schedule.patterns,
    invalid,
    brokenLine: isBadYaml && file.endsWith(".md") ? refusal?.line : undefined,
    warnings,
    doubts: invalid ? [] : doubts,
  };
}

/** A YAML value as the runtime turns it into text. A list becomes a comma list, and a missing value "". */
function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join();
  if (typeof value !== "string") return value ? JSON.stringify(value) : "";
  return value === "~" || value === "null" ? "" : value.trim();
}

function ignoredKeys(keys: string[], lineOf: (key: string) => number): Note[] {
  return keys.flatMap((key) => {
    const lower = key.toLowerCase();
    const isMiscased = key !== lower && ["time", "days", "active"].includes(lower);
    const advice = isMiscased ? `write ${lower}` : Object.entries(IGNORED_KEYS).find(([name]) => name === lower)?.[1];
    return advice ? { line: lineOf(lower), message: `The runtime ignores the key "${key}": ${advice}.` } : [];
  });
}

/** YAML 1.1 takes an unquoted 17:00 for a number in base 60, but leaves 09:00 as text. */
function isBareTime(text: string, time: FrontMatterField | undefined): boolean {
  if (!time || !/^[12]\d:\d\d$/.test(time.value)) return false;
  return !/["']/.test(text.split("\n", time.line)[time.line - 1]?.[time.column - 1] ?? "");
}
