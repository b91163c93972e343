import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, isolatedEnv } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";

const STAND_INS = {
  crontab: `#!/bin/sh
table="$(dirname "$0")/table"
if [ "$1" = - ]; then cat > "$table"
elif [ -n "$REFUSAL" ]; then echo "$REFUSAL" >&2; exit 1
elif [ -f "$table" ]; then cat "$table"
else echo "no crontab for you" >&2; exit 1
fi`,
  schtasks: `#!/bin/sh
table="$(dirname "$0")/table"
case "$1" in /create) printf '%s\\n' "$@" > "$table";; /query) test -f "$table";; /delete) rm "$table";; esac`,
};

/** Stand-ins for the system's schedulers, first on the PATH. */
function machine() {
  const bin = makeWorkspace(STAND_INS);
  for (const name of Object.keys(STAND_INS)) chmodSync(join(bin, name), 0o755);
  const PATH = bin + delimiter + process.env.PATH;
  return {
    table: join(bin, "table"),
    schedule: (root, args, env) =>
      cli(root, ["schedule", "--root", root, "--json", ...args], { env: { PATH, ...env } }),
  };
}

function folderNamed(name) {
  const root = join(makeWorkspace(), name);
  mkdirSync(root);
  return root;
}

test("the job file is one that the cron reader accepts, and someone else's is left alone", () => {
  const root = makeWorkspace({ "cron/jobs/.keep": "" });
  const { schedule } = machine();
  const path = join(root, "cron/jobs/spine-reconcile.md");
  expect(schedule(root, []).json).toMatchObject({ as: "job", time: "05:00", action: "printed" });
  expect(existsSync(path)).toBe(false);
  expect(schedule(root, ["--install", "--time", "17:30"]).json.changed).toBe(true);
  expect(schedule(root, ["--install", "--time", "17:30"]).json.changed).toBe(false);
  expect(cli(root, ["import", "--dry-run", "--json"]).json).toMatchObject({
    items: [{ kind: "job", claim: "open" }],
    problems: [],
  });
  expect(cli(root, ["drift", "--kind", "job-invalid", "--json"]).json.findings).toEqual([]);
  expect(schedule(root, ["--remove"]).json.changed).toBe(true);
  writeFileSync(path, "Mine");
  for (const action of ["--install", "--remove"]) expect(schedule(root, [action]).json.error.code).toBe("not-ours");
  expect(readFileSync(path, "utf8")).toBe("Mine");
});

test.each(["5", "24:00", "5pm", ":30"])("the time %s is refused", (time) => {
  expect(machine().schedule(makeWorkspace(), ["--time", time]).json.error.code).toBe("bad-input");
});

describe.skipIf(process.platform === "win32")("with stand-in schedulers", () => {
  test("--remove finds a crontab line where a job is the default, and needs no crontab", () => {
    const { table, schedule } = machine();
    const root = makeWorkspace({ "cron/jobs/.keep": "" });
    schedule(root, ["--as", "cron", "--install"]);
    expect(schedule(root, ["--remove"]).json).toMatchObject({ as: "cron", changed: true });
    expect(readFileSync(table, "utf8")).toBe("");
    schedule(root, ["--install"]);
    expect(schedule(root, ["--remove"], { PATH: makeWorkspace() }).json).toMatchObject({ as: "job", changed: true });
  });

  test("each workspace has one crontab line, and all other lines stay", () => {
    const { table, schedule } = machine();
    const [first, second] = [makeWorkspace(), makeWorkspace()];
    const others = "MAILTO=me\n\n# backups\n0 1 * * * tar cf /b/$(date +\\%F) /a\n";
    writeFileSync(table, others.trimEnd());
    schedule(first, ["--install"]);
    const kept = schedule(second, ["--install"]).json.entry;
    const { entry } = schedule(first, ["--install", "--time", "6:15"]).json;
    expect(entry).toMatch(/^15 6 \* \* \* /);
    expect(schedule(first, ["--install", "--time", "06:15"]).json.changed).toBe(false);
    expect(readFileSync(table, "utf8")).toBe(others + entry + kept);
    schedule(first, ["--remove"]);
    expect(readFileSync(table, "utf8")).toBe(others + kept);
  });

  test("the line runs with no PATH, whatever is in the folder's name", () => {
    const { table, schedule } = machine();
    const root = folderNamed(`it's "100%" $HOME \`x\` #1`);
    schedule(root, ["--install"]);
    const command = readFileSync(table, "utf8").split(" ").slice(5).join(" ");
    expect(command).not.toMatch(/[^\\]%/);
    execFileSync("/bin/sh", ["-c", command.replaceAll("\\%", "%")], { env: isolatedEnv(root, { PATH: "" }), cwd: "/" });
    expect(existsSync(join(root, ".spine/reports"))).toBe(true);
  });

  test("a crontab that cannot be read is not replaced", () => {
    const { table, schedule } = machine();
    writeFileSync(table, "0 1 * * * backup\n");
    const { error } = schedule(makeWorkspace(), ["--install"], { REFUSAL: "Permission denied" }).json;
    expect(error.message).toContain("Permission denied");
    expect(readFileSync(table, "utf8")).toBe("0 1 * * * backup\n");
  });

  test("a Windows task is created and deleted through schtasks", () => {
    const { table, schedule } = machine();
    const root = folderNamed("R&D work");
    const { entry } = schedule(root, ["--as", "windows", "--install"]).json;
    expect(entry).toContain('R^&D work\\""');
    const args = readFileSync(table, "utf8").trimEnd().split("\n");
    expect(args.join(" ")).toMatch(/^\/create \/tn task-spine-\w+ \/sc daily \/st 05:00 \/f \/tr "/);
    expect(args.at(-1)).toContain(`spine.cjs" reconcile --root "${root}"`);
    expect(schedule(root, ["--as", "windows", "--remove"]).json.changed).toBe(true);
    expect(schedule(root, ["--as", "windows", "--remove"]).json.changed).toBe(false);
    expect(schedule(folderNamed("%TEMP%"), ["--as", "windows"]).json.error.code).toBe("bad-path");
  });
});
