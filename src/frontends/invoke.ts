import { codeOf, messageOf, SpineError } from "../core/errors.ts";
import { explainStoreError } from "../core/store/failures.ts";
import type { Workspace } from "../pipelines/workspace/workspace.ts";
import { type Caller, type Field, fieldsFor, type Operation } from "./operation.ts";

const MAX_INPUT_LENGTH = 1_000_000;

const EXPECTED: Readonly<Record<Field["type"], [description: string, test: (value: unknown) => boolean]>> = {
  string: ["text", (value) => typeof value === "string"],
  strings: ["a list of texts", (value) => Array.isArray(value) && value.every((entry) => typeof entry === "string")],
  boolean: ["true or false", (value) => typeof value === "boolean"],
  integer: ["a whole number, 0 or more", (value) => Number.isSafeInteger(value) && (value as number) >= 0],
  number: ["a number, 0 or more", (value) => Number.isFinite(value) && (value as number) >= 0],
  object: ["a JSON object", (value) => typeof value === "object" && !Array.isArray(value)],
};

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

function checked(label: string, { type, choices, about }: Field, value: unknown): unknown {
  const [description, test] = EXPECTED[type];
  if (!test(value)) throw new SpineError("bad-input", `${label} must be ${description}.`, `${about}.`);
  if (JSON.stringify(value).length > MAX_INPUT_LENGTH) {
    throw new SpineError(
      "too-long",
      `${label} is over the limit of a million characters.`,
      "Put the text in a file and name the file.",
    );
  }
  if (!choices) return value;
  // "In Progress" and "in-progress" both mean in_progress.
  const loose = (text: string): string =>
    text
      .trim()
      .toLowerCase()
      .replace(/[\s_-]+/g, "_");
  const choose = (typed: string): string => {
    const choice = choices.find((known) => loose(known) === loose(typed));
    if (choice === undefined)
      throw new SpineError("bad-input", `${label} cannot be "${typed}".`, `Use one of: ${choices.join(", ")}.`);
    return choice;
  };
  return Array.isArray(value)
    ? value.flatMap((entry: string) => entry.split(",")).map(choose)
    : choose(value as string);
}

/** The input as the operation declares it. Whatever is missing, unknown or of the wrong type is refused by name. */
function validInput(operation: Operation, caller: Caller, given: Record<string, unknown>): Record<string, unknown> {
  const fields = new Map(fieldsFor(operation, caller));
  const unknown = Object.keys(given).find((name) => !fields.has(name) && given[name] !== undefined);
  if (unknown !== undefined) {
    throw new SpineError(
      "bad-input",
      `${operation.name} has no input "${unknown}".`,
      `Its inputs are: ${[...fields.keys()].join(", ") || "none"}.`,
    );
  }
  const input: Record<string, unknown> = {};
  for (const [name, field] of fields) {
    const label = caller !== "cli" ? `"${name}"` : field.positional ? `<${name}>` : flagOf(name);
    const value = given[name];
    if (value !== undefined && value !== null) input[name] = checked(label, field, value);
    else if (field.required) {
      const hint = field.choices ? `${field.about}: ${field.choices.join(", ")}.` : `${field.about}.`;
      throw new SpineError("missing-input", `${operation.name} needs ${label}.`, hint);
    }
  }
  return input;
}

/** The one way in for every front end. */
export async function invoke(
  operation: Operation,
  workspace: Workspace,
  caller: Caller,
  given: Record<string, unknown>,
): Promise<unknown> {
  if (!operation.callers.includes(caller)) {
    throw new SpineError(
      "not-offered",
      `${operation.name} is not offered here.`,
      `Run \`spine ${operation.name}\` in a terminal.`,
    );
  }
  try {
    return await operation.run(workspace, validInput(operation, caller, given) as never, caller);
  } catch (error) {
    throw isSqliteOrFull(error) ? explainStoreError(error, workspace.storePath) : error;
  }
}

function isSqliteOrFull(error: unknown): boolean {
  return /^(SQLITE_|ENOSPC)/.test(codeOf(error));
}

export interface Refusal {
  error: { code: string; message: string; hint: string };
}

export function refusalOf(error: unknown): Refusal {
  if (error instanceof SpineError) return { error: { code: error.code, message: error.message, hint: error.hint } };
  // The bundle's pieces load on first use, and an upgrade gives them new names.
  if (codeOf(error) === "ENOENT" && /\.cjs(\.cache)?'$/.test(messageOf(error))) {
    return {
      error: { code: "upgraded", message: "Spine was upgraded while this process was running.", hint: "Restart it." },
    };
  }
  const hint = codeOf(error)
    ? "Check that path and its permissions, then try again."
    : "This is a fault in Spine. SPINE_DEBUG=1 shows where.";
  return { error: { code: "failed", message: messageOf(error), hint } };
}
