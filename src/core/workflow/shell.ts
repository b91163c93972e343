/** What a shell command line plainly does. It is read, never run, so what a script or a variable does stays unseen. */
export type ShellEffect =
  /** `via` holds the folders changed into on the way, in order. */
  | { does: "write"; path: string; via: string[] }
  | { does: "commit" | "change-files"; what: string; via: string[] }
  | { does: "record-verdict"; words: string[]; via: string[] };

interface Command {
  words: string[];
  outputs: string[];
}

const COMMITTING = new Set(["commit", "push", "merge", "rebase", "cherry-pick", "revert", "am", "pull"]);
const UNCOMMITTED = new Set(["--no-commit", "--squash", "--abort", "--dry-run", "--help"]);
const GIT_CHANGING_FILES = new Set(["apply", "restore", "clean", "rm", "mv"]);
const GIT_OPTIONS_WITH_VALUE = new Set(["-C", "-c", "--git-dir", "--work-tree", "--namespace"]);
const WRITING_ALL = new Set([
  "rm",
  "rmdir",
  "touch",
  "tee",
  "mv",
  "unlink",
  "set-content",
  "add-content",
  "out-file",
  "remove-item",
]);
const WRAPPERS = /^(?:\w+=.*|sudo|env|time|command|exec|nohup|npx|node|xargs|if|then|else|do|while|!|\{)$/s;

/** Splits a line into simple commands, minding quotes, comments, redirections and here-documents. */
function commandsIn(line: string): Command[] {
  const commands: Command[] = [];
  const hereEnds: string[] = [];
  let command: Command = { words: [], outputs: [] };
  let word: string | undefined;
  let operator = "";
  const endWord = (): void => {
    if (word === undefined) return;
    if (/^<<-?$/.test(operator)) hereEnds.push(word);
    else if (operator === "") command.words.push(word);
    else if (operator[0] === ">" && !operator.endsWith("&")) command.outputs.push(word);
    [word, operator] = [undefined, ""];
  };
  const upTo = (text: string, from: number): number => {
    const found = line.indexOf(text, from);
    return found < 0 ? line.length : found;
  };
  for (let at = 0; at <= line.length; at++) {
    const char = line[at] ?? "\n";
    if (char === "'" || char === '"') {
      let end = upTo(char, at + 1);
      while (char === '"' && end < line.length && line[end - 1] === "\\") end = upTo(char, end + 1);
      word = (word ?? "") + line.slice(at + 1, end);
      at = Math.min(end, line.length - 1);
    } else if (char === "\\" && /[\s"'<>;&|()]/.test(line[at + 1] ?? "")) {
      if (line[++at] !== "\n") word = (word ?? "") + line[at];
    } else if (char === "#" && word === undefined) {
      at = upTo("\n", at) - 1;
    } else if (char === ">" || char === "<") {
      if (/^\d$/.test(word ?? "")) word = undefined;
      endWord();
      operator = /^(?:<<[<-]?|>[>|&]?|<&?)/.exec(line.slice(at, at + 3))?.[0] ?? char;
      at += operator.length - 1;
    } else if (/[\n;&|()`]/.test(char)) {
      endWord();
      commands.push(command);
      [command, operator] = [{ words: [], outputs: [] }, ""];
      for (const end of char === "\n" ? hereEnds.splice(0) : []) {
        for (let text = ""; at < line.length && text.trim() !== end; at += text.length + 1)
          text = line.slice(at + 1, upTo("\n", at + 1));
      }
    } else if (/\s/.test(char)) endWord();
    else word = (word ?? "") + char;
  }
  return commands;
}

function gitEffect(args: string[], from: string[]): ShellEffect | undefined {
  const via = [...from];
  let at = 0;
  for (; args[at]?.startsWith("-"); at += GIT_OPTIONS_WITH_VALUE.has(args[at] ?? "") ? 2 : 1)
    if (args[at] === "-C") via.push(args[at + 1] ?? ".");
  const [verb = "", ...rest] = args.slice(at);
  const what = `git ${verb}`;
  if (rest.includes("--dry-run") || rest.includes("--check") || rest.includes("--help")) return undefined;
  if (COMMITTING.has(verb))
    return { does: rest.some((arg) => UNCOMMITTED.has(arg)) ? "change-files" : "commit", what, via };
  const changesFiles =
    GIT_CHANGING_FILES.has(verb) ||
    (verb === "reset" && rest.includes("--hard")) ||
    (verb === "checkout" && rest.includes("--")) ||
    (verb === "stash" && rest[0] !== "list" && rest[0] !== "show");
  return changesFiles ? { does: "change-files", what, via } : undefined;
}

function writtenBy(program: string, args: string[]): string[] {
  const operands = args.filter((arg) => arg !== "" && !arg.startsWith("-"));
  if (WRITING_ALL.has(program)) return program.includes("-") ? operands.slice(0, 1) : operands;
  if (program === "cp" || program === "ln") return operands.slice(-1);
  const inPlace = args.some((arg) => /^(?:-[nErp]{0,3}i|--in-place)/.test(arg));
  if (!inPlace || (program !== "sed" && program !== "perl")) return [];
  const files = args.filter((arg, at) => arg !== "" && !arg.startsWith("-") && args[at - 1] !== "-e");
  return args.includes("-e") ? files : files.slice(1);
}

export function effectsOf(line: string): ShellEffect[] {
  const effects: ShellEffect[] = [];
  let via: string[] = [];
  for (const { words, outputs } of commandsIn(line)) {
    const start = words.findIndex((word) => !WRAPPERS.test(word));
    const [path = "", ...args] = start < 0 ? [] : words.slice(start);
    const program = (path.split(/[\\/]/).at(-1) ?? "").replace(/\.(exe|cmd|cjs)$/i, "").toLowerCase();
    if (program === "cd") via = [...via, args.at(-1) ?? "~"];
    for (const written of [...outputs, ...writtenBy(program, args)])
      effects.push({ does: "write", path: written, via });
    const ofGit = program === "git" && gitEffect(args, via);
    if (ofGit) effects.push(ofGit);
    if (args.some((arg, at) => arg === "flow" && args[at + 1] === "verdict") && args.some((arg) => /passed/i.test(arg)))
      effects.push({ does: "record-verdict", words: args, via });
  }
  return effects;
}
