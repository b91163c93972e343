import type { Workspace } from "../pipelines/workspace/workspace.ts";
import type { Terminal } from "./text/terminal.ts";

interface FieldValues {
  string: string;
  /** A flag that is repeated, or a list of arguments. */
  strings: string[];
  boolean: boolean;
  integer: number;
  number: number;
  /** A JSON object; on the command line, its text. */
  object: Record<string, unknown>;
}

/** One input. Its flag, its JSON schema and its documentation all come from this. */
export interface Field {
  type: keyof FieldValues;
  about: string;
  required?: true;
  /** An argument on the command line, in the order declared, rather than a flag. */
  positional?: true;
  choices?: readonly string[];
  /** Who is offered it, where that is fewer than the operation's callers. */
  callers?: readonly Caller[];
}
export type Fields = Readonly<Record<string, Field>>;

type ValueOf<Spec extends Field> = Spec extends { choices: readonly (infer Choice)[] }
  ? Spec["type"] extends "strings"
    ? Choice[]
    : Choice
  : FieldValues[Spec["type"]];

export type InputOf<Specs extends Fields> = {
  -readonly [Name in keyof Specs as Specs[Name] extends { required: true } ? Name : never]: ValueOf<Specs[Name]>;
} & {
  -readonly [Name in keyof Specs as Specs[Name] extends { required: true } ? never : Name]?:
    | ValueOf<Specs[Name]>
    | undefined;
};

export type Caller = "cli" | "library" | "mcp" | "web";
export const EVERYONE = ["cli", "library", "mcp", "web"] as const;
/** Everyone but agents. */
export const PEOPLE = ["cli", "library", "web"] as const;
export const SCRIPTS = ["cli", "library"] as const;

export const REPORT_FORMATS = ["markdown", "html", "junit"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** Declared once; the command line, MCP, HTTP, the library and the reference are derived from it. */
export interface Operation<
  Name extends string = string,
  Specs extends Fields = Fields,
  Result = unknown,
  Who extends Caller = Caller,
> {
  /** As typed after `spine`. A space makes it a sub-command. */
  name: Name;
  about: string;
  access: "read" | "write";
  callers: readonly Who[];
  input: Specs;
  /** Imports its pipeline when called, so that declaring an operation costs no start-up time. */
  run(workspace: Workspace, input: InputOf<Specs>, caller: Caller): Promise<Result>;
  /** The result for a person at a terminal. */
  text(result: NoInfer<Result>, terminal: Terminal, input: InputOf<Specs>): string | Promise<string>;
  /** Inputs that are assumed when the result is shown as text, such as a page size. */
  textDefaults?: Partial<InputOf<Specs>>;
  /** The result as a document. Declaring it adds --format and --out. */
  report?(result: NoInfer<Result>, format: ReportFormat, input: InputOf<Specs>): Promise<string>;
  /** What goes to stderr beside any form of the result. */
  warnings?(result: NoInfer<Result>): string[];
  exitCode?(result: NoInfer<Result>, input: InputOf<Specs>): 0 | 1 | 2;
  /** Whether its text is data, such as a diff, which is written exactly as it is when piped. */
  verbatim?(result: NoInfer<Result>): boolean;
  /** Whether `run` printed its output as it went, so that the result is not printed. */
  wasStreamed?(result: NoInfer<Result>): boolean;
  /** It writes to stdout itself, as a server or a hook does, so no result is printed. */
  ownsOutput?: true;
}

export function operation<const Name extends string, const Specs extends Fields, Result, const Who extends Caller>(
  declaration: Operation<Name, Specs, Result, Who>,
): Operation<Name, Specs, Result, Who> {
  return declaration;
}

export function fieldsFor({ input }: Pick<Operation, "input">, caller: Caller): [name: string, field: Field][] {
  return Object.entries(input).filter(([, { callers }]) => callers?.includes(caller) ?? true);
}
