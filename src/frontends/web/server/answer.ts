import { openWorkspace, type WorkspaceOptions } from "../../../pipelines/workspace/workspace.ts";
import { operationsFor } from "../../catalogue.ts";
import { invoke, refusalOf } from "../../invoke.ts";
import type { Operation } from "../../operation.ts";

export const OPERATIONS: ReadonlyMap<string, Operation> = new Map(
  operationsFor("web").map((operation) => [operation.name, operation]),
);

export interface Call {
  name: string;
  input: Record<string, unknown>;
  where: Pick<WorkspaceOptions, "root" | "db" | "actor" | "waitMs">;
}

/** A result or a refusal, as JSON: the same that the command prints with --json. */
export interface Answer {
  refused: boolean;
  json: string;
}

export function refused(error: unknown): Answer {
  return { refused: true, json: JSON.stringify(refusalOf(error)) };
}

/** The workspace is opened for each call, so a store that is created, restored or deleted meanwhile is seen as it is. */
export async function answer({ name, input, where }: Call): Promise<Answer> {
  try {
    const workspace = await openWorkspace(where);
    const result = await invoke(OPERATIONS.get(name) as Operation, workspace, "web", input).finally(() =>
      workspace.close(),
    );
    return { refused: false, json: JSON.stringify(result ?? null) };
  } catch (error) {
    return refused(error);
  }
}
