import type { SourceFiles } from "../source-files.ts";

const RUNTIME_FILES = [
  "scripts/cron/cron-runtime.js",
  "command-centre/src/lib/cron-runtime.js",
  "projects/briefs/command-centre/src/lib/cron-runtime.js",
];

/** The points on which forks of the cron runtime differ. */
export interface Runtime {
  /** Front matter goes through a YAML parser, which fails on broken YAML and reads a bare 17:00 as a number. */
  parsesYaml: boolean;
  acceptsLongDays: boolean;
}

/** Told from the text of the workspace's own runtime, which is never run. Undefined if it is not there. */
export function findRuntime(files: SourceFiles): Runtime | undefined {
  for (const path of RUNTIME_FILES) {
    const entry = files.find(path);
    const source = entry && files.text(entry.path);
    if (source) return { parsesYaml: /["']gray-matter["']/.test(source), acceptsLongDays: /wednesday/i.test(source) };
  }
  return undefined;
}
