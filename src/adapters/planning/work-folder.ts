import { dayIn } from "../dates.ts";
import { frontMatterFields, locateFrontMatter } from "../markdown/front-matter-fields.ts";
import { plainText } from "../markdown/inline.ts";
import { leadingStatus, type StatedClaim } from "../status-words.ts";
import type { PlanningSource } from "./source.ts";

/** A PLAN, SUMMARY or VERIFICATION file. */
export interface WorkFile {
  file: string;
  /** The name before `-PLAN.md`. */
  stem: string;
  /** Only a status that it gives itself. */
  status?: { claim: StatedClaim; line: number; words: string };
  title: string;
  dependsOn: string[];
  day?: string;
}

/** The files of one phase or quick task. Plans and summaries are listed by plan id. */
export interface Work {
  plans: Map<string, WorkFile>;
  summaries: Map<string, WorkFile>;
  /** Only one that gives a verdict. */
  verification?: WorkFile;
}

const FILE_NAME = /^(?:(.*)[-_])?(plan|summary|verification)(?:-(\d.*))?\.md$/i;
const BODY_STATUS = /^(?:- )?\*\*(?:status|verdict|result)(?::\*\*|\*\*:) *(.+)/im;

export function readWork(source: PlanningSource, folder: string, idOf: (stem: string) => string): Work {
  const work: Work = { plans: new Map(), summaries: new Map() };
  const entries = source.files
    .list(folder)
    .flatMap((entry) => (entry.isFolder && entry.name === "plans" ? source.files.list(entry.path) : entry));
  for (const { name, path, isFolder } of entries) {
    const [, before = "", written, after] = FILE_NAME.exec(name) ?? [];
    // `03-PLAN-SUMMARY.md` sums up the planning, not the work.
    if (!written || isFolder || /(?:^|-)plan$/i.test(before)) continue;
    const text = source.text(path);
    if (text === undefined) continue;
    const stem = [before, after].filter(Boolean).join("-");
    const kind = written.toLowerCase();
    const file = workFile(source, path, stem, text, kind);
    const id = idOf(stem);
    if (kind !== "verification") (kind === "plan" ? work.plans : work.summaries).set(id, file);
    else if (file.status && !/^\d/.test(stem.includes("-") ? id : "")) work.verification = file;
  }
  pairLoneFiles(work);
  return work;
}

/** `11-01-PLAN.md` with `SUMMARY.md` are a pair where the folder holds no others. */
function pairLoneFiles({ plans, summaries }: Work): void {
  const [[planId, plan] = [], [summaryId, summary] = []] = [[...plans][0], [...summaries][0]];
  if (plans.size !== 1 || summaries.size !== 1 || !plan || !summary || (planId !== "" && summaryId !== "")) return;
  const id = planId || summaryId || "";
  if (!/^\d*$/.test(id)) return;
  plans.clear();
  summaries.clear();
  plans.set(id, plan);
  summaries.set(id, summary);
}

function workFile(source: PlanningSource, file: string, stem: string, text: string, kind: string): WorkFile {
  const fields = frontMatterFields(text);
  const range = locateFrontMatter(text);
  const opening = text.slice(range?.bodyOffset, (range?.bodyOffset ?? 0) + 3000);
  // Below the first subheading, a status line is about one task or check.
  const inBody = fields.has("status")
    ? null
    : BODY_STATUS.exec(kind === "verification" ? opening : (opening.split("\n##")[0] ?? ""));
  const words = fields.get("status")?.value ?? inBody?.[1] ?? "";
  const line = fields.get("status")?.line ?? (range?.endLine ?? 0) + opening.slice(0, inBody?.index).split("\n").length;
  const claim = /^\W*(?:pass|success)/i.test(words)
    ? "done"
    : (leadingStatus(words, source.words)?.claim ?? unusualClaim(words, kind));
  const listed = /^depends_on:(.*(?:\n[ \t]*- .*)*)/m.exec(range?.source ?? "")?.[1] ?? "";
  return {
    file,
    stem,
    status: claim && { claim, line, words: `status: ${plainText(words).slice(0, 70)}` },
    title: kind === "verification" ? "" : (fields.get("title")?.value ?? titleIn(opening)),
    dependsOn: listed.replace(/#.*/g, "").match(/\d[\w.-]*/g) ?? [],
    day:
      kind === "plan"
        ? undefined
        : dayIn(["completed", "completed_date", "verified"].map((key) => fields.get(key)?.value).join(" ")),
  };
}

/** A verdict must say that it passed, but a summary counts unless it says otherwise. */
function unusualClaim(words: string, kind: string): StatedClaim | undefined {
  const denies = /\bnot\b|partial|pending|await|block|checkpoint|halt|fail|needs/i.test(words.replaceAll("_", " "));
  return denies || (kind === "verification" && words !== "") ? "active" : undefined;
}

function titleIn(opening: string): string {
  const objective = /^(?:<objective>|#+ (?:objective|goal))\s+(\S.*)/im.exec(opening)?.[1];
  const heading = /^# (.*\b(?:plan|summary|task)\b.*)/im.exec(opening)?.[1] ?? "";
  const name = plainText(heading.slice(0, 500))
    .replace(/^(?:(?:phase|plan|quick|task|summary)\b[\s:—–-]*(?:(?:quick-)?\d[\w.-]*[\s:,—–-]*)?)+/i, "")
    .replace(/[\s:—–-]*(?:execution |implementation )?(?:plan|summary)$/i, "");
  return name || plainText(objective ?? "").replace(/ ?<\/objective>/, "");
}

/** A SUMMARY proves its plan unless it says that the work was not finished. */
export function proves(summary: WorkFile | undefined): boolean {
  return summary !== undefined && (summary.status?.claim ?? "done") === "done";
}
