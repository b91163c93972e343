import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { confirmed, filled, REGISTRY, registry, storeIn, titles, traces } from "../safekeeping/support.ts";
import { remove } from "../support/removal.ts";
import { cli, spineAt } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";

const SECRET = "Call Zebulon Quackenbush about the diagnosis";

async function exported(spine) {
  const out = join(makeWorkspace(), "tasks.jsonl");
  await spine("export", { out });
  return out;
}

function tablesOf({ workspace }) {
  const { db } = workspace.reader();
  const names = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'reading_cache'").pluck();
  return Object.fromEntries(names.all().map((name) => [name, db.prepare(`SELECT * FROM ${name}`).all()]));
}

test("every table comes back as it was: links, sessions, runs, moved lines and tombstones", async () => {
  const { root, spine, id, imported } = await filled({ [REGISTRY]: registry("Renew the domain", SECRET) });
  await spine("update", { id, body: 'Line\r\n"two" \u2028 \u0000 \\ 日本語 🌱', state: { a: [1.5, null] } });
  await spine("claim", { task: id, paths: ["src/a.ts"] });
  await spine("undo", { run: (await confirmed(spine, "bulk defer")).run });
  await remove(spine, [imported[1]]);
  writeFiles(root, { [REGISTRY]: `\n\n\n${registry("Renew the domain", SECRET)}` });
  await spine("import");
  const file = await exported(spine);
  expect(readFileSync(file, "utf8")).not.toContain("Zebulon");
  const copy = await spineAt(makeWorkspace({ [REGISTRY]: registry("Renew the domain", SECRET) }));
  expect(await copy("load", { file })).toMatchObject({ applied: true });
  const tables = tablesOf(copy);
  expect(tables).toEqual(tablesOf(spine));
  for (const name of ["task_links", "sessions", "claims", "marks", "runs"]) expect(tables[name], name).not.toEqual([]);
  expect((await copy("audit")).ok).toBe(true);
  expect((await copy("import")).summary).toMatchObject({ create: 0, skip: 1 });
});

test("stdout, --json and a copy saved with CRLF and a byte-order mark all load", async () => {
  const { root, spine } = await filled();
  const [lines, array] = [cli(root, ["export"]).stdout, cli(root, ["export", "--json"])];
  expect(array.json).toEqual(
    lines
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  for (const text of [lines, array.stdout, `\ufeff${lines.replaceAll("\n", "\r\n")}\r\n`]) {
    const copy = await spineAt(makeWorkspace({ "saved.jsonl": text }));
    await copy("load", { file: "saved.jsonl" });
    expect(await titles(copy)).toEqual(await titles(spine));
  }
});

test("a cut, dropped or edited line is refused by its number, and no store is made", async () => {
  const { spine } = await filled();
  const lines = readFileSync(await exported(spine), "utf8")
    .trimEnd()
    .split("\n");
  const root = makeWorkspace();
  const copy = await spineAt(root);
  const expectRefused = async (changed, line) => {
    writeFileSync(join(root, "bad.jsonl"), changed.join("\n"));
    const refusal = { code: "bad-export", message: expect.stringContaining(`line ${line} `) };
    await expect(copy("load", { file: "bad.jsonl" })).rejects.toMatchObject(refusal);
  };
  for (const [index, line] of lines.entries()) {
    await expectRefused(lines.slice(0, index), Math.max(index, 1));
    await expectRefused(lines.with(index, line.slice(0, -9)), index + 1);
    await expectRefused(
      lines.with(
        index,
        line.replace(/\d|.(?="}$)/, (character) => (character === "1" ? "2" : "1")),
      ),
      index + 1,
    );
    await expectRefused(lines.toSpliced(index, 1), Math.min(index + 1, lines.length - 1));
  }
  await expectRefused(lines.with(1, lines[1].replace("Renew", "Sell")), 2);
  await expectRefused(lines.with(1, lines[1].replace('"digest":null', '"digest":"x"')), 2);
  await expectRefused([...lines, ...lines], lines.length + 1);
  expect(existsSync(storeIn(root))).toBe(false);
});

test("an old export reopens a finished task only after a preview that says so", async () => {
  const { spine, id } = await filled();
  const file = await exported(spine);
  await spine("done", { id, evidence: "exit 0" });
  const { confirm, tasks } = await spine("load", { file });
  expect(tasks).toMatchObject([{ id, status: "done", change: "back to pending" }]);
  expect((await spine("get", { id })).status).toBe("done");
  const { snapshot } = await spine("load", { file, confirm });
  expect([(await spine("get", { id })).status, (await spine("audit")).ok]).toEqual(["pending", true]);
  await confirmed(spine, "restore", { snapshot });
  expect((await spine("get", { id })).status).toBe("done");
});

test.each([false, true])("an old export does not bring removed text back (store deleted: %s)", async (isDeleted) => {
  const { root, spine, imported } = await filled({ [REGISTRY]: registry("Renew the domain", SECRET) });
  const file = await exported(spine);
  await remove(spine, [imported[1]]);
  spine.workspace.close();
  if (isDeleted) rmSync(storeIn(root));
  expect((await confirmed(spine, "load", { file })).applied).toBe(true);
  expect((await spine("audit")).ok).toBe(true);
  spine.workspace.close();
  expect(traces(root, "Zebulon")).toEqual([]);
});

test("reconcile writes no removed words into its reports", async () => {
  const { root, spine, imported } = await filled({ [REGISTRY]: registry(SECRET, "Renew the domain", "Ask Xqz") });
  await spine("done", { id: imported[1], evidence: "exit 0" });
  await spine("reconcile");
  await remove(spine, [imported[0], imported[2]]);
  const { reports } = await spine("reconcile");
  expect(readFileSync(join(root, reports.sync), "utf8")).toContain("+- [x] Renew the domain");
  spine.workspace.close();
  expect(traces(root, "Zebulon", "Ask Xqz")).toEqual([]);
});

test("--out replaces an earlier export and nothing else", async () => {
  const { root, spine } = await filled();
  for (const out of ["a.jsonl", "a.jsonl", "a.csv", "a.csv"]) expect((await spine("export", { out })).file).toBe(out);
  for (const out of [REGISTRY, storeIn(root), `${storeIn(root)}-wal`, "."])
    await expect(spine("export", { out })).rejects.toMatchObject({ code: "exists" });
  expect(cli(makeWorkspace(), ["export", "--json"]).json.error.code).toBe("no-store");
});

test("no cell of the CSV can start a formula", async () => {
  const root = makeWorkspace();
  const spine = await spineAt(root);
  const { id } = await spine("create", { title: '=HYPERLINK("x"), Ünï', workstream: " +1", body: "a;@b\n-c" });
  await spine("export", { out: "tasks.CSV" });
  const csv = readFileSync(join(root, "tasks.CSV"), "utf8");
  expect(csv).toMatch(/^\ufeffid,title,status,/);
  expect(csv).toContain(`\r\n${id},"'=HYPERLINK(""x""), Ünï",pending,task,durable,' +1,`);
  expect(csv).toContain(`,"a;'@b\n'-c",,,quiet,false\r\n`);
  expect(cli(root, ["export", "--format", "csv", "--json"]).json).toEqual({ csv });
});
