import { accessSync, constants, readFileSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { digestOfBytes } from "../../adapters/source-files.ts";
import { SpineError } from "../../core/errors.ts";
import type { Surface } from "../../core/item.ts";
import { replaceFile } from "../workspace/replace-file.ts";
import { withGsdLocks } from "./gsd-locks.ts";

export function changedSinceRead(): SpineError {
  return new SpineError("changed", "it changed since it was read", "Run the command again.");
}

/** Replaces a user's file, provided that it still holds the bytes whose digest is `expected`. */
export function swapSourceFile(
  root: string,
  { surface, file }: { surface: Surface; file: string },
  expected: string,
  bytes: Uint8Array,
): void {
  const named = resolve(root, file);
  const swap = (): void => {
    // A link stays a link, and a rename must not get round a file that its owner made read-only.
    const path = realpathSync(named);
    accessSync(path, constants.W_OK);
    replaceFile(path, bytes, statSync(path).mode & 0o7777, () => {
      if (digestOfBytes(readFileSync(path)) !== expected) throw changedSinceRead();
    });
  };
  if (surface === "planning") withGsdLocks(named, swap);
  else swap();
}
