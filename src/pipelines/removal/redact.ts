import { PHRASE_MARK, Phrases } from "../../core/erasure/phrases.ts";
import { marksOfKind } from "../../core/store/marks.ts";
import type { Workspace } from "../workspace/workspace.ts";

/**
 * Sources may still hold removed words, so whatever quotes a source goes through this on its way into `.spine`:
 * `redactLines(text)` for a document or a diff, `redact(data)` for JSON data.
 */
export function erasedPhrases(workspace: Workspace): Phrases {
  return new Phrases(marksOfKind(workspace.reader(), PHRASE_MARK));
}

/** A source file's bytes as a backup may keep them: without the lines that hold removed words. */
export function backupOf(workspace: Workspace, bytes: Uint8Array): Uint8Array {
  const text = Buffer.from(bytes).toString();
  const redacted = erasedPhrases(workspace).redactLines(text);
  return redacted === text ? bytes : Buffer.from(redacted);
}
