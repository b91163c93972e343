import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findDate } from "../../src/adapters/dates.ts";
import { instantOf } from "../../src/adapters/instants.ts";
import { proofIn } from "../../src/adapters/proof.ts";
import { leadingStatus } from "../../src/adapters/status-words.ts";
import { checkOutcome, judgeEvidence } from "../../src/core/evidence.ts";
import { findCompletions } from "../../src/core/matching/completions.ts";
import { matchMentions } from "../../src/core/matching/match.ts";
import { operationsFor } from "../../src/frontends/catalogue.ts";
import { invoke } from "../../src/frontends/invoke.ts";
import { readSurface } from "../../src/pipelines/import/read-sources.ts";
import { openWorkspace } from "../../src/pipelines/workspace/workspace.ts";
import { insertRows, withBoard } from "../support/board.ts";
import { writeFiles } from "../support/workspace.ts";
import { CROWDS } from "./crowds.ts";
import { flood, mutate, oddCell, oddJson } from "./mutations.ts";
import { JSONS, ROWS, TEXTS, writeSamples } from "./samples.ts";

const OPERATIONS = new Map(operationsFor("cli").map((operation) => [operation.name, operation]));
const SENTENCES = [
  ...TEXTS.flatMap(([, , text]) => text.split("\n").filter((line) => line.length > 15)),
  ...["12/12 tests passed", "exit 0", "```\nok\n```", "https://example.com/a", "2026-01-02T09:00:00+01:00"],
];
// Longer samples have more places to try.
const WEIGHTED_TEXTS = TEXTS.flatMap((sample) => Array(Math.ceil(sample[2].length / 100)).fill(sample));

async function inWorkspace(root, use) {
  const env = { CLAUDE_CONFIG_DIR: join(root, ".claude-home") };
  const workspace = await openWorkspace({ root, cwd: root, env, clock: () => new Date("2026-11-21T12:00:00Z") });
  try {
    await use((name, input = {}) => invoke(OPERATIONS.get(name), workspace, "cli", input), workspace);
  } finally {
    workspace.close();
  }
}

function checkItems({ items, problems }) {
  for (const { message } of problems) assert.doesNotMatch(message, /^Reading stopped|cannot be used/);
  for (const { title, line, file } of items) {
    assert.match(title, /^\S.{0,119}$/, `the title ${JSON.stringify(title.slice(0, 130))} from ${file}`);
    assert.ok(line === null || line > 0, `a line of ${file}`);
  }
}

/** Imports twice. The second must find nothing new, and the views that build on a plan must all work. */
async function checkPlan(spine) {
  const first = await spine("import");
  checkItems(first);
  const second = await spine("import");
  const changed = second.items.find(({ action }) => !["unchanged", "skip", "conflict"].includes(action));
  assert.equal(changed && `${changed.surface} ${changed.action}: ${changed.reason}`, undefined);
  await spine("drift");
  await spine("sync");
  return first;
}

function writeOddRows(root, random) {
  for (const [path, tables] of Object.entries(ROWS)) {
    rmSync(join(root, path), { force: true });
    const odd = ([column, cell]) => [column, random.below(5) === 0 ? oddCell(random) : cell];
    const fill = (db) => {
      db.pragma("synchronous = OFF");
      for (const [table, row] of Object.entries(tables)) {
        db.exec(`CREATE TABLE ${table} (${Object.keys(row)})`);
        const rows = ["1", "2", "3", "4"].map((id) => ("id" in row ? { ...row, id } : row));
        insertRows(
          db,
          table,
          rows.map((plain) => Object.fromEntries(Object.entries(plain).map(odd))),
        );
      }
    };
    withBoard(root, fill, path);
  }
}

/**
 * The kinds of case. Each takes `{root, index, size, random}`, and gives `{about, run}`. `run` throws on a fault.
 * All cases of a process share `root`.
 */
export const FAMILIES = {
  /** Every source is edited, imported, edited again and imported again. */
  edits: ({ root, random }) => ({
    about: "edited sources",
    async run() {
      rmSync(root, { recursive: true });
      writeSamples(root);
      const examples = ["pending-tasks-registry.md", ".planning/ROADMAP.md", "context/memory/2026-11-17.md"];
      await inWorkspace(root, async (spine) => {
        for (let round = 0; round < 2; round++) {
          for (const path of [...TEXTS.map(([, path]) => path), ...examples])
            writeFiles(root, { [path]: mutate(readFileSync(join(root, path), "utf8"), random) });
          for (const [path, value] of JSONS) writeFiles(root, { [path]: JSON.stringify(oddJson(value, random)) });
          writeOddRows(root, random);
          const preview = await spine("import", { dryRun: true });
          const { items } = await checkPlan(spine);
          assert.deepEqual(items, preview.items);
          const open = items.filter(({ status, kind }) => status === "pending" && kind === "task");
          if (open.length > 0) await spine("done", { id: random.pick(open).task, evidence: "exit 0" });
        }
        assert.equal((await spine("audit")).ok, true);
      });
    },
  }),

  /** One source holds `size` characters of one token. */
  floods({ root, size, random }) {
    const [surface, path, sample] = random.pick(WEIGHTED_TEXTS);
    const { text, about } = flood(sample, size, random);
    return {
      about: `${path}: ${about}`,
      async run() {
        if (!existsSync(join(root, path))) writeSamples(root);
        const overlay = new Map([[path, Buffer.from(text)]]);
        await inWorkspace(root, async (_, workspace) => checkItems(await readSurface(workspace, surface, overlay)));
      },
    };
  },

  /** A workspace holds `size` of one thing. Then its main file loses a line and is reworded. */
  crowds({ root, index, size }) {
    const [about, write] = Object.entries(CROWDS)[index];
    return {
      about,
      async run() {
        rmSync(root, { recursive: true });
        write(root, size);
        await inWorkspace(root, async (spine) => {
          const file = (await checkPlan(spine)).items[0]?.file;
          if (!file?.endsWith(".md")) return;
          writeFiles(root, { [file]: readFileSync(join(root, file), "utf8").replace(/press\b/gi, "$& now") });
          checkItems(await spine("import"));
        });
      },
    };
  },

  /** The rules that read one text, on an edited sentence and on a flooded one. */
  rules({ size, random }) {
    const sentence = random.pick(SENTENCES);
    const flooded = flood(sentence, size, random);
    const texts = [mutate(sentence, random), flooded.text];
    return { about: flooded.about, run: () => texts.forEach((text) => void checkRules(text, sentence)) };
  },
};

function checkRules(text, original) {
  const verdict = judgeEvidence(text, { file: () => undefined, commit: () => undefined });
  assert.ok(verdict.refusal || verdict.value === text.trim());
  assert.equal(checkOutcome(`${text}\nexit 1`), "failed");
  for (const candidate of proofIn(text)) assert.ok(candidate.length > 0 && candidate.length <= 2000);
  const { day } = findDate(text) ?? {};
  if (day) assert.equal(new Date(day).toISOString().slice(0, 10), day);
  assert.match(instantOf(text) ?? "2026-", /^\d{4}-/);
  const status = leadingStatus(text);
  if (status) assert.ok(status.length > 0 && status.start + status.length <= text.length);

  const scope = { body: "", surface: "sessions", kind: "task", client: null, workstream: null, date: null };
  const mentions = [text, original, text].map((title, list) => ({ ...scope, title, list: `${list}`, closed: false }));
  const { matches } = matchMentions([], mentions);
  assert.equal(matches.get(2)?.target, 0);
  findCompletions(
    [{ ...scope, id: "T-1", title: original, since: "2026-01-01" }],
    [{ ...scope, text, date: "2026-01-02" }],
  );
}
