// Installs the package outside the checkout, from a tarball and from a git URL, and runs the main job with each.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { npm } from "./npm.mjs";

const scratch = mkdtempSync(join(tmpdir(), "spine-install-"));

function check(name, installArgs) {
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
  console.log(`Installed from ${name}: the dry run, the import and drift work.`);
}

try {
  npm(["pack", "--silent", "--pack-destination", scratch]);
  check("tarball", [join(scratch, readdirSync(scratch)[0])]);
  check("git", ["--install-links", `git+${pathToFileURL(resolve("."))}`]);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
