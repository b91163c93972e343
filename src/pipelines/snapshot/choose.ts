import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { codeOf, SpineError } from "../../core/errors.ts";
import { logHolds } from "../../core/store/anchors.ts";
import { rebuildStore, storeDamage } from "../../core/store/audit.ts";
import type { Store } from "../../core/store/store.ts";
import { isExport } from "../export/file-start.ts";
import { stageExport } from "../export/stage.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { listSnapshots, type Snapshot } from "./shelf.ts";
import { badSnapshot, stage } from "./stage.ts";

interface Source {
  path: string;
  known: Snapshot | undefined;
}

/** The files that a restore may use, in the order to try them. */
export function sourcesFor(workspace: Workspace, named: string | undefined): Source[] {
  const shelved = listSnapshots(workspace).map((known) => ({ path: resolve(workspace.root, known.file), known }));
  const paths = named === undefined ? [] : [resolve(workspace.cwd, named), resolve(workspace.root, named)];
  const isNamed = ({ path, known }: (typeof shelved)[number]): boolean =>
    named === undefined || known.number === Number(named) || basename(path) === named || paths.includes(path);
  const elsewhere = paths.find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  if (shelved.some(isNamed)) return shelved.filter(isNamed);
  if (elsewhere) return [{ path: elsewhere, known: undefined }];
  const message = named === undefined ? "This store has no snapshots." : `There is no snapshot ${named}.`;
  throw new SpineError("not-found", message, "Give a number from `spine snapshots`, or the path of a snapshot file.");
}

/** A working copy of a snapshot whose log is sound, with its projections mended if they need it. */
async function stageSound(workspace: Workspace, { path, known }: Source): Promise<Store> {
  if (!known && isExport(path)) return stageExport(workspace, path);
  const staged = await stage(workspace, path);
  try {
    const worst = staged.read(() => storeDamage(staged).next().value);
    if (worst?.kind === "log")
      throw badSnapshot(
        workspace.shown(path),
        worst.message.replace(/^./, (first: string) => first.toLowerCase()).slice(0, -1),
      );
    if (known && !logHolds(staged, known.anchor))
      throw badSnapshot(known.file, "its log was changed after it was taken");
    if (worst) rebuildStore(staged);
    return staged;
  } catch (error) {
    staged.close();
    throw error;
  }
}

export async function stageFirstSound(
  workspace: Workspace,
  sources: Source[],
): Promise<[staged: Store, index: number]> {
  let refusal: unknown;
  for (const [index, source] of sources.entries()) {
    workspace.progress(`Checking ${basename(source.path)}`);
    try {
      return [await stageSound(workspace, source), index];
    } catch (error) {
      if (codeOf(error) !== "bad-snapshot") throw error;
      refusal ??= error;
    }
  }
  throw refusal;
}
