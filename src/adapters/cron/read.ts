import type { JobFacts, SourceItem } from "../../core/item.ts";
import type { Found, ReadContext } from "../adapter.ts";
import { findDatabases } from "../foreign-database/find.ts";
import { bodyOf, titleOf } from "../item-text.ts";
import { type JobFolder, jobKey } from "./find.ts";
import { type JobFile, parseJobFile } from "./job-file.ts";
import type { RunRecord } from "./runs.ts";
import { findRuntime } from "./runtime.ts";
import { readStatusFile } from "./status-file.ts";

interface Job extends JobFile {
  key: string;
  folder: JobFolder;
}

export async function readJobs(context: ReadContext, folders: JobFolder[]): Promise<Found> {
  const problems: Found["problems"] = [];
  const jobs = loadJobs(context, folders);
  const records = await readRuns(context, jobs, problems);
  const runtimeSeenAt = [...records.values()]
    .flatMap(({ recentRuns }) => recentRuns[0]?.at ?? [])
    .sort()
    .at(-1);
  const items = jobs.map((job) => {
    const record = records.get(job.key);
    // A run on record shows that this workspace's runtime does fire it.
    const notes = record || !job.active ? job.warnings : [...job.warnings, ...job.doubts];
    for (const note of notes) problems.push({ severity: "warning", file: job.file, ...note });
    return itemOf(job, record, runtimeSeenAt);
  });
  return { files: folders.flatMap(({ jobFiles }) => jobFiles), items, problems };
}

function loadJobs({ files, settings }: ReadContext, folders: JobFolder[]): Job[] {
  const runtime = findRuntime(files);
  return folders.flatMap((folder) => {
    const jobs = folder.jobFiles.flatMap((file) => {
      const text = files.text(file);
      return text === undefined ? [] : parseJobFile(file, text, runtime, settings);
    });
    const broken = jobs.find(({ brokenLine }) => brokenLine !== undefined);
    const hidden =
      broken &&
      `Broken YAML at ${broken.file}:${broken.brokenLine} hides every job of that folder from the runtime. Repair it.`;
    return jobs.map((job) => ({
      ...job,
      invalid: job.invalid ?? hidden,
      key: jobKey(folder.client, job.slug),
      folder,
    }));
  });
}

async function readRuns(
  context: ReadContext,
  jobs: Job[],
  problems: Found["problems"],
): Promise<Map<string, RunRecord>> {
  const records = new Map<string, RunRecord>();
  const unrecorded = (): Job[] => jobs.filter(({ key }) => !records.has(key));
  for (const board of findDatabases(context.files, context.boardPaths)) {
    const { readBoardRuns } = await import("./board-runs.ts");
    const found = readBoardRuns(
      context,
      board,
      unrecorded().map(({ key }) => key),
      problems,
    );
    // Taking a status file's run now would move the cursor past runs that could not be read.
    if (!found) return records;
    for (const [key, record] of found) records.set(key, record);
  }
  for (const { key, slug, folder } of unrecorded()) {
    const record = readStatusFile(context, `${folder.statusFolder}/${slug}.json`, key, problems);
    if (record) records.set(key, record);
  }
  return records;
}

function itemOf(job: Job, record: RunRecord | undefined, runtimeSeenAt: string | undefined): SourceItem {
  const { active, patterns, invalid, folder } = job;
  const facts: JobFacts = { active, patterns, invalid, recentRuns: record?.recentRuns ?? [], runtimeSeenAt };
  const title = titleOf(job.name);
  return {
    surface: "cron",
    file: job.file,
    line: 1,
    kind: "job",
    ref: job.slug,
    key: job.key,
    title,
    body: bodyOf(title, job.name, job.body),
    claim: active ? "open" : "deferred",
    client: folder.client,
    workstream: folder.client,
    history: record?.history,
    job: facts,
  };
}
