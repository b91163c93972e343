import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { makeBoard } from "../support/board.ts";
import { commitAll } from "../support/spine.ts";
import { note, REGISTRY, registry, scene, TODAY } from "./support.ts";

const PERMIT = "Renew the harbour mooring permit";

async function disagreeing() {
  const at = await scene(registry(`[x] ${PERMIT}`));
  makeBoard(at.root, { tasks: [{ id: "a", title: PERMIT }] });
  const [finding] = await at.found("disagreement");
  return { ...at, finding };
}

describe("resolve", () => {
  it("imports first, says so, and is undone without the import", async () => {
    const { spine, found, finding } = await disagreeing();
    const { run, imported } = await spine("resolve", { id: finding.id.toLowerCase(), action: "cancel" });
    expect(imported).toMatch(/^R-/);
    expect((await spine("get", { id: finding.task })).status).toBe("cancelled");
    await spine("undo", { run });
    expect(await found()).toEqual([finding]);
  });

  it.each([
    [{ id: "F-00000000", action: "dismiss" }, "not-found"],
    [{ action: "merge" }, "bad-action"],
    [{ action: "done" }, "needs-evidence"],
    [{ action: "done", evidence: "looks good" }, "bad-evidence"],
    [{ action: "cancel", evidence: "exit 0" }, "bad-input"],
  ])("refuses %j and creates no store", async (input, code) => {
    const { root, spine, finding } = await disagreeing();
    await expect(spine("resolve", { id: finding.id, ...input })).rejects.toMatchObject({ code });
    expect(existsSync(join(root, ".spine"))).toBe(false);
  });

  it("makes 'still open' a decision that sync carries", async () => {
    const { spine, found, read, finding } = await disagreeing();
    expect((await spine("resolve", { id: finding.task, kind: "disagreement", action: "open" })).sync).toBe(true);
    await spine("sync", { apply: true });
    expect(read(REGISTRY)).toContain(`[ ] ${PERMIT}`);
    expect(await found()).toEqual([]);
  });

  it("keeps a dismissal while lines move, and drops it when the facts change", async () => {
    const { spine, write, found, finding } = await disagreeing();
    await spine("resolve", { id: finding.id, action: "dismiss" });
    write(registry("[ ] Buy rope", `[x] ${PERMIT}`));
    expect(await spine("drift")).toMatchObject({ drift: 0, dismissed: 1 });
    const marks = spine.workspace.reader().taskState(finding.task).marks;
    expect(JSON.stringify(marks)).not.toMatch(/permit/i);
    write(note(TODAY, [PERMIT]));
    expect(await found("disagreement")).toHaveLength(1);
  });

  it("completes with the offered evidence", async () => {
    const { root, spine } = await scene({});
    const { id } = await spine("create", { title: PERMIT });
    const evidence = commitAll(root, `Finish ${id}`);
    expect((await spine("resolve", { id, action: "done" })).findings).toMatchObject([{ status: "done", evidence }]);
  });

  it.each([
    [{ action: "done", evidence: "exit 0" }, "done", "exit 0"],
    [{ action: "reported_done" }, "reported_done", null],
    [{ action: "open" }, "pending", null],
  ])("settles missing evidence with %j", async (choice, status, evidence) => {
    const { root, spine, found } = await scene({ "permit.pdf": "1" });
    const { id } = await spine("create", { title: PERMIT });
    await spine("done", { id, evidence: "permit.pdf" });
    rmSync(join(root, "permit.pdf"));
    await spine("resolve", { id, ...choice });
    expect(await spine("get", { id })).toMatchObject({ status, evidence });
    expect(await found()).toEqual([]);
  });

  it.each([
    ["keep_store", "blocked"],
    ["take_source", "reported_done"],
  ])("settles a conflict for good with %s", async (action, status) => {
    const { spine, write, found, idOf } = await scene(registry(`[ ] ${PERMIT}`));
    await spine("import");
    const id = await idOf("permit");
    await spine("update", { id, status: "blocked" });
    write(registry(`[x] ${PERMIT}`));
    await spine("resolve", { id, action });
    expect((await spine("import")).summary).toMatchObject({ unchanged: 1, conflict: 0 });
    expect((await spine("get", { id })).status).toBe(status);
    expect(await found("conflict")).toEqual([]);
  });

  it("reopens a done task when its source's status is taken", async () => {
    const { spine, write, idOf } = await scene(registry(`[ ] ${PERMIT}`));
    await spine("import");
    const id = await idOf("permit");
    await spine("done", { id, evidence: "exit 0" });
    write(registry(`[ ] ${PERMIT} [BLOCKED]`));
    await spine("resolve", { id, action: "take_source" });
    expect(await spine("get", { id })).toMatchObject({ status: "blocked", evidence: null });
  });

  it("keeps a vanished task without raising it again", async () => {
    const { spine, write, found } = await scene(registry(`[ ] ${PERMIT}`, "[ ] Buy rope"));
    await spine("import");
    write(registry("[ ] Buy rope"));
    await spine("resolve", { id: (await found())[0].id, action: "open" });
    expect(await found()).toEqual([]);
  });

  it.each([
    ["merge", 1],
    ["apart", 2],
  ])("settles a possible duplicate with %s", async (action, open) => {
    const { spine, found } = await scene({
      ...note("2026-03-18", ["Ask the boatyard about the crane booking"]),
      ...note("2026-03-19", ["Crane booking needs a deposit"]),
    });
    const [before] = await found("possible-duplicate");
    await spine("import");
    expect(await found()).toMatchObject([{ id: before.id, other: before.other }]);
    await spine("resolve", { id: before.id, action });
    await spine("import");
    expect(await found()).toEqual([]);
    expect((await spine("list")).tasks).toHaveLength(open);
  });
});

describe("resolving a whole kind", () => {
  const input = { kind: "gone-quiet", action: "cancel" };
  const quiet = note("2026-01-05", ["Buy new fenders", "Patch the mainsail"]);

  it("previews without a store, then snapshots and writes one run", async () => {
    const { root, spine, found } = await scene(quiet);
    const { confirm, tasks } = await spine("resolve", input);
    expect(tasks).toHaveLength(2);
    expect(existsSync(join(root, ".spine"))).toBe(false);
    await spine("import");
    const { run, snapshot } = await spine("resolve", { ...input, confirm });
    expect(existsSync(resolve(root, snapshot))).toBe(true);
    expect(await found()).toEqual([]);
    await spine("undo", { run });
    expect(await found("gone-quiet")).toHaveLength(2);
  });

  it("refuses a token of another set or another action", async () => {
    const { spine, write } = await scene(quiet);
    const { confirm } = await spine("resolve", input);
    const stale = { code: "stale-confirmation" };
    await expect(spine("resolve", { ...input, action: "reported_done", confirm })).rejects.toMatchObject(stale);
    write(note("2026-01-06", ["Service the outboard engine"]));
    await expect(spine("resolve", { ...input, confirm })).rejects.toMatchObject(stale);
    expect(spine.workspace.hasStore).toBe(false);
  });

  it("completes only what has evidence, and never merges", async () => {
    const { spine } = await scene(quiet);
    expect(await spine("resolve", { ...input, action: "done" })).toMatchObject({ confirm: null, left: [{}, {}] });
    const merging = spine("resolve", { kind: "possible-duplicate", action: "merge" });
    await expect(merging).rejects.toMatchObject({ code: "one-at-a-time" });
  });
});
