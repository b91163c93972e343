import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Phrases, phraseMark } from "../../src/core/erasure/phrases.ts";
import { backupOf, erasedPhrases } from "../../src/pipelines/removal/redact.ts";
import { removeTasks, resumeRemoval } from "../../src/pipelines/removal/remove.ts";
import { BOARD, makeBoard, withBoard } from "../support/board.ts";
import { hooksAt } from "../support/hooks.ts";
import { authorise, remove } from "../support/removal.ts";
import { spineAt } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";
import { confirmed, filled, REGISTRY, reader, registry, storeIn, titles, traces } from "./support.ts";

const SECRET = "Call Zebulon Quackenbush about the diagnosis";
const DETAIL = "His flat is above the bakery on Wisteria Lane";
const WORDS = ["Zebulon", "Quackenbush", "Wisteria"];

async function withSecret(files = {}, options = {}) {
  const made = await filled(
    { [REGISTRY]: registry("Renew the domain", SECRET, "Order new chairs"), ...files },
    options,
  );
  const secret = made.imported[1];
  await made.spine("update", { id: secret, body: DETAIL });
  return { ...made, secret };
}

async function expectClean(root, spine) {
  expect((await spine("audit")).damage).toEqual([]);
  spine.workspace.close();
  expect(traces(root, ...WORDS)).toEqual([]);
}

describe("removal", () => {
  it("leaves no trace in the store, snapshots, backups or reports, and names the source", async () => {
    const { root, spine, secret, imported } = await withSecret();
    await spine("snapshot");
    await spine("done", { id: imported[0], evidence: "3/3 passed" });
    await spine("sync", { apply: true });
    await spine("snapshot");
    writeFiles(root, {
      ".spine/reports/drift.md": `${secret} Call Zebulon…`,
      ".spine/reports/drift.html": "<p>call zebulon&nbsp;quackenbush about the diagnosis</p>",
      ".spine/reports/other.md": "Order new chairs",
      ".spine/.TASKS.md.1.spine-tmp": DETAIL,
      ".spine/snapshots/unfinished-1": DETAIL,
    });
    const result = await remove(spine, [secret.toLowerCase()]);
    expect(result).toMatchObject({ finished: true, stillHeld: [`${REGISTRY}:4`] });
    expect(result.deleted).toEqual(expect.arrayContaining([".spine/TASKS.md", expect.stringMatching(/0\.bak$/)]));
    expect(existsSync(join(root, ".spine/reports/other.md"))).toBe(true);
    expect(await spine("get", { id: secret })).toMatchObject({ title: "[removed]", status: "cancelled", sources: [] });
    expect((await spine("snapshots")).snapshots).toHaveLength(2);
    await expectClean(root, spine);
    await expect(remove(spine, [secret])).rejects.toMatchObject({ code: "erased" });
  });

  it("changes nothing in a preview, with a wrong token, or for someone who is refused", async () => {
    const { spine, secret, id } = await withSecret();
    const { confirm } = await removeTasks(spine.workspace, [secret], { authorise });
    await expect(removeTasks(spine.workspace, [id], { authorise, confirm })).rejects.toMatchObject({
      code: "stale-confirmation",
    });
    await expect(remove(spine, [secret], { authorise: () => Promise.reject(new Error("no")) })).rejects.toThrow("no");
    expect(await titles(spine)).toContain(SECRET);
  });

  it("stays removed through import, adoption, undo, sync and rebuild", async () => {
    const { root, spine, secret } = await withSecret();
    await remove(spine, [secret]);
    writeFiles(root, {
      "context/memory/2026-05-01.md": `## Session 1\n\n### Open threads\n- ${SECRET.toUpperCase()}!\n`,
    });
    const { items } = await spine("import");
    expect(items.filter(({ action }) => action !== "unchanged")).toMatchObject([
      { action: "skip" },
      { action: "skip" },
    ]);
    await expect(spine("adopt", { source: `${REGISTRY}:4` })).rejects.toMatchObject({
      message: expect.stringMatching(/legally removed/),
    });
    await spine("undo", { run: (await spine("runs")).runs.at(-1).id });
    await spine("sync", { apply: true });
    await spine("rebuild");
    await expectClean(root, spine);
  });

  it("leaves its lines out of a backup", async () => {
    const { spine, secret } = await withSecret();
    await remove(spine, [secret]);
    const before = `\ufeff- [ ] Renew\r\n- [ ] ${SECRET.replace(" about", "\r\n  about")}\r\n`;
    const backup = backupOf(spine.workspace, Buffer.from(before));
    expect(backup.toString()).toBe("\ufeff- [ ] Renew\r\n[removed]\n[removed]\n");
  });

  it("keeps later reports and backups free of the text, and a sync can still be undone", async () => {
    const { root, spine, secret, imported } = await withSecret();
    const before = readFileSync(join(root, REGISTRY), "utf8");
    await remove(spine, [secret]);
    await spine("done", { id: imported[0], evidence: "3/3 passed" });
    await spine("reconcile");
    const { run } = await spine("sync", { apply: true });
    await expectClean(root, spine);
    await spine("undo", { run });
    expect(readFileSync(join(root, REGISTRY), "utf8")).toBe(before);
  });

  it("leaves an earlier sync able to be undone, even on the removed line", async () => {
    const before = `\ufeff${registry("Renew the domain", SECRET, "files")}- ${SECRET} twice\n`.replaceAll("\n", "\r\n");
    const { root, spine, imported } = await filled({ [REGISTRY]: before });
    for (const id of imported) await spine("done", { id, evidence: "3/3 passed" });
    const { run } = await spine("sync", { apply: true });
    expect(readFileSync(join(root, REGISTRY), "utf8")).toContain(`[x] ${SECRET}`);
    await remove(spine, imported.slice(1, 3));
    await expectClean(root, spine);
    expect((await spine("undo", { run })).kept).toEqual([]);
    expect(readFileSync(join(root, REGISTRY), "utf8")).toBe(before);
  });

  it("erases an agent's copies of the task however many, and the paths claimed for it", async () => {
    const { root, spine, secret, id } = await withSecret();
    for (let n = 1; n <= 6; n++)
      hooksAt(root).tool("TaskCreate", { subject: SECRET, description: "Ask Zebulon" }, { task: { id: `${n}` } });
    await spine("claim", { paths: ["notes/quackenbush.md"], task: secret });
    await spine("claim", { paths: ["plants.md"], task: id });
    await spine("snapshot");
    expect(await remove(spine, [secret])).toMatchObject({ tasks: { length: 7 }, quoting: [], sharing: [] });
    expect((await spine("claims")).claims).toMatchObject([{ path: "plants.md" }]);
    await expectClean(root, spine);
  });

  it.each(["Fix bug", "Send invoice", "Send the monthly invoice and statement"])(
    "leaves another workstream's %s as it is, and goes on importing it",
    async (title) => {
      const text = (box) => `## Acme\n- [ ] ${title}\n## Beta\n- [${box}] ${title}\n- [ ] ${title} for 3 March\n`;
      const { root, spine, imported } = await filled({ [REGISTRY]: text(" ") });
      const result = await remove(spine, [imported[0]]);
      expect(result).toMatchObject({ tasks: [{ id: imported[0] }], quoting: [], stillHeld: [`${REGISTRY}:2`] });
      expect(result.sharing.map(({ id }) => id)).toContain(imported[1]);
      writeFiles(root, { [REGISTRY]: text("x") });
      expect((await spine("import")).items.map(({ action }) => action)).toEqual(["skip", "update", "unchanged"]);
      expect(await titles(spine)).toEqual(expect.arrayContaining([title, `${title} for 3 March`]));
    },
  );

  it("takes a short title out of other tasks only when asked to", async () => {
    const root = makeWorkspace();
    const spine = await spineAt(root);
    const secret = await spine("create", { title: "Ring Zebulon" });
    const { id } = await spine("create", { title: "Week plan", body: "First ring Zebulon." });
    expect(await removeTasks(spine.workspace, [secret.id], { authorise })).toMatchObject({ sharing: [{ id }] });
    expect(await remove(spine, [secret.id], { quotes: "all" })).toMatchObject({ quoting: [{ id }], sharing: [] });
    await expectClean(root, spine);
  });

  it("knows a row that is retitled, and a copy of its body under another id", async () => {
    const root = makeWorkspace();
    makeBoard(root, { tasks: [{ id: "a", title: SECRET, description: DETAIL }] });
    const spine = await spineAt(root);
    expect((await remove(spine, [(await spine("import")).items[0].task])).stillHeld).toEqual([BOARD]);
    withBoard(root, (db) => {
      db.exec("UPDATE tasks SET title = 'Ring Zebulon', description = NULL");
      db.prepare("INSERT INTO tasks (id, title, description) VALUES ('b', 'Quackenbush', ?)").run(DETAIL);
      db.prepare("INSERT INTO tasks (id, title, description) VALUES ('c', 'Week plan', ?)").run(`First: ${SECRET}.`);
    });
    const { items } = await spine("import");
    expect(items.map(({ action }) => action)).toEqual(["skip", "skip", "create"]);
    expect((await spine("get", { id: items[2].task })).body).toBe("First: [removed].");
    expect((await spine("import")).summary).toMatchObject({ unchanged: 1, update: 0 });
    await expectClean(root, spine);
  });

  it("reaches merged tasks, earlier imports that were undone, and quotations in tasks that stay", async () => {
    const root = makeWorkspace({ [REGISTRY]: registry(SECRET) });
    const spine = await spineAt(root);
    await spine("undo", { run: (await spine("import")).run });
    const secret = (await spine("import")).items[0].task;
    const twin = await spine("create", { title: "Phone Mr Quackenbush", body: DETAIL });
    await spine("merge", { keep: secret, other: twin.id });
    const child = await spine("create", {
      title: "Find the number",
      parent: secret,
      body: `Part of: ${SECRET}\nAsk the desk`,
    });
    await spine("done", { id: child.id, evidence: "exit 0" });
    const result = await remove(spine, [secret]);
    expect([result.tasks.length, result.quoting.map(({ id }) => id)]).toEqual([3, [child.id]]);
    expect(await spine("get", { id: child.id })).toMatchObject({
      status: "done",
      evidence: "exit 0",
      body: "Part of: [removed]\nAsk the desk",
    });
    await expectClean(root, spine);
  });

  it("leaves common wording in other tasks, and quotations when asked to", async () => {
    const spine = await spineAt(makeWorkspace());
    const template = "Follow the release checklist before closing";
    const secret = await spine("create", { title: SECRET, body: template });
    for (let n = 0; n < 6; n++) await spine("create", { title: `Release ${n}`, body: template });
    const quoting = await spine("create", { title: "Week plan", body: SECRET });
    expect(await removeTasks(spine.workspace, [secret.id], { authorise })).toMatchObject({
      quoting: [{ id: quoting.id }],
      sharing: { length: 6 },
    });
    expect(await remove(spine, [secret.id], { quotes: "none" })).toMatchObject({
      quoting: [],
      sharing: { length: 7 },
    });
    expect((await spine("get", { id: quoting.id })).body).toBe(SECRET);
  });

  it("is repeated on any snapshot that is restored, even one kept elsewhere while the store is lost", async () => {
    const { root, spine, secret } = await withSecret();
    copyFileSync(join(root, (await spine("snapshot")).file), join(root, "kept.db"));
    await remove(spine, [secret]);
    expect((await confirmed(spine, "restore", { snapshot: "1" })).tasks).toEqual([]);
    await expectClean(root, spine);
    rmSync(storeIn(root));
    rmSync(join(root, ".spine/snapshots"), { recursive: true });
    await confirmed(spine, "restore", { snapshot: "kept.db" });
    expect((await spine("import")).summary).toMatchObject({ create: 0, skip: 1 });
    await expectClean(root, spine);
  });

  it("deletes a snapshot too damaged to rewrite, and names another store that holds the text", async () => {
    const { root, spine, secret } = await withSecret();
    const { file } = await spine("snapshot");
    writeFileSync(join(root, file), readFileSync(join(root, file)).fill(7, 0, 200));
    const other = await spineAt(root, { db: ".spine/other.db" });
    await other("import");
    other.workspace.close();
    expect(await remove(spine, [secret])).toMatchObject({
      deleted: [file],
      stillHeld: [`${REGISTRY}:4`, ".spine/other.db"],
    });
  });

  it("is unfinished while a reader holds the old pages, and leaves no trace with that reader still open", async () => {
    const { root, spine, secret } = await withSecret();
    const { finishReading } = await reader(root);
    expect((await remove(spine, [secret], { readerWaitMs: 50 })).finished).toBe(false);
    expect(await spine("audit")).toMatchObject({ ok: true, unfinishedRemoval: true });
    await finishReading();
    expect((await resumeRemoval(spine.workspace, { authorise })).finished).toBe(true);
    await expectClean(root, spine);
  });

  it.each(["Erasing", "Rewriting snapshot 1", "Clearing free space"])("resumes after a crash at: %s", async (step) => {
    const { root, spine, secret } = await withSecret({ ".spine/reports/drift.md": SECRET });
    await spine("snapshot");
    await spine("snapshot");
    const progress = (message) => {
      if (message.startsWith(step)) throw new Error("crash");
    };
    await expect(remove(await spineAt(root, { progress }), [secret])).rejects.toThrow("crash");
    expect(await spine("audit")).toMatchObject({ ok: true, unfinishedRemoval: true });
    await resumeRemoval(spine.workspace, { authorise });
    expect((await spine("audit")).unfinishedRemoval).toBe(false);
    await expectClean(root, spine);
  });

  it("takes the source's own line out of later reports", async () => {
    const line = "Email [Zebulon](https://example.com/quackenbush) re **the Wisteria lease**";
    const { spine, imported } = await filled({ [REGISTRY]: registry(line, "Order new chairs") });
    await remove(spine, [imported[0]]);
    const diff = ` - [x] ${line}\n-- [ ] Order new chairs\n`;
    expect(erasedPhrases(spine.workspace).redactLines(diff)).toBe("[removed]\n-- [ ] Order new chairs\n");
  });
});

describe("phrases", () => {
  it("are found in any script, across lines, and only as whole words", () => {
    const phrases = new Phrases(["Zoë Müller’s visa", "给王小明打电话"].map((text) => phraseMark(text, "salt")));
    expect(phrases.redact("See ZOË\n  müller's **visa**, 明天给王小明打电话吧")).toBe(
      "See [removed]**, 明天[removed]吧",
    );
    expect(phrases.redact("Zoë Müller’s visas")).toBe("Zoë Müller’s visas");
  });

  it("never survive redaction, whatever surrounds them", () => {
    const phrases = new Phrases([phraseMark(SECRET, "salt")]);
    const around = fc.string({ unit: "grapheme" });
    const isGone = (before, after) =>
      !phrases.redact({ notes: [`${before} ${SECRET} ${after}`] }).notes[0].includes("Zebulon");
    fc.assert(fc.property(around, around, isGone), { seed: 1 });
  });
});
