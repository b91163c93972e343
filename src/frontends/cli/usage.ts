import type { Command, CommanderError } from "commander";
import { SpineError } from "../../core/errors.ts";

/** What other tools call these commands. */
const KNOWN_AS = new Map([
  ["init", "import"],
  ["add", "create <title>"],
  ["new", "create <title>"],
  ["show", "get <id>"],
  ["edit", "update <id>"],
  ["close", "done <id> --evidence <proof>"],
  ["complete", "done <id> --evidence <proof>"],
  ["cancel", "update <id> --status cancelled"],
  ["delete", "update <id> --status cancelled"],
  ["search", "list --all --text <words>"],
  ["dashboard", "serve"],
  ["version", "--version"],
]);

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}

function explained(command: Command, { code, message }: CommanderError): [message: string, hint: string] {
  const path = pathOf(command);
  const help = `Run \`${path} --help\`.`;
  const usage = `Usage: ${path} ${command.usage()}`;
  const [, cause = "", guess] = /^(?:error: )?(.*)(?:\n\((.*)\))?/.exec(message) ?? [];
  const typed = command.args[0] ?? "";
  if (code === "commander.help") {
    const names = command.commands.map((below) => below.name());
    return [`${path} needs a command${command.parent ? `: ${names.join(", ")}` : ""}.`, help];
  }
  if (code === "commander.unknownCommand") {
    const meant = path === "spine" && KNOWN_AS.get(typed);
    const hint = meant ? `Did you mean \`spine ${meant}\`?` : guess;
    return [`${path} has no command "${typed}".`, hint ? `${hint} ${help}` : help];
  }
  if (code === "commander.missingArgument") {
    const missing = command.registeredArguments[command.args.length];
    return [`${path} needs <${missing?.name()}>.`, `${missing?.description}.\n  ${usage}`];
  }
  if (code === "commander.excessArguments") {
    const extra = command.args[command.registeredArguments.length];
    const quoting = command.registeredArguments.length > 0 ? "Put quotes around a text with spaces.\n  " : "";
    return [`${path} did not expect "${extra}".`, quoting + usage];
  }
  return [`${cause.charAt(0).toUpperCase()}${cause.slice(1).replace(/\.$/, "")}.`, guess ? `${guess} ${help}` : help];
}

/** Makes the usage errors of `command`, and of the commands under it, refusals like any other. */
export function refuseMisuse(command: Command): void {
  command.exitOverride((error) => {
    throw error.exitCode === 0 ? error : new SpineError("usage", ...explained(command, error));
  });
  for (const below of command.commands) refuseMisuse(below);
}
