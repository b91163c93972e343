import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openSqlite } from "../src/core/sqlite.ts";
import { makeBoard } from "./support/board.ts";
import { BIN, cli, commitAll, isolatedEnv } from "./support/spine.ts";
import { makeWorkspace, writeFiles } from "./support/workspace.ts";

test("the example workspace matches its golden file in any zone, place or repository", () => {
  const root = makeWorkspace();
  cpSync("fixtures/example", join(root, "copy"), { recursive: true });
  commitAll(root, "Finish everything");
  cli(root, ["create", "A store that must be ignored", "--root", "copy"]);
  for (const TZ of ["Pacific/Kiritimati", "America/Adak"]) {
    expect(cli(root, ["check", "copy", "--json"], { env: { TZ } })).toMatchObject({
      status: 0,
      json: { differences: [] },
    });
  }
});

test("check exits with 2 on a difference, until it is accepted", () => {
  const root = makeWorkspace({ "case/pending-tasks.md": "- [ ] Oil the lathe\n" });
  expect(cli(root, ["check", "case", "--json"]).json.error.code).toBe("no-golden");
  cli(root, ["check", "case", "--update"]);
  const golden = "case/spine.golden.json";
  writeFiles(root, { [golden]: readFileSync(join(root, golden), "utf8").replaceAll("\n", "\r\n") });
  expect(cli(root, ["check", "case"]).status).toBe(0);
  writeFiles(root, { "case/pending-tasks.md": "- [x] Oil the lathe\n" });
  expect(cli(root, ["check", "case"])).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/^- items .*"open".*\n\+ items .*"done"/),
  });
  cli(root, ["check", "case", "--update"]);
  expect(cli(root, ["check", "case"]).status).toBe(0);
});

test("watch imports new files, edits and live board rows, and nothing else", async () => {
  const root = makeWorkspace();
  const board = openSqlite(makeBoard(root));
  const child = spawn(process.execPath, [BIN, "watch", "--interval", "0.05"], { cwd: root, env: isolatedEnv(root) });
  onTestFinished(() => {
    child.kill();
    board.close();
  });
  const shows = (title, status) =>
    vi.waitFor(
      () =>
        expect(cli(root, ["list", "--all", "--json"]).json.tasks).toContainEqual(
          expect.objectContaining({ title, status }),
        ),
      30_000,
    );
  await once(child.stderr, "data");

  writeFiles(root, { "clients/new/pending-tasks.md": "- [ ] Oil the lathe\n" });
  await shows("Oil the lathe", "pending");
  writeFiles(root, { "clients/new/pending-tasks.md": "- [x] Oil the lathe\n" });
  await shows("Oil the lathe", "reported_done");
  board.exec("INSERT INTO tasks (id, title) VALUES ('a', 'Sweep up')");
  await shows("Sweep up", "pending");
  child.kill();
  await once(child, "exit");
  expect(cli(root, ["runs", "--json"]).json.runs).toHaveLength(3);
});
