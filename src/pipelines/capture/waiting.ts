import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "../workspace/workspace.ts";

/** The folder in `.spine` where hooks leave what they could not write. */
export const INBOX = "inbox";

/** Writes what hooks left while the store was held, as a long import holds it. Call it after a write. */
export async function deliverWaiting(workspace: Workspace): Promise<void> {
  try {
    if (readdirSync(join(workspace.spineDir, INBOX)).length > 0) (await import("./inbox.ts")).deliver(workspace);
  } catch {
    // There is no inbox, or its events wait on. The caller's own write is safe either way.
  }
}
