import { codeOf, messageOf, SpineError } from "../errors.ts";

export function notAStore(path: string): SpineError {
  return new SpineError(
    "not-a-store",
    `${path} is not a Spine store. It was left untouched.`,
    "Move it away, or name another file with --db. If it once was one, `spine restore` brings back a snapshot.",
  );
}

export function newerStore(path: string): SpineError {
  return new SpineError(
    "newer-store",
    `${path} was upgraded by a newer release of Spine, so this one will not write to it.`,
    "Upgrade task-spine, and restart any server that is still running the old release.",
  );
}

export function damagedStore(path: string, cause: string): SpineError {
  return new SpineError(
    "store-damaged",
    `${path} is damaged: ${cause}.`,
    "Run `spine restore` to go back to a snapshot.",
  );
}

/** The cause, if `error` says that a store is damaged. A file that is no store is, only if it is known to have been one. */
export function damageOf(error: unknown, wasAStore: boolean): string | undefined {
  const explained = explainStoreError(error, "");
  if (codeOf(explained) === "not-a-store") return wasAStore ? "it can no longer be read as a store" : undefined;
  return codeOf(explained) === "store-damaged" ? messageOf(explained).replace(/^.* is damaged: |\.$/g, "") : undefined;
}

/** Turns SQLite's and the disk's failures into advice. Other errors come back as they are. */
export function explainStoreError(error: unknown, path: string): unknown {
  const code = codeOf(error);
  if (code === "SQLITE_NOTADB") return notAStore(path);
  if (code === "SQLITE_FULL" || code === "ENOSPC" || code.startsWith("SQLITE_IOERR")) {
    const message = `The disk that holds ${path} is full or failing (${code}). This change was not saved; all earlier ones are.`;
    return new SpineError("disk-full", message, "Free some space and run the command again.");
  }
  if (code.startsWith("SQLITE_BUSY")) {
    return new SpineError(
      "store-busy",
      `Another process has held ${path} for minutes.`,
      "Let it finish or stop it, then try again.",
    );
  }
  if (code.startsWith("SQLITE_CORRUPT")) return damagedStore(path, messageOf(error));
  if (/^(SQLITE_(CANTOPEN|READONLY|PERM)|EACCES|EPERM|EROFS|EISDIR|ENOTDIR|EEXIST)/.test(code)) {
    return new SpineError(
      "store-unwritable",
      `${path} cannot be opened for writing (${code}).`,
      "Check the path and its permissions.",
    );
  }
  return error;
}
