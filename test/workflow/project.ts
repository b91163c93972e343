import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { operationsFor } from "../../src/frontends/catalogue.ts";
import { invoke } from "../../src/frontends/invoke.ts";
import { cli, commitAll, git, isolatedEnv, spineAt } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";

export const PASSES = ["SPEC_REVIEW: PASSED", "QUALITY_REVIEW: PASSED"];

/** A reviewer that runs `script`, in which `say("PASSED")` gives the verdict and `request` is what it was asked. */
export function reviewer(name, script = 'say("PASSED")') {
  const prelude = `const fs = require("node:fs"), request = fs.readFileSync(0, "utf8"), stage = process.env.SPINE_REVIEW_STAGE;
    const say = (verdict) => console.log(stage.toUpperCase() + "_REVIEW: " + verdict);`;
  return { name, command: [process.execPath, "-e", `${prelude}\n${script}`] };
}

// Stands in for gh and glab: logs each call, remembers the request it opened, and fails where a file tells it to.
const FORGE = `#!/usr/bin/env node
const fs = require("node:fs"), at = (name) => __dirname + "/" + name, args = process.argv.slice(2);
fs.appendFileSync(at("calls"), JSON.stringify([require("node:path").basename(__filename), ...args]) + "\\n");
const url = "https://example.com/acme/app/" + (args[0] === "mr" ? "-/merge_requests/7" : "pull/7");
if (args[1] === "create") fs.writeFileSync(at("open"), "");
if (fs.existsSync(at("fail-" + args[1]))) { console.error("the connection dropped"); process.exit(1); }
if (args[1] === "list") console.log(JSON.stringify(fs.existsSync(at("open")) ? [{ url, web_url: url }] : []));
if (args[1] === "create") console.log(url);`;

/** A real repository with a bare remote, unless `repository` is false, and one task in it. */
export async function project({ workflow = {}, task = {}, repository = true } = {}) {
  const outside = makeWorkspace({ "bin/gh": FORGE, "bin/glab": FORGE, gitconfig: "" });
  const [bin, remote] = [join(outside, "bin"), join(outside, "remote.git")];
  for (const program of ["gh", "glab"]) {
    chmodSync(join(bin, program), 0o755);
    writeFiles(bin, { [`${program}.cmd`]: `@node "%~dp0${program}" %*\r\n` });
  }
  const root = makeWorkspace({
    "src/app.js": "one\n",
    "README.md": "# App\n",
    ".gitignore": "build/\n",
    ".spine/config.json": JSON.stringify({ workflow }),
  });
  if (repository) {
    commitAll(root);
    git(root, "config", "user.name", "Test");
    git(root, "config", "user.email", "test@example.com");
    git(outside, "init", "-q", "--bare", "-b", "main", remote);
    git(root, "remote", "add", "origin", remote);
    git(root, "push", "-q", "-u", "origin", "main");
  }
  const env = { PATH: bin + delimiter + process.env.PATH, GIT_CONFIG_GLOBAL: join(outside, "gitconfig") };
  const spine = await spineAt(root, { env: isolatedEnv(root, env) });
  const { id } = await spine("create", { title: "Fix: login loop", dod: ["Login ends", "A test shows it"], ...task });
  const run = (name, input = {}) => spine(name, { id, ...input });
  const advance = (summary = "4/4 passed", more = {}) => run("flow advance", { summary, ...more });
  const edit = (files = { "src/app.js": "two\n" }) => writeFiles(root, files);
  const moves = {
    investigation: () => run("flow start"),
    implementation: () => advance("Clear the cookie"),
    "code-review": () => Promise.resolve(edit()).then(() => advance()),
    documentation: () => run("flow verdict", { lines: PASSES }).then(() => advance()),
    completion: () => advance(),
  };
  return {
    ...{ root, outside, bin, remote, env, id, spine, run, advance, edit },
    git: (...args) => git(root, ...args),
    cli: (args, options) => cli(root, args, { env, ...options }),
    asAgent: (name, input) => {
      const operation = [...operationsFor("mcp"), ...operationsFor("cli")].find((known) => known.name === name);
      return invoke(operation, spine.workspace, "mcp", { id, ...input });
    },
    /** Takes the task forward to `step`. */
    reach: async (step) => {
      const steps = Object.keys(moves);
      const from = steps.indexOf((await run("get")).step);
      for (const next of steps.slice(from + 1, steps.indexOf(step) + 1)) await moves[next]();
    },
    forgeCalls: () =>
      existsSync(join(bin, "calls")) ? readFileSync(join(bin, "calls"), "utf8").trim().split("\n").map(JSON.parse) : [],
  };
}

/** The code and message of the refusal that `attempt` ends in. */
export function refusal(attempt) {
  return attempt.then(
    () => "not refused",
    (error) => `${error.code}: ${error.message}`,
  );
}
