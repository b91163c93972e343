// Installs the package outside the checkout, from a tarball and from a git URL, and runs the main job with each.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { npm } from "./npm.mjs";
import { startDashboard } from "./serve.mjs";

const scratch = mkdtempSync(join(tmpdir(), "spine-install-"));

async function checkDashboard(bin, root) {
  const { url, token, stop } = await startDashboard(bin, root, process.env);
  try {
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
    assert((await fetch(new URL(script, url))).ok);
    // This one is answered by a worker thread, from a file of its own.
    const request = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: "{}" };
    assert((await (await fetch(new URL("/api/inspection", url), request)).json()).drift.drift > 0);
  } finally {
    await stop();
  }
}

async function checkMcp(bin, root) {
  const client = new Client({ name: "check-install", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [bin, "mcp"], cwd: root }));
  try {
    const { content } = await client.callTool({ name: "list", arguments: {} });
    assert(JSON.parse(content[0].text).tasks.length > 0);
  } finally {
    await client.close();
  }
}

async function check(name, installArgs) {
  const prefix = join(scratch, name);
  npm(["install", "--global", "--prefix", prefix, ...installArgs], { cwd: scratch });
  const root = join(scratch, `${name}-workspace`);
  cpSync("fixtures/example", root, { recursive: true });
  const bin = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules/task-spine/dist/spine.cjs");
  const spine = (...args) =>
    JSON.parse(execFileSync(process.execPath, [bin, ...args, "--json"], { cwd: root, encoding: "utf8" }));
  const planned = spine("import", "--dry-run");
  assert(planned.summary.create > 0);
  assert.deepEqual(spine("import").summary, planned.summary);
  assert(spine("drift").findings.some(({ kind }) => kind === "stale-open"));
  await checkDashboard(bin, root);
  await checkMcp(bin, root);
  console.log(`Installed from ${name}: the dry run, the import, drift, serve and mcp work.`);
}

try {
  npm(["pack", "--silent", "--pack-destination", scratch]);
  await check("tarball", [join(scratch, readdirSync(scratch)[0])]);
  await check("git", ["--install-links", `git+${pathToFileURL(resolve("."))}`]);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
