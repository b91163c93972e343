import type { Command } from "commander";
import { groupsFor } from "../catalogue.ts";
import { flagOf } from "../invoke.ts";
import { fieldsFor } from "../operation.ts";
import { programOf } from "./program.ts";

export type Shell = "bash" | "zsh" | "fish" | "powershell";

/**
 * What may follow the words typed so far: `spine plan` has its sub-commands and flags, and `spine list --tier` that
 * flag's values. A flag with no words takes any value. Each shell's script is this table and a walk through it.
 */
function completionTable(): Map<string, string[]> {
  const groups = groupsFor("cli");
  const operations = new Map(
    groups.flatMap(([, members]) => members).map((member) => [`spine ${member.name}`, member]),
  );
  const program = programOf("spine", "", groups, async () => {});
  const table = new Map<string, string[]>();
  const visit = (path: string, command: Command): void => {
    const fields = fieldsFor(operations.get(path) ?? { input: {} }, "cli");
    const options = [...new Set([...command.options, ...program.options])];
    table.set(path, [
      ...command.commands.map((below) => below.name()),
      ...fields.flatMap(([, { positional, choices = [] }]) => (positional ? choices : [])),
      ...options.flatMap(({ long }) => long ?? []),
      "--help",
    ]);
    for (const { long, argChoices, required } of options) {
      const choices = argChoices ?? fields.find(([name]) => flagOf(name) === long)?.[1].choices ?? [];
      if (required) table.set(`${path} ${long}`, [...choices]);
    }
    for (const below of command.commands) visit(`${path} ${below.name()}`, below);
  };
  visit("spine", program);
  return table;
}

const rowsOf = (table: Map<string, string[]>, row: (key: string, words: string) => string): string =>
  Array.from(table, ([key, words]) => row(key, words.join(" "))).join("\n");

/** For bash and zsh: `_spine_after <typed words>` leaves the candidates in `reply`. */
const posixWalk = (table: Map<string, string[]>): string => `_spine_row() {
  case "$1" in
${rowsOf(table, (key, words) => `    '${key}') reply=(${words}) ;;`)}
    *) return 1 ;;
  esac
}
_spine_after() {
  local at=spine flag= word
  for word in "$@"; do
    if [ -n "$flag" ]; then flag=
    elif _spine_row "$at $word"; then
      case "$word" in -*) flag=" $word" ;; *) at="$at $word" ;; esac
    fi
  done
  _spine_row "$at$flag"
}`;

const SCRIPTS: Record<Shell, (table: Map<string, string[]>) => string> = {
  bash: (table) => `${posixWalk(table)}
_spine() {
  local reply typed="\${COMP_WORDS[COMP_CWORD]}" word
  _spine_after "\${COMP_WORDS[@]:1:COMP_CWORD-1}"
  COMPREPLY=()
  for word in "\${reply[@]}"; do
    if [[ $word == "$typed"* && ($word != -* || $typed == -*) ]]; then COMPREPLY+=("$word"); fi
  done
}
complete -o default -F _spine spine
`,
  zsh: (table) => `#compdef spine
${posixWalk(table)}
_spine() {
  local -a reply
  _spine_after "\${(@)words[2,CURRENT-1]}"
  [[ $PREFIX == -* ]] || reply=(\${reply:#-*})
  compadd -a reply || _files
}
if [[ $funcstack[1] == _spine ]]; then _spine "$@"; else compdef _spine spine; fi
`,
  fish: (table) => `function __spine_row
  switch $argv[1]
${rowsOf(table, (key, words) => `    case '${key}'; printf '%s\\n' ${words}`)}
    case '*'; return 1
  end
end
function __spine_words
  set -l at spine
  set -l flag ''
  for word in (commandline -opc)[2..-1]
    if test -n "$flag"
      set flag ''
    else if __spine_row "$at $word" >/dev/null
      string match -q -- '-*' $word; and set flag " $word"; or set at "$at $word"
    end
  end
  __spine_row "$at$flag" | string match -r -- (string match -q -- '-*' (commandline -ct); and echo '^-.+'; or echo '^[^-].*')
end
complete -c spine -n '__spine_words >/dev/null' -f -a '(__spine_words)'
`,
  powershell: (table) => `Register-ArgumentCompleter -Native -CommandName spine -ScriptBlock {
  param($typed, $command, $cursor)
  $rows = @{
${rowsOf(table, (key, words) => `    '${key}' = '${words}'`)}
  }
  $at = 'spine'; $flag = ''
  foreach ($element in $command.CommandElements | Select-Object -Skip 1) {
    if ($element.Extent.EndOffset -ge $cursor) { break }
    $word = $element.Extent.Text
    if ($flag) { $flag = '' }
    elseif ($rows.ContainsKey("$at $word")) { if ($word.StartsWith('-')) { $flag = " $word" } else { $at = "$at $word" } }
  }
  $rows["$at$flag"].Split(' ') |
    Where-Object { $_ -and $_.StartsWith($typed) -and ($typed.StartsWith('-') -or -not $_.StartsWith('-')) } |
    ForEach-Object { [System.Management.Automation.CompletionResult]::new($_) }
}
`,
};

export function completionScript(shell: Shell): string {
  return SCRIPTS[shell](completionTable());
}
