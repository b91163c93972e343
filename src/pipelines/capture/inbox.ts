/** Events that a hook could not write because the store was held. They wait as files for the next write. */
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { codeOf, SpineError } from "../../core/errors.ts";
import type { LiveClaim } from "../../core/store/session-queries.ts";
import { replaceFile } from "../workspace/replace-file.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { AgentEvent } from "./event.ts";
import { recordEvent } from "./record.ts";
import { INBOX } from "./waiting.ts";

/** Writes the events that wait, oldest first, and then `event`. Returns the collisions that `event` should hear of. */
export function deliver(workspace: Workspace, event?: AgentEvent): LiveClaim[] {
  const folder = join(workspace.spineDir, INBOX);
  const store = workspace.writer();
  return store.write(() => {
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
    const paths = names.sort().map((name) => join(folder, name));
    for (const path of paths) {
      try {
        store.savepoint(() => recordEvent(workspace, store, JSON.parse(readFileSync(path, "utf8"))));
      } catch (error) {
        // A failing disk is no reason to give an event up. A damaged one must not hold up the rest.
        if (/^SQLITE_(FULL|IOERR)/.test(codeOf(error))) throw error;
      }
    }
    const collisions = event ? recordEvent(workspace, store, event) : [];
    // Removed under the lock, so that no other process writes them again.
    for (const path of paths) rmSync(path, { force: true });
    return collisions;
  });
}

/** Writes `event` now if the store is free, and otherwise leaves it in the inbox. */
export function deliverOrLeave(workspace: Workspace, event: AgentEvent): LiveClaim[] {
  try {
    return deliver(workspace, event);
  } catch (error) {
    if (!(error instanceof SpineError && error.code === "store-busy")) throw error;
    replaceFile(
      join(workspace.dataFolder(INBOX), `${Date.parse(event.at)}-${process.pid}.json`),
      JSON.stringify(event),
    );
    return [];
  }
}
