import type { LineRange, Outline } from "../markdown/outline.ts";

export interface NoteSection extends LineRange {
  kind: "todo" | "blocker" | "deferred";
}

export const STATE_SECTIONS: [NoteSection["kind"], RegExp][] = [
  ["todo", /^\W*(?:(?:pending|open|active) )?to-?dos?\b|\(pending todos\)|待办/i],
  ["blocker", /^\W*(?:(?:open|active|known|current) )?(?:blockers?|concerns)\b|\(blockers/i],
  ["deferred", /^\W*deferred\b(?! decisions)/i],
];
export const ROADMAP_SECTIONS: typeof STATE_SECTIONS = [["deferred", /^\W*backlog\b/i]];

/** The sections of loose notes that hold a list or table. Each ends at the next heading of any rank. */
export function noteSections({ headings, lines }: Outline, wanted: typeof STATE_SECTIONS): NoteSection[] {
  return headings.flatMap(({ text, endLine: headingEnd }, index) => {
    const kind = wanted.find(([, pattern]) => pattern.test(text))?.[0];
    const endLine = (headings[index + 1]?.line ?? lines.length + 1) - 1;
    const hasEntries =
      kind && lines.slice(headingEnd, endLine).some((line) => /^\s*(?:[-*+•] |\d+[.)] |\|)/.test(line));
    return hasEntries ? [{ kind, line: headingEnd + 1, endLine }] : [];
  });
}
