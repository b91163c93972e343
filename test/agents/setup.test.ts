import { execSync, spawnSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launcherOf, OWN_LINE } from "../../src/pipelines/setup/launcher.ts";
import { BIN, cli, isolatedEnv } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";

const SETTINGS = ".claude/settings.json";
const isWindows = process.platform === "win32";
const textOf = (root, file) => readFileSync(join(root, file), "utf8");
const jsonOf = (root, file) => JSON.parse(textOf(root, file).trim());
const setup = (root, ...flags) => cli(root, ["setup", "claude", "--json", ...flags]).json;

test("setup shows its edits, and writes nothing without --apply", () => {
  const root = makeWorkspace();
  expect(setup(root).edits.map(({ file }) => file)).toEqual([SETTINGS, ".mcp.json"]);
  expect(readdirSync(root)).toEqual([]);
});

test("the command that it writes runs in a shell", () => {
  const root = makeWorkspace();
  setup(root, "--apply");
  const { command } = jsonOf(root, SETTINGS).hooks.SessionStart[0].hooks[0];
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "a" });
  expect(execSync(command, { cwd: root, input, env: isolatedEnv(root), encoding: "utf8" })).toContain("Task Spine");
  expect(jsonOf(root, ".mcp.json").mcpServers.spine).toEqual({
    command: "node",
    args: [BIN.replaceAll("\\", "/"), "mcp"],
  });
});

test("it keeps all else, is idempotent, and removal gives back the same bytes", () => {
  const own = { matcher: "Edit", hooks: [{ type: "command", command: "lint && spine hook" }] };
  const settings = {
    model: "x",
    hooks: { PostToolUse: [own], Stop: [] },
    statusLine: { type: "command", command: "mine" },
  };
  const files = {
    [SETTINGS]: `\ufeff${JSON.stringify(settings, null, "\t")}\n`.replaceAll("\n", "\r\n"),
    ".mcp.json": `${JSON.stringify({ mcpServers: { other: { command: "x" } } }, null, 4)}\n`,
  };
  const root = makeWorkspace(files);
  expect(setup(root, "--apply", "--guard").notes[0]).toContain("Your own status line stays");
  const { hooks, statusLine } = jsonOf(root, SETTINGS);
  expect([hooks.PostToolUse[0], statusLine]).toEqual([own, settings.statusLine]);
  expect(hooks.PreToolUse).toMatchObject([
    {
      matcher: "Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell",
      hooks: [{ command: expect.stringMatching(/ flow guard$/) }],
    },
  ]);
  expect(setup(root, "--apply").edits).toEqual([]);
  setup(root, "--remove", "--apply");
  for (const [file, text] of Object.entries(files)) expect(textOf(root, file)).toBe(text);
});

test("entries of an installation that moved are replaced, not doubled", () => {
  const hooks = {
    SessionEnd: [{ hooks: [{ type: "command", command: 'node "/old/spine.cjs" hook' }, { command: "bye" }] }],
  };
  const root = makeWorkspace({ [SETTINGS]: JSON.stringify({ hooks }) });
  setup(root, "--apply");
  expect(textOf(root, SETTINGS)).not.toContain("/old/");
  expect(jsonOf(root, SETTINGS).hooks.SessionEnd.map((group) => group.hooks.length)).toEqual([1, 1]);
});

test("a status line in the user's own settings is not overridden", () => {
  const root = makeWorkspace({ ".claude-home/settings.json": '{"statusLine":{"command":"mine"}}' });
  setup(root, "--apply", "--local");
  expect(Object.keys(jsonOf(root, ".claude/settings.local.json"))).toEqual(["hooks"]);
  expect(existsSync(join(root, SETTINGS))).toBe(false);
});

test.each([
  [SETTINGS, '{"a":1,}'],
  [SETTINGS, '{"hooks":{"SessionEnd":{}}}'],
  [".mcp.json", "[]"],
])("a broken %s is refused, and nothing is written", (file, text) => {
  const root = makeWorkspace({ [file]: text });
  expect(setup(root, "--apply").error.code).toBe("bad-settings");
  expect([readdirSync(root).length, textOf(root, file)]).toEqual([1, text]);
});

test.skipIf(isWindows)("a linked settings file stays a link, and a spine on the PATH is called by name", () => {
  const root = makeWorkspace({ "dotfiles/mcp.json": "{}" });
  symlinkSync(join(root, "dotfiles/mcp.json"), join(root, ".mcp.json"));
  symlinkSync(BIN, join(root, "dotfiles/spine"));
  cli(root, ["setup", "claude", "--apply"], { env: { PATH: join(root, "dotfiles") } });
  expect(lstatSync(join(root, ".mcp.json")).isSymbolicLink()).toBe(true);
  expect(jsonOf(root, ".mcp.json").mcpServers.spine).toEqual({ command: "spine", args: ["mcp"] });
});

test.each([
  ["C:\\Program Files\\npm\\spine.cjs", "win32", 'node "C:/Program Files/npm/spine.cjs"'],
  ["/opt/o'clock/spine.cjs", "linux", `node "/opt/o'clock/spine.cjs"`],
  ["/opt/$cash/spine.cjs", "linux", "node '/opt/$cash/spine.cjs'"],
])("%s is quoted for every shell", (script, platform, line) => {
  expect(launcherOf(script, "", platform).line).toBe(line);
  expect(`${line} hook`).toMatch(OWN_LINE);
});

const TYPED = [
  "spine pla",
  "spine --root . plan ",
  "spine list --all --tier ",
  "spine reap --id",
  "spine completions f",
];
const EXPECTED = ["plan", "create show", "durable ephemeral", "--idle", "fish"];
const COMPLETERS = {
  bash: (line) =>
    `COMP_WORDS=(${line.replace(/ $/, " ''")}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _spine; echo "\${COMPREPLY[*]}"`,
  // Outside a terminal zsh has no completion system, so its last step is stood in for.
  zsh: (line) =>
    `words=(${line.replace(/ $/, " ''")}); CURRENT=$#words; PREFIX=$words[-1]; compadd() { echo \${(M)reply:#$PREFIX*} }; _spine`,
  fish: (line) => `echo (complete -C '${line}')`,
  pwsh: (line) => `(TabExpansion2 '${line}' ${line.length}).CompletionMatches.CompletionText -join ' '`,
};

test.for(Object.keys(COMPLETERS))("%s completes commands, flags and choices", (shell, { skip }) => {
  skip(isWindows || spawnSync(shell, ["--version"]).error !== undefined, `${shell} is not installed`);
  const script = cli(makeWorkspace(), ["completions", shell === "pwsh" ? "powershell" : shell]).stdout;
  const prelude = { zsh: "compdef() {}\n", fish: "function spine; end\n" }[shell] ?? "";
  const root = makeWorkspace({ "try.ps1": prelude + script + TYPED.map(COMPLETERS[shell]).join("\n") });
  const env = { ...process.env, HOME: root, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const { stdout, stderr } = spawnSync(shell, ["./try.ps1"], { cwd: root, env, encoding: "utf8" });
  expect([stdout.trimEnd().split("\n"), stderr]).toEqual([EXPECTED, ""]);
});

test("removal reaches the personal settings too, and leaves no empty file", () => {
  const root = makeWorkspace();
  setup(root, "--apply");
  setup(root, "--apply", "--local", "--guard");
  setup(root, "--remove", "--apply");
  expect([readdirSync(join(root, ".claude")), existsSync(join(root, ".mcp.json"))]).toEqual([[], false]);
});

test("run from a client's folder, it says that it sets up the root", () => {
  const root = makeWorkspace({ "CLAUDE.md": "", "clients/acme/CLAUDE.md": "" });
  const client = join(root, "clients/acme");
  expect(setup(client).notes).toContainEqual(expect.stringContaining("--project ."));
  expect(setup(client, "--project", ".").edits[0].file).toBe(`clients/acme/${SETTINGS}`);
});
