import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, SpineError } from "../../core/errors.ts";
import type { Mark } from "../../core/task.ts";
import { storeSuffix } from "../snapshot/shelf.ts";
import { replaceFile } from "../workspace/replace-file.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** A store's removals, kept beside it so that they outlive a crash, a restore and the store itself. It holds no text. */
export interface Ledger {
  marks: Mark[];
  unfinished: boolean;
}

const ledgerPath = (workspace: Workspace): string => join(workspace.spineDir, `removals${storeSuffix(workspace)}.json`);

/** One of the files that removal keeps in `.spine`, if it is there. */
export function readRecord<Data>(path: string): Data | undefined {
  try {
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  } catch (error) {
    throw new SpineError(
      "bad-record",
      `${path} cannot be read: ${messageOf(error)}.`,
      "Put back a copy of it, or move it away.",
    );
  }
}

export function readLedger(workspace: Workspace): Ledger {
  return readRecord<Ledger>(ledgerPath(workspace)) ?? { marks: [], unfinished: false };
}

export function writeLedger(workspace: Workspace, ledger: Ledger): void {
  replaceFile(ledgerPath(workspace), JSON.stringify(ledger), 0o600);
}
