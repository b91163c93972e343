import type { Adapter } from "../adapter.ts";
import { findNotes } from "./find.ts";

const USUAL_FOLDER = "context/memory";
// The same folder holds `<day>.aos.md` and `<day>_gap-analysis.md`, which only talk about threads.
const DAILY_NOTE = /^\d{4}-\d\d-\d\d(?:[-_ ](?!gap[-_ ]analysis)[^.]+)?\.md$/i;

export const read: Adapter = async ({ files, settings }) => {
  const { notes, problems } = findNotes(files, settings.paths, [USUAL_FOLDER], DAILY_NOTE);
  if (notes.length === 0) return { files: [], items: [], problems };
  const { readDailyNotes } = await import("./daily-notes.ts");
  return readDailyNotes(files, notes, settings.statusWords, problems);
};
