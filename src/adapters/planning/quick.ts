import { groupBy } from "../../core/collections.ts";
import type { Claim } from "../../core/item.ts";
import { dayIn } from "../dates.ts";
import { plainText } from "../markdown/inline.ts";
import type { Outline } from "../markdown/outline.ts";
import { tableAt } from "../markdown/tables.ts";
import { proofIn } from "../proof.ts";
import { leadingStatus } from "../status-words.ts";
import { best, canonical, likeness, wordsOf } from "./numbers.ts";
import { headerNames } from "./progress-table.ts";
import { digest, type PlanningSource } from "./source.ts";
import { proves, readWork } from "./work-folder.ts";

/** A row of Quick Tasks Completed. */
export interface QuickRow {
  file: string;
  line: number;
  id: string;
  /** The folder that it names, if any. */
  folder: string;
  title: string;
  claim: Claim;
  day?: string;
  commits: string[];
}

const QUICK_ID = /^(?:quick-)?(\d{6}-[a-z0-9]{3}(?![a-z0-9])|\d{4}-\d\d-\d\d|\d+)[-_]?(.*)/i;
const readable = (slug: string): string => slug.replace(/[-_]+/g, " ").trim();

export function quickRows(source: PlanningSource, file: string, { headings, lines }: Outline): QuickRow[] {
  const rows = new Map<number, QuickRow>();
  for (const heading of headings.filter(({ text }) => /quick tasks/i.test(text))) {
    for (let index = heading.line; index < heading.sectionEnd; index++) {
      const table = tableAt(lines, index, heading.sectionEnd);
      if (!table) continue;
      index = table.endLine - 1;
      const names = headerNames(table);
      for (const { line, cells } of table.rows) {
        const cell = (header: RegExp): string =>
          plainText(cells[names.findIndex((name) => header.test(name))]?.text ?? "");
        const written = cell(/^(?:#|(?:task |quick )?id|slug|no\.?)$/);
        const [, id = "", slug = ""] = QUICK_ID.exec(written) ?? [];
        const title = cell(/^(?:description|name|task|title|summary|what)$/) || readable(slug) || cell(/^notes?$/);
        if (/^[\p{P}\s]*(?:none\b.{0,8})?$/iu.test(title)) continue;
        const linked = /quick\/([^/)\s\]`|]+)/.exec(lines[line - 1] ?? "")?.[1];
        const stated = leadingStatus(cell(/^status$/), source.words)?.claim;
        rows.set(line, {
          file,
          line,
          id,
          folder: linked ?? (slug ? written : cell(/^dir/)),
          title,
          claim: stated === "cancelled" ? stated : "done",
          day: dayIn(cell(/^(?:date|completed)/)),
          commits: proofIn(cell(/^commit/)),
        });
      }
    }
  }
  return [...rows.values()];
}

/** Adds the folders of `quick/` and the rows of STATE.md, each row as one task with its folder. */
export function addQuickTasks(source: PlanningSource, rows: QuickRow[]): void {
  const folders = source.workFolders("quick").map((folder) => {
    const [, id = "", slug = folder.name] = QUICK_ID.exec(folder.name) ?? [];
    return { ...folder, id, slug };
  });
  const byName = new Map(folders.map((folder) => [folder.name, folder]));
  const byId = groupBy(folders, ({ id }) => canonical(id));
  const rowsOf = groupBy(
    rows,
    (row) =>
      byName.get(row.folder) ??
      // Small numbers get used again, so they need the name to agree.
      best(
        byId.get(canonical(row.id) || "-") ?? [],
        ({ slug }) =>
          likeness(wordsOf(slug), wordsOf(`${readable(row.folder)} ${row.title}`)) +
          (/^\d{6}-/.test(row.id) || !row.folder ? 0.1 : 0),
      ),
  );
  const addRow = ({ file, line, id, title, claim, day, commits }: QuickRow, sameAs?: string): string => {
    const key = source.name("quick-row", id, digest(title));
    const aliases = id ? [source.name("quick-row", id, day ?? "")] : undefined;
    const proof = claim === "done" && commits.length > 0 ? commits : undefined;
    return source.add({
      file,
      line,
      kind: "quick",
      ref: id || null,
      key,
      aliases,
      sameAs,
      title,
      claim,
      statements: [],
      proof,
      completedAt: day,
    }).key;
  };
  for (const row of rowsOf.get(undefined) ?? []) addRow(row);
  for (const folder of folders) {
    const work = readWork(source, folder.path, (stem) => stem);
    const [plan, summary] = [[...work.plans.values()][0], [...work.summaries.values()].at(-1)];
    const [row, ...repeats] = rowsOf.get(folder) ?? [];
    const sameAs = row && addRow(row);
    for (const repeat of repeats) addRow(repeat, sameAs);
    const where = plan ?? summary;
    if (!where) continue;
    const isDone = proves(summary);
    const dropped = plan?.status?.claim === "cancelled" ? "cancelled" : undefined;
    source.add({
      file: where.file,
      line: 1,
      kind: "quick",
      ref: folder.id || null,
      key: source.name("quick", digest(folder.name)),
      aliases: /^\d{6}-/.test(folder.id) ? [source.name("quick", folder.id)] : undefined,
      sameAs,
      title: plan?.title || summary?.title || readable(folder.slug) || folder.name,
      claim: isDone ? "done" : (summary?.status?.claim ?? dropped ?? (folder.archive ? "done" : "open")),
      statements: [],
      standing: row && !isDone ? "mention" : folder.archive ? "snapshot" : undefined,
      proof: summary && isDone ? [summary.file] : undefined,
      completedAt: isDone ? summary?.day : undefined,
    });
  }
}
