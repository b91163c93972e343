import { readFileSync } from "node:fs";
import { join } from "node:path";
import { spineAt } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";

export const REGISTRY = "pending-tasks.md";
export const TODAY = "2026-03-20";

export const registry = (...lines) => ({ [REGISTRY]: `# Pending\n\n${lines.map((line) => `- ${line}\n`).join("")}` });

export function note(day, threads, deliverables = []) {
  const list = (lines) => lines.map((line) => `- ${line}\n`).join("") || "- None\n";
  const text = `# ${day}\n\n## Session 1\n\n### Deliverables\n${list(deliverables)}\n### Open threads\n${list(threads)}`;
  return { [`context/memory/${day}.md`]: text };
}

/** A workspace on a fixed day, with short ways to ask about it. */
export async function scene(files, { day = TODAY } = {}) {
  const root = makeWorkspace(files);
  const clock = { day };
  const spine = await spineAt(root, { clock: () => new Date(`${clock.day}T12:00:00`) });
  return {
    root,
    spine,
    clock,
    write: (more) => writeFiles(root, more),
    read: (file) => readFileSync(join(root, file), "utf8"),
    found: async (...kind) => (await spine("drift", { kind })).findings,
    idOf: async (words) =>
      (await spine("import", { dryRun: true })).items.find(({ title }) => title.includes(words)).task,
  };
}
