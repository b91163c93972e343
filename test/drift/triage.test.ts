import { describe, expect, it } from "vitest";
import { triageLoop } from "../../src/frontends/cli/triage.ts";
import { Terminal } from "../../src/frontends/text/terminal.ts";
import { startTriage } from "../../src/pipelines/settle/triage.ts";
import { cli } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";
import { note, registry, scene, TODAY } from "./support.ts";

const QUIET = note("2026-01-05", ["Buy new fenders", "Service the outboard engine", "Patch the mainsail"]);

async function triaged(files, keys, lines = []) {
  const at = await scene(files);
  const [pressed, printed] = [[...keys], []];
  const result = await triageLoop(await startTriage(at.spine.workspace), {
    terminal: new Terminal(),
    print: (text) => printed.push(text),
    key: async () => pressed.shift(),
    line: async () => lines.shift(),
  });
  const statuses = (await at.spine("list", { all: true })).tasks.map(({ title, status }) => [title, status]);
  return { ...at, result, shown: printed.join("\n"), statuses: Object.fromEntries(statuses) };
}

describe("triage", () => {
  it("settles, skips and takes back, one key each", async () => {
    const { result, statuses } = await triaged(QUIET, "cc?uuRsd", ["12/12 passed"]);
    expect(statuses).toEqual({
      "Buy new fenders": "reported_done",
      "Service the outboard engine": "pending",
      "Patch the mainsail": "done",
    });
    expect(result).toMatchObject({ skipped: 1, left: 0, imported: expect.stringMatching(/^R-/) });
    expect(result.runs).toHaveLength(2);
  });

  it("puts drift first, and writes nothing until something is settled", async () => {
    const files = { ...QUIET, ...registry("[x] Paint the hull"), ...note(TODAY, ["Paint the hull"]) };
    const { shown, spine, result } = await triaged(files, "nnq");
    expect(shown).toMatch(/1\/4 {2}disagreement[\s\S]*2\/4 {2}gone-quiet/);
    expect(result).toMatchObject({ runs: [], skipped: 4 });
    expect(spine.workspace.hasStore).toBe(false);
  });

  it("stays on a finding whose evidence is refused", async () => {
    const { shown, result } = await triaged(QUIET, "ddq", ["looks good", ""]);
    expect(shown).toContain("That is a claim, not evidence.");
    expect(result).toMatchObject({ runs: [], left: 3 });
  });

  it("points at resolve when there is no terminal", () => {
    const { status, stderr } = cli(makeWorkspace(QUIET), ["triage"]);
    expect(status).toBe(1);
    expect(stderr).toContain("spine resolve");
  });
});
