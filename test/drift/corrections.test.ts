import { describe, expect, it } from "vitest";
import { makeBoard } from "../support/board.ts";
import { eventCount } from "../support/store.ts";
import { note, REGISTRY, registry, scene } from "./support.ts";

const PERMIT = "Renew the harbour mooring permit";
const view = async (spine, ids) =>
  Promise.all(ids.map(async (id) => ({ ...(await spine("get", { id })), history: undefined })));

describe("merge", () => {
  it("outlives imports and edits, and keeps the other's proof", async () => {
    const lines = (box) => registry(`[${box}] ${PERMIT}`, "[x] File form 12 (form.pdf)");
    const { spine, write, idOf, found } = await scene({ ...lines(" "), "form.pdf": "1" });
    const [keep, other] = [await idOf("permit"), await idOf("form 12")];
    expect(await spine("merge", { keep, other })).toMatchObject({ status: "done", evidence: "form.pdf" });
    expect(await found()).toMatchObject([{ kind: "stale-open", task: keep }]);
    const events = eventCount(spine);
    await spine("import");
    expect(eventCount(spine)).toBe(events);
    write(lines("x"));
    expect((await spine("import")).items.map(({ task }) => task)).toEqual([keep, keep]);
    expect(await spine("get", { id: other })).toMatchObject({ status: "cancelled", mergedInto: keep, sources: [] });
    expect((await spine("get", { id: keep })).title).toBe(PERMIT);
  });

  it("moves links and children, and is undone exactly", async () => {
    const { spine } = await scene({});
    const make = async (title, more) => (await spine("create", { title, ...more })).id;
    const [keep, first] = [await make("Keep"), await make("First")];
    const other = await make("Other", { blockedBy: [first, keep] });
    const [child, later] = [await make("Child", { parent: other }), await make("Later", { blockedBy: [other] })];
    const before = await view(spine, [keep, other, child, later]);
    const { run } = await spine("merge", { keep, other });
    expect(await spine("get", { id: keep })).toMatchObject({
      children: [{ id: child }],
      links: [
        { type: "blocked_by", task: first },
        { type: "blocks", task: later },
      ],
    });
    expect((await spine("undo", { run })).left).toEqual([]);
    expect(await view(spine, [keep, other, child, later])).toEqual(before);
  });

  it("refuses a cycle, a task with itself, and a task that is merged already", async () => {
    const { spine } = await scene({});
    const a = (await spine("create", { title: "A" })).id;
    const b = (await spine("create", { title: "B", blockedBy: [a] })).id;
    const c = (await spine("create", { title: "C", blockedBy: [b] })).id;
    await expect(spine("merge", { keep: a, other: c })).rejects.toMatchObject({ code: "cycle" });
    await expect(spine("merge", { keep: a, other: a })).rejects.toMatchObject({ code: "same-task" });
    await spine("merge", { keep: a, other: b });
    await expect(spine("merge", { keep: b, other: c })).rejects.toMatchObject({ code: "merged" });
  });

  it("takes a parent into its own child with no conflict afterwards", async () => {
    const { root, spine, idOf } = await scene({});
    const tasks = [
      { id: "a", title: "Refit" },
      { id: "b", title: "Hull", parentId: "a" },
      { id: "c", title: "Paint", parentId: "b" },
    ];
    makeBoard(root, { tasks });
    const [top, other, keep] = [await idOf("Refit"), await idOf("Hull"), await idOf("Paint")];
    await spine("merge", { keep, other });
    expect((await spine("import")).summary.conflict).toBe(0);
    expect((await spine("get", { id: keep })).parent).toBe(top);
  });
});

describe("split", () => {
  it("outlives imports, a tick and a rewording", async () => {
    const { spine, write, idOf, found } = await scene({
      ...registry(`[ ] ${PERMIT}`),
      ...note("2026-03-18", [PERMIT]),
    });
    const id = await idOf("permit");
    const split = await spine("split", { id, source: `.\\${REGISTRY}:3` });
    for (const line of [`[ ] ${PERMIT}`, `[x] ${PERMIT}`, `[x] ${PERMIT} again`]) {
      write(registry(line));
      expect((await spine("import")).items.map(({ task }) => task)).toEqual([split.id, id]);
    }
    expect(await spine("get", { id })).toMatchObject({ status: "pending", lastMentioned: "2026-03-18" });
    expect(await found("possible-duplicate", "vanished")).toEqual([]);
  });

  it("sends the proof with the source that gave it, and is undone exactly", async () => {
    const files = {
      ...registry(`[x] ${PERMIT} (permit.pdf)`),
      ...note("2026-03-18", [PERMIT]),
      "permit.pdf": "1",
    };
    const { spine, idOf } = await scene(files);
    await spine("import");
    const id = await idOf("permit");
    const before = await view(spine, [id]);
    const split = await spine("split", { id, source: REGISTRY });
    expect(split).toMatchObject({ status: "done", evidence: "permit.pdf", from: { status: "pending" } });
    await spine("undo", { run: split.run });
    expect(await view(spine, [id])).toEqual(before);
    await expect(spine("get", { id: split.id })).rejects.toMatchObject({ code: "not-found" });
  });

  it("refuses the only source, and lists the sources for a wrong place", async () => {
    const { spine, idOf } = await scene(registry(`[ ] ${PERMIT}`));
    const id = await idOf("permit");
    await expect(spine("split", { id, source: "registry" })).rejects.toMatchObject({ code: "only-source" });
    const hint = `Its sources are: ${REGISTRY}:3.`;
    await expect(spine("split", { id, source: `${REGISTRY}:9` })).rejects.toMatchObject({ hint });
  });
});

describe("adopt", () => {
  it("makes a lasting task of a skipped line, in a run of its own", async () => {
    const { spine } = await scene(note("2026-03-18", [PERMIT, "Lesson: varnish never dries below ten degrees"]));
    const { file, line } = (await spine("import", { dryRun: true })).items.find(({ action }) => action === "skip");
    const { id, run } = await spine("adopt", { source: `${file}:${line}` });
    expect((await spine("import")).items.find((item) => item.line === line)).toMatchObject({ task: id });
    await expect(spine("adopt", { source: `${file}:${line}` })).rejects.toMatchObject({ code: "not-skipped" });
    await spine("undo", { run });
    expect((await spine("list")).tasks).toMatchObject([{ title: PERMIT }]);
  });

  it("takes a database row by its id", async () => {
    const { root, spine } = await scene({});
    makeBoard(root, { tasks: [{ id: "row-1", title: "Shell", description: "Working directory: /boat" }] });
    expect((await spine("import", { dryRun: true })).summary.skip).toBe(1);
    expect(await spine("adopt", { source: "row-1" })).toMatchObject({ title: "Shell", status: "pending" });
  });
});
