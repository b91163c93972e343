import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { TOTP } from "otpauth";
import { expect, it } from "vitest";
import { operationsFor } from "../../src/frontends/catalogue.ts";
import { authenticate, enrol, newAuthenticator } from "../../src/pipelines/removal/credentials.ts";
import { isolatedEnv, spineAt } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";
import { filled, titles, traces } from "./support.ts";

const ADMIN = resolve("dist/spine-admin.cjs");
const CODEWORD = "plum orbit saddle";
const ON_A_PTY = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
const hasPty = spawnSync("python3", ["-c", "import pty"]).status === 0;

/** Runs spine-admin on a terminal. At each prompt it types the next answer, which may depend on the screen. */
async function atTerminal(root, args, answers = []) {
  const child = spawn("python3", ["-c", ON_A_PTY, process.execPath, ADMIN, ...args], {
    cwd: root,
    env: isolatedEnv(root),
  });
  let screen = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    screen += text;
    const answer = /(?:[Cc]odeword.*|again|app): $/.test(screen) && answers.shift();
    if (answer) child.stdin.write(`${typeof answer === "function" ? answer(screen) : answer}\r`);
  });
  const [status] = await once(child, "close");
  return { status, screen };
}

it("is offered by no other front end, and refuses to run without a terminal", async () => {
  const offered = ["cli", "library", "mcp", "web"].flatMap(operationsFor).map(({ name }) => name);
  expect(offered).not.toContain("remove");
  const { root, id } = await filled();
  for (const args of [["setup"], ["remove", id], ["resume"]]) {
    const { stdout } = spawnSync(process.execPath, [ADMIN, ...args, "--json"], {
      cwd: root,
      env: isolatedEnv(root),
      input: CODEWORD,
    });
    expect(JSON.parse(stdout).error.code).toBe("no-terminal");
  }
});

it.skipIf(!hasPty)(
  "sets up, refuses a wrong codeword, and removes, on a real terminal",
  { timeout: 60_000 },
  async () => {
    const { root, spine, id } = await filled();
    let totp = new TOTP();
    const firstCode = (screen) => {
      totp = new TOTP({ secret: /secret=(\w+)/.exec(screen)[1] });
      return totp.generate();
    };
    const nextCode = () => totp.generate({ timestamp: Date.now() + 30_000 });
    const setup = await atTerminal(root, ["setup"], [CODEWORD, CODEWORD, firstCode]);
    expect(setup).toMatchObject({ status: 0, screen: expect.not.stringContaining(CODEWORD) });
    const [, token] = /--confirm (\w+)/.exec((await atTerminal(root, ["remove", id])).screen);
    const remove = (answers) => atTerminal(root, ["remove", id, "--confirm", token], answers);
    expect(await remove(["\x03"])).toMatchObject({ status: 1, screen: expect.stringContaining("Cancelled") });
    expect(await remove(["not the codeword", nextCode])).toMatchObject({
      status: 1,
      screen: expect.stringContaining("wrong"),
    });
    expect(await titles(spine)).toContain("Water the plants");
    expect(await remove([CODEWORD, nextCode])).toMatchObject({
      status: 0,
      screen: expect.stringContaining("Removed."),
    });
    expect(traces(root, "Water the plants", CODEWORD, totp.secret.base32, totp.secret.hex)).toEqual([]);
  },
);

it("takes each code once, locks after five failures, and logs every try", { timeout: 60_000 }, async () => {
  const root = makeWorkspace();
  let timestamp = Date.parse("2026-05-01");
  const { workspace } = await spineAt(root, { clock: () => new Date(timestamp) });
  const totp = newAuthenticator(workspace);
  const proof = () => ({ codeword: CODEWORD, code: totp.generate({ timestamp }) });
  expect(() => enrol(workspace, totp, { ...proof(), codeword: "short" })).toThrow(/at least 12/);
  enrol(workspace, totp, proof());
  await expect(authenticate(workspace, proof())).rejects.toMatchObject({ code: "denied" });
  timestamp += 30_000;
  for (const wrong of [{ code: "" }, { code: "abcdef" }, { code: "１２３４５６" }, { codeword: "" }])
    await expect(authenticate(workspace, { ...proof(), ...wrong })).rejects.toMatchObject({ code: "denied" });
  await expect(authenticate(workspace, proof())).rejects.toMatchObject({ code: "locked" });
  timestamp += 15 * 60_000;
  await authenticate(workspace, proof());
  const log = readFileSync(join(root, ".spine/admin.log"), "utf8").trim().split("\n");
  expect(log.map((line) => JSON.parse(line).event)).toEqual([
    "set-up",
    ...Array(5).fill("failed-try"),
    "refused-while-locked",
    "signed-in",
  ]);
});
