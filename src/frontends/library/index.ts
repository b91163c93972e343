import { deliverWaiting } from "../../pipelines/capture/waiting.ts";
import { creditCaller } from "../../pipelines/sessions/caller.ts";
import { openWorkspace, type WorkspaceOptions } from "../../pipelines/workspace/workspace.ts";
import { type AnyOperation, operationsFor } from "../catalogue.ts";
import { invoke } from "../invoke.ts";
import type { InputOf } from "../operation.ts";

export { SpineError } from "../../core/errors.ts";
export type { Session } from "../../core/session.ts";
export type { Status, Task } from "../../core/task.ts";

type ForLibrary<Declared> = Declared extends { callers: readonly (infer Caller)[] }
  ? "library" extends Caller
    ? Declared
    : never
  : Declared;

/** `plan create` is `planCreate`, and `goal-brief` is `goalBrief`. */
type MethodName<Name extends string> = Name extends `${infer First} ${infer Rest}`
  ? MethodName<`${First}${Capitalize<Rest>}`>
  : Name extends `${infer First}-${infer Rest}`
    ? MethodName<`${First}${Capitalize<Rest>}`>
    : Name;

type Operations = { [Offered in ForLibrary<AnyOperation> as MethodName<Offered["name"]>]: Offered };
type Withheld<Specs> = { [Name in keyof Specs]: [ForLibrary<Specs[Name]>] extends [never] ? Name : never }[keyof Specs];

export type Method = keyof Operations;
export type Input<Name extends Method> = Omit<InputOf<Operations[Name]["input"]>, Withheld<Operations[Name]["input"]>>;
export type Result<Name extends Method> = Awaited<ReturnType<Operations[Name]["run"]>>;

/** An open workspace, with a method for each command. A refusal is a rejection with a `SpineError`. */
export type Spine = {
  [Name in Method]: Record<never, never> extends Input<Name>
    ? (input?: Input<Name>) => Promise<Result<Name>>
    : (input: Input<Name>) => Promise<Result<Name>>;
} & {
  readonly root: string;
  close(): void;
};

export interface SpineOptions extends Omit<WorkspaceOptions, "hurried"> {
  /** The worker whose session writes are credited to. Defaults to SPINE_AGENT. */
  agent?: string | undefined;
  /** Whom it works for. Defaults to SPINE_OWNER, then the OS user. */
  owner?: string | undefined;
}

/** Opens the workspace at `root`, or the one that the current folder is in. The first write creates its store. */
export async function openSpine({ agent, owner, env = process.env, ...options }: SpineOptions = {}): Promise<Spine> {
  const names = { SPINE_AGENT: agent ?? env.SPINE_AGENT, SPINE_OWNER: owner ?? env.SPINE_OWNER };
  const workspace = await openWorkspace({ ...options, env: { ...env, ...names } });
  const hasWritten = creditCaller(workspace);
  const methods = operationsFor("library").map((operation) => [
    operation.name.replace(/[ -](.)/g, (_, letter: string) => letter.toUpperCase()),
    async (input: Record<string, unknown> = {}) => {
      const result = await invoke(operation, workspace, "library", input);
      if (hasWritten()) await deliverWaiting(workspace);
      return result;
    },
  ]);
  return { ...Object.fromEntries(methods), root: workspace.root, close: () => workspace.close() };
}
