import type { Adapter } from "../adapter.ts";
import { findNotes } from "../sessions/find.ts";
import { findAutoMemory } from "./auto-memory.ts";

const USUAL_PLACES = ["context/MEMORY.md", "context/memory"];

export const read: Adapter = async ({ files, settings, claudeHome }) => {
  const { paths, statusWords } = settings;
  const { notes, problems } = findNotes(files, paths, USUAL_PLACES, paths ? /\.md$/i : /^feedback_.*\.md$/i);
  const automatic = paths ? [] : findAutoMemory(files, claudeHome, problems);
  const all = [...new Map([...automatic, ...notes].map((note) => [note.file, note])).values()];
  if (all.length === 0) return { files: [], items: [], problems };
  const { readMemories } = await import("./memories.ts");
  return readMemories(files, all, statusWords, problems);
};
