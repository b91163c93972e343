import { execFileSync, spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { operationsFor } from "../../src/frontends/catalogue.ts";
import { invoke } from "../../src/frontends/invoke.ts";
import { openWorkspace } from "../../src/pipelines/workspace/workspace.ts";

export const BIN = resolve("dist/spine.cjs");

/** An environment in which nothing outside `root` is read. */
export function isolatedEnv(root, extra = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(SPINE_|CLAUDE|AGENTIC_OS_DIR|AI_OS_DIR)/.test(name),
  );
  return { ...Object.fromEntries(inherited), CLAUDE_CONFIG_DIR: join(root, ".claude-home"), ...extra };
}

/** Runs the built command in `root`. With --json, the result has `json`. */
export function cli(root, args, { env, ...options } = {}) {
  const run = spawnSync(process.execPath, [BIN, ...args], {
    cwd: root,
    env: isolatedEnv(root, env),
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    ...options,
  });
  return { ...run, json: args.includes("--json") ? JSON.parse(run.stdout) : undefined };
}

/** Calls operations in this process: `await spine("done", { id, evidence })`. Its workspace is `spine.workspace`. */
export async function spineAt(root, options = {}) {
  const workspace = await openWorkspace({ root, cwd: root, env: isolatedEnv(root), ...options });
  onTestFinished(() => workspace.close());
  const operations = operationsFor("cli");
  const call = (name, input = {}) =>
    invoke(
      operations.find((operation) => operation.name === name),
      workspace,
      "cli",
      input,
    );
  return Object.assign(call, { workspace });
}

export function git(root, ...args) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "core.autocrlf=false"];
  return execFileSync("git", [...identity, ...args], { cwd: root, encoding: "utf8", stdio: "pipe" }).trim();
}

/** Commits all of `root`, making it a repository if need be, and returns the hash. */
export function commitAll(root, message = "Work") {
  git(root, "init", "-q", "-b", "main");
  git(root, "add", "-A");
  git(root, "commit", "-q", "--allow-empty", "-m", message);
  return git(root, "rev-parse", "HEAD");
}
