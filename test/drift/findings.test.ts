import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { followMovedFiles } from "../../src/pipelines/drift/moved-evidence.ts";
import { makeBoard } from "../support/board.ts";
import { cli, commitAll, git } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";
import { note, REGISTRY, registry, scene, TODAY } from "./support.ts";

const PERMIT = "Renew the harbour mooring permit";
const places = ({ locations }) => locations.map(({ file, line }) => `${file}:${line}`);

function finishedPhases(phases, plans) {
  const files = {};
  let [list, details] = ["", ""];
  for (let phase = 1; phase <= phases; phase++) {
    const number = String(phase).padStart(2, "0");
    const stem = `.planning/phases/${number}-deck-${phase}/${number}`;
    list += `- [ ] **Phase ${phase}: Deck ${phase}**\n`;
    details += `\n### Phase ${phase}: Deck ${phase}\n\nPlans:\n`;
    for (let plan = 1; plan <= plans; plan++) {
      details += `- [ ] ${number}-0${plan}-PLAN.md — Plank ${phase}.${plan}\n`;
      files[`${stem}-0${plan}-PLAN.md`] = "# Plan\n";
      files[`${stem}-0${plan}-SUMMARY.md`] = "# Summary\n";
    }
    files[`${stem}-VERIFICATION.md`] = "---\nstatus: passed\n---\n";
  }
  return { ...files, ".planning/ROADMAP.md": `# Roadmap\n\n## Phases\n\n${list}\n## Phase Details\n${details}` };
}

describe("contradictions", () => {
  it("names the stale places and the proof, and leaves a past note alone", async () => {
    const { spine, found, idOf } = await scene({ ...registry(`[ ] ${PERMIT}`), ...note("2026-03-18", [PERMIT]) });
    await spine("import");
    await spine("done", { id: await idOf("permit"), evidence: "4/4 passed" });
    const [finding, ...others] = await found();
    expect(others).toEqual([]);
    expect(finding).toMatchObject({ kind: "stale-open", evidence: "4/4 passed", fix: "spine sync --apply" });
    expect(places(finding)).toEqual([`${REGISTRY}:3`]);
    await spine("sync", { apply: true });
    expect(await found()).toEqual([]);
  });

  it("does not offer sync for today's note or a running board row", async () => {
    const { root, spine, found, idOf } = await scene(note(TODAY, [PERMIT]));
    makeBoard(root, { tasks: [{ id: "a", title: "Paint the hull", status: "running" }] });
    await spine("import");
    for (const words of ["permit", "hull"]) await spine("done", { id: await idOf(words), evidence: "exit 0" });
    const findings = await found("stale-open");
    expect(findings).toHaveLength(2);
    for (const { id, fix, byHand, locations } of findings) {
      expect(fix).toBe(`spine resolve ${id} --action dismiss`);
      expect(byHand).toContain(locations[0].file);
      expect(byHand).toContain(locations[0].surface === "sessions" ? "mark it done" : "on the board");
    }
  });

  it("keeps a disagreement after the unproven claim has left its list", async () => {
    const { root, spine, write, found } = await scene(registry(`[x] ${PERMIT}`));
    makeBoard(root, { tasks: [{ id: "a", title: PERMIT, status: "backlog" }] });
    await spine("import");
    write(registry("[ ] Buy rope"));
    await spine("import");
    const [finding] = await found("disagreement");
    expect(finding.locations.map(({ surface, claim }) => `${surface} ${claim}`)).toEqual([
      "registry done",
      "command-centre open",
    ]);
    await spine("resolve", { id: finding.id, action: "open" });
    expect(await found("disagreement", "stale-done")).toEqual([]);
    expect((await spine("list")).tasks.map(({ title }) => title)).toContain(PERMIT);
  });

  it("reports a reopened task that is still ticked", async () => {
    const { spine, found, idOf } = await scene(registry(`[x] ${PERMIT}`));
    await spine("import");
    await spine("reopen", { id: await idOf("permit"), reason: "It was refused" });
    expect(await found()).toMatchObject([{ kind: "stale-done", status: "pending", fix: "spine sync --apply" }]);
  });

  it("shows both sides of a disagreement, and never makes one of two notes", async () => {
    const notes = { ...note("2026-03-18", [`[x] ${PERMIT}`]), ...note(TODAY, [PERMIT]) };
    const { write, found } = await scene(notes);
    expect(await found("disagreement")).toEqual([]);
    write(registry(`[ ] ${PERMIT}`));
    const [finding] = await found("disagreement");
    expect(finding.locations.map(({ claim }) => claim)).toEqual(["done", "open", "open"]);
    expect(await found("unproven-done")).toEqual([]);
  });

  it("reports a contested status once, as a conflict", async () => {
    const { spine, write, found, idOf } = await scene(registry(`[ ] ${PERMIT}`));
    await spine("import");
    await spine("update", { id: await idOf("permit"), status: "blocked" });
    write(registry(`[x] ${PERMIT}`));
    await spine("import");
    const fields = [{ field: "status", store: "blocked", source: "reported_done" }];
    expect(await found()).toMatchObject([{ kind: "conflict", fields }]);
  });
});

describe("missing evidence", () => {
  async function provedBy(path, files = {}) {
    const at = await scene({ [path]: "Thirty metres of chain, delivered.\n", ...files });
    const { id } = await at.spine("create", { title: "Order the anchor chain" });
    await at.spine("done", { id, evidence: path });
    return at;
  }

  it("is raised for a deleted file, whatever else has a common name like it", async () => {
    const { root, found } = await provedBy("chain/README.md", { "sails/README.md": "Sails\n" });
    expect(await found()).toEqual([]);
    rmSync(join(root, "chain"), { recursive: true });
    expect(await found()).toMatchObject([{ kind: "missing-evidence", evidence: "chain/README.md" }]);
  });

  it("follows the only file of that name, and not one of two", async () => {
    const { root, spine, write, found } = await provedBy("chain-receipt.md");
    mkdirSync(join(root, "archive"));
    renameSync(join(root, "chain-receipt.md"), join(root, "archive/chain-receipt.md"));
    expect(await found()).toEqual([]);
    const moved = spine.workspace.read((store) => followMovedFiles(spine.workspace, store, ["chain-receipt.md"]));
    expect([...moved]).toEqual([["chain-receipt.md", "archive/chain-receipt.md"]]);
    write({ "drafts/chain-receipt.md": "Another\n" });
    expect(await found("missing-evidence")).toHaveLength(1);
  });

  it("follows a chain of git renames, the last only staged", async () => {
    const { root, found } = await provedBy("a.md");
    commitAll(root);
    git(root, "mv", "a.md", "b é.md");
    commitAll(root);
    git(root, "mv", "b é.md", "c.md");
    expect(await found()).toEqual([]);
  });

  it("is raised for a lost commit only where a repository can say so", async () => {
    const { root, spine, found } = await scene({ "a.md": "a" });
    const { id } = await spine("create", { title: "Order the anchor chain" });
    await spine("done", { id, evidence: commitAll(root, "First") });
    rmSync(join(root, ".git"), { recursive: true });
    expect(await found()).toEqual([]);
    commitAll(root, "Another history");
    expect(await found()).toMatchObject([{ kind: "missing-evidence", task: id }]);
  });
});

describe("likely done", () => {
  it("offers a commit that did the work, and not the one that wrote the task down", async () => {
    const { root, write, found } = await scene(registry("[ ] Add tide tables to the berth planner"));
    commitAll(root, "Add tide tables to the berth planner");
    expect(await found("likely-done")).toEqual([]);
    write({ "tides.js": "1" });
    const hash = commitAll(root, "feat: add tide tables to berth planner");
    expect(await found("likely-done")).toMatchObject([{ offered: { kind: "commit", value: hash } }]);
  });

  it("counts a commit that names the task, until it is reverted", async () => {
    const { root, spine, found } = await scene({});
    const { id } = await spine("create", { title: PERMIT });
    const hash = commitAll(root, `Paperwork\n\nCloses ${id}`);
    expect(await found()).toMatchObject([{ kind: "likely-done", task: id, offered: { value: hash } }]);
    commitAll(root, `Revert the paperwork for ${id}`);
    expect(await found()).toEqual([]);
  });

  it("keeps one client's commit from another's task", async () => {
    const task = "Send the spring newsletter draft";
    const inClient = (name) => ({ [`clients/${name}/${REGISTRY}`]: `- [ ] ${task}\n` });
    const { root, write, found } = await scene({ ...inClient("north"), ...inClient("south") });
    commitAll(root);
    write({ "clients/south/newsletter.md": "Spring" });
    commitAll(root, task);
    expect((await found("likely-done")).flatMap(places)).toEqual([`clients/south/${REGISTRY}:1`]);
  });

  it("offers a later deliverable's file, in place of calling the task quiet", async () => {
    const { found } = await scene({
      ...note("2026-02-01", ["Write the winter storage price list"]),
      ...note("2026-02-03", [], ["Wrote the winter storage price list: `docs/prices.md`"]),
      "docs/prices.md": "Prices",
    });
    const offered = { kind: "file", value: "docs/prices.md" };
    expect(await found("likely-done", "gone-quiet")).toMatchObject([{ kind: "likely-done", offered }]);
  });
});

describe("advice and jobs", () => {
  it("reports an open task that left its list, and not a finished one", async () => {
    const { spine, write, found } = await scene(registry(`[ ] ${PERMIT}`, "[x] Paint the hull", "[ ] Buy rope"));
    await spine("import");
    write(registry("[ ] Buy rope"));
    expect(await found("vanished")).toMatchObject([{ title: PERMIT, level: "advice" }]);
  });

  it("reports the thread of an old note that was cleared away as quiet only", async () => {
    const { spine, write, found } = await scene(note("2026-01-05", [PERMIT]));
    await spine("import");
    write(note("2026-01-05", []));
    expect(await found()).toMatchObject([{ kind: "gone-quiet" }]);
  });

  it("takes no absence from the memory file for a vanishing", async () => {
    const { spine, write, found } = await scene({ "context/MEMORY.md": `## Active Threads\n- ${PERMIT}\n` });
    expect((await spine("import")).summary.create).toBe(1);
    write({ "context/MEMORY.md": "## Active Threads\n" });
    expect(await found()).toEqual([]);
  });

  it("calls a thread quiet after two weeks", async () => {
    const { clock, found } = await scene(note("2026-03-06", [PERMIT]));
    expect(await found("gone-quiet")).toEqual([]);
    clock.day = "2026-03-21";
    expect(await found("gone-quiet")).toHaveLength(1);
  });

  it("reports an active job that cannot run, and not a paused one", async () => {
    const job = (active) => `---\nname: Tide mail\ntime: 'dawn'\ndays: daily\nactive: '${active}'\n---\nSend it.\n`;
    const { found } = await scene({ "cron/jobs/on.md": job(true), "cron/jobs/off.md": job(false) });
    expect((await found("job-invalid")).flatMap(places)).toEqual(["cron/jobs/on.md:1"]);
  });
});

describe("the report", () => {
  it("keeps a finding's id across an import and moved lines, and creates no store", async () => {
    const { root, spine, write, found } = await scene(registry(`[x] ${PERMIT}`));
    const [before] = await found("unproven-done");
    expect(existsSync(join(root, ".spine"))).toBe(false);
    await spine("import");
    write(registry("[ ] Buy rope", `[x] ${PERMIT}`));
    expect(await found("unproven-done")).toMatchObject([{ id: before.id, locations: [{ line: 4 }] }]);
  });

  it("pages its findings and counts them all", async () => {
    const { spine } = await scene(finishedPhases(2, 2));
    const all = await spine("drift", { kind: ["stale-open"] });
    const page = await spine("drift", { kind: ["stale-open"], limit: 2, offset: 2 });
    expect(page).toMatchObject({ findings: all.findings.slice(2, 4), drift: 6, nextOffset: 4 });
    expect(all.nextOffset).toBeNull();
  });

  it("shows finished phases on one screen, with their plans folded", () => {
    const root = makeWorkspace(finishedPhases(12, 5));
    const { stdout, status } = cli(root, ["drift", "--check"]);
    expect(status).toBe(2);
    expect(stdout.trimEnd().split("\n").length).toBeLessThanOrEqual(24);
    expect(stdout).toContain("Deck 12 (and 5 plans of it)");
    expect(stdout).not.toContain("Plank");
    expect(cli(root, ["drift", "--verbose"]).stdout).toContain("Plank 12.5");
  });

  it("passes --check on advice alone", () => {
    expect(cli(makeWorkspace(registry(`[x] ${PERMIT}`)), ["drift", "--check"]).status).toBe(0);
  });

  it("gives fixes that hold no source text and work as typed, with no store", () => {
    const hostile = 'Quote "$(id)" & `id`; %PATH% | rope';
    const root = makeWorkspace({
      ...finishedPhases(1, 1),
      ...registry(`[x] ${hostile}`),
      ...note("2020-01-01", [PERMIT]),
    });
    makeBoard(root, { tasks: [{ id: "a", title: hostile }] });
    const kinds = new Set();
    for (let round = 0; round < 10; round++) {
      const [finding] = cli(root, ["drift", "--json"]).json.findings;
      if (!finding) break;
      kinds.add(finding.kind);
      expect(finding.fix).toMatch(/^spine [\w -]+$/);
      expect(cli(root, finding.fix.split(" ").slice(1)).status).toBe(0);
    }
    expect([...kinds]).toEqual(["stale-open", "disagreement", "gone-quiet"]);
    expect(cli(root, ["drift", "--json"]).json.findings).toEqual([]);
  });
});
