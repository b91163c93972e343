// Kills the built command at random moments of import, undo, snapshot and restore. After each kill the store must
// open, audit clean, and hold every write that was acknowledged.
// Usage: node scripts/crash-test.mjs [kills] [seed]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";

const BIN = fileURLToPath(new URL("../dist/spine.cjs", import.meta.url));
const BATCH = 1500;
const KILLS_PER_STORE = 20;
const [wanted = 200, seed = 1] = process.argv.slice(2).map(Number);

let draws = 0;
const random = () => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;

/** Resolves to the command's result, or to undefined if it was killed first. */
function spine(root, args, killAfterMs) {
  const env = { ...process.env, SPINE_DB: "", CLAUDE_CONFIG_DIR: join(root, ".claude-home") };
  const child = spawn(process.execPath, [BIN, ...args, "--root", root, "--json"], { env });
  const timer = killAfterMs === undefined ? undefined : setTimeout(() => child.kill("SIGKILL"), killAfterMs);
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
  return new Promise((resolve, reject) => {
    child.on("close", (status, signal) => {
      clearTimeout(timer);
      if (signal === "SIGKILL") resolve(undefined);
      else if (status === 0) resolve(JSON.parse(output));
      else reject(new Error(`spine ${args.join(" ")} exited with ${status ?? signal}: ${output}`));
    });
  });
}

function idsIn(path) {
  const db = new Database(path, { readonly: true });
  const ids = new Set(db.prepare("SELECT id FROM tasks").pluck().all());
  db.close();
  return ids;
}

/** A workspace, with the tasks whose creation was acknowledged. */
class Subject {
  root = mkdtempSync(join(tmpdir(), "spine-crash-"));
  path = join(this.root, ".spine", "tasks.db");
  acknowledged = [];
  batches = 0;

  run = (...args) => spine(this.root, args);
  count = () => idsIn(this.path).size;

  async create() {
    const { id } = await this.run("create", `By hand ${this.acknowledged.length}`);
    this.acknowledged.push(id);
  }

  /** Replaces the registry's entries with new ones, and imports nothing. */
  writeBatch() {
    const first = ++this.batches * BATCH;
    const lines = Array.from({ length: BATCH }, (_, index) => `- [ ] Pay invoice ${first + index}\n`);
    writeFileSync(join(this.root, "pending-tasks-registry.md"), `# Pending\n\n${lines.join("")}`);
  }

  /** The change in the number of tasks is all or nothing, and all if it was acknowledged. */
  allOrNothing(change) {
    const before = this.count();
    return (finished) => assert((finished ? [change] : [0, change]).includes(this.count() - before), "half a write");
  }
}

// Each prepares the store, and returns the command to kill and a check of its own.
const VICTIMS = {
  async import(subject) {
    subject.writeBatch();
    return [["import"], subject.allOrNothing(BATCH)];
  },
  async undo(subject) {
    subject.writeBatch();
    const { run } = await subject.run("import");
    return [["undo", run], subject.allOrNothing(-BATCH)];
  },
  async snapshot(subject) {
    const check = async () => {
      const { snapshots } = await subject.run("snapshots");
      if (snapshots.length > 0) await subject.run("restore", snapshots[0].file);
    };
    return [["snapshot"], check];
  },
  async restore(subject) {
    const { file } = await subject.run("snapshot");
    const { id: later } = await subject.run("create", "After the snapshot");
    const { confirm } = await subject.run("restore", file);
    const check = async (finished) => {
      if (idsIn(subject.path).has(later)) return assert(!finished, "an acknowledged restore did not happen");
      const { snapshots } = await subject.run("snapshots");
      assert(idsIn(join(subject.root, snapshots[0].file)).has(later), "the present was not saved before the restore");
    };
    return [["restore", file, "--confirm", confirm], check];
  },
};

const names = Object.keys(VICTIMS);
const kills = Object.fromEntries(names.map((name) => [name, 0]));
const lastedMs = {};
let total = 0;

while (total < wanted) {
  const subject = new Subject();
  try {
    const started = performance.now();
    await subject.create();
    const startUpMs = (performance.now() - started) * 0.6;
    for (const end = Math.min(wanted, total + KILLS_PER_STORE); total < end; ) {
      const name = names[total % names.length];
      const [args, check] = await VICTIMS[name](subject);
      // With another connection open, the WAL outlives the killed process.
      const bystander = random() < 0.5 ? new Database(subject.path) : undefined;
      bystander?.prepare("SELECT 1 FROM tasks").get();
      // The first of each kind runs to its end, to learn how long it takes.
      const delay = lastedMs[name] && startUpMs + random() * (lastedMs[name] * 1.1 - startUpMs);
      const began = performance.now();
      const finished = (await spine(subject.root, args, delay)) !== undefined;
      lastedMs[name] = finished ? performance.now() - began : Math.max(lastedMs[name], delay);
      await subject.run("audit");
      await check(finished);
      await subject.create();
      const ids = idsIn(subject.path);
      assert.deepEqual(
        subject.acknowledged.filter((id) => !ids.has(id)),
        [],
        "acknowledged writes were lost",
      );
      bystander?.close();
      if (finished) continue;
      kills[name]++;
      total++;
    }
  } catch (error) {
    console.error(`Failed after ${total} kills with seed ${seed}. The workspace is kept at ${subject.root}`);
    throw error;
  }
  rmSync(subject.root, { recursive: true });
}
console.log(JSON.stringify({ survived: total, kills }));
