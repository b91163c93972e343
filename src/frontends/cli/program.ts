import { Command, Option } from "commander";
import { VERSION } from "../../core/version.ts";
import { flagOf } from "../invoke.ts";
import { type Field, fieldsFor, type Operation, REPORT_FORMATS } from "../operation.ts";
import { refuseMisuse } from "./usage.ts";

/** The commands that only hold sub-commands. */
const FAMILIES: Readonly<Record<string, string>> = {
  bulk: "Cancel, defer, reopen, update or verify many tasks",
  plan: "Create or show a task with a tree of steps",
  session: "Open, close, list or show agents' sessions",
  setup: "Connect Claude Code to the store",
  flow: "Take a task from request to merged, through review gates",
};

/** Options that every command takes, and those that choose the form of a report. */
export interface CommonOptions {
  root?: string;
  db?: string;
  actor?: string;
  json?: boolean;
  format?: string;
  out?: string;
}

export type Run = (operation: Operation, given: Record<string, unknown>, common: CommonOptions) => Promise<void>;

/** A flag's text as its declared type. What does not convert is passed on, for validation to refuse by name. */
function parsed({ type }: Field, text: string, earlier: unknown): unknown {
  if (type === "strings") return [...((earlier as string[] | undefined) ?? []), text];
  if (type === "string") return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function describeField({ about, choices, type, required, positional }: Field): string {
  const notes = [
    choices?.join(", "),
    required && !positional && "required",
    type === "strings" && !positional && "repeatable",
  ].filter(Boolean);
  return notes.length > 0 ? `${about} (${notes.join("; ")})` : about;
}

export function usageOf(name: string, { type, positional, required }: Field): string {
  if (!positional)
    return type === "boolean"
      ? flagOf(name)
      : `${flagOf(name)} <${type === "object" ? "json" : type.startsWith("string") ? "text" : "n"}>`;
  const label = type === "strings" ? `${name}...` : name;
  return required ? `<${label}>` : `[${label}]`;
}

/** What is typed after the command's name: its arguments and the flags that it needs. */
export function synopsisOf(operation: Operation): string[] {
  return fieldsFor(operation, "cli").flatMap(([name, field]) =>
    field.positional || field.required ? usageOf(name, field) : [],
  );
}

function declare(command: Command, operation: Operation, run: Run): void {
  const fields = fieldsFor(operation, "cli");
  for (const [name, field] of fields) {
    const parse = (text: string, earlier: unknown): unknown => parsed(field, text, earlier);
    if (field.positional) command.argument(usageOf(name, field), describeField(field), parse);
    else if (field.type === "boolean") command.option(usageOf(name, field), describeField(field));
    else command.option(usageOf(name, field), describeField(field), parse);
  }
  if (operation.report) {
    command.addOption(
      new Option("--format <format>", "The form of the report").choices(["text", "json", ...REPORT_FORMATS]),
    );
    command.option("--out <file>", "Write the report to a file; its ending picks the format");
  }
  command.usage([...synopsisOf(operation), "[options]"].join(" "));
  command.description(operation.about).action(() => {
    const own = command.opts();
    const positional = fields.filter(([, field]) => field.positional).map(([name]) => name);
    const given = fields.map(([name]) => [
      name,
      positional.includes(name) ? command.processedArgs[positional.indexOf(name)] : own[name],
    ]);
    const { root, db, actor, json, format, out } = command.optsWithGlobals();
    return run(operation, Object.fromEntries(given), {
      root,
      db,
      actor,
      json,
      ...(operation.report && { format, out }),
    });
  });
}

/** The command line for `groups` of operations. Usage errors are thrown, so that they are reported like any refusal. */
export function programOf(
  name: string,
  about: string,
  groups: [heading: string, operations: Operation[]][],
  run: Run,
): Command {
  const program = new Command(name)
    .description(about)
    .version(VERSION, "-V, --version", "Print the version")
    .helpOption("-h, --help", "Show this help")
    .helpCommand(false)
    .usage("<command> [options]")
    .option("--root <dir>", "The workspace (default: found from the current folder)")
    .option("--db <file>", "The store (default: .spine/tasks.db)")
    .option("--actor <name>", "Who the log names (default: the OS user)")
    .option("--json", "Print one JSON value")
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ writeErr: () => {} })
    .addHelpText("after", `\nRun \`${name} <command> --help\` for a command's options.`);
  for (const [heading, operations] of groups) {
    program.commandsGroup(`${heading}:`);
    for (const operation of operations) {
      const [first = "", second] = operation.name.split(" ");
      const command = program.commands.find((known) => known.name() === first) ?? program.command(first);
      declare(second === undefined ? command : command.command(second), operation, run);
      if (second !== undefined)
        command
          .description(FAMILIES[first] ?? "")
          .usage("<command> [options]")
          .helpCommand(false);
    }
  }
  refuseMisuse(program);
  return program;
}
