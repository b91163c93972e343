import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openSqlite } from "../../src/core/sqlite.ts";
import { spineAt } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";

export const REGISTRY = "pending-tasks-registry.md";
export const storeIn = (root) => join(root, ".spine", "tasks.db");
export const registry = (...titles) => `# Pending\n\n${titles.map((title) => `- [ ] ${title}\n`).join("")}`;

/** A workspace with two imported tasks, and one made by hand that has a note and a link. */
export async function filled(files = {}, options = {}) {
  const root = makeWorkspace({ [REGISTRY]: registry("Renew the domain", "Order new chairs"), ...files });
  const spine = await spineAt(root, options);
  const { items } = await spine("import");
  const { id } = await spine("create", { title: "Water the plants" });
  await spine("link", { from: id, type: "related", to: items[0].task });
  return { root, spine, id, imported: items.map(({ task }) => task) };
}

/** Runs SQL as another program would. */
export function rawSql(path, sql) {
  const db = openSqlite(path);
  try {
    db.exec(sql);
  } finally {
    db.close();
  }
}

/** Runs SQL with the guards dropped, and puts them back to hide that. */
export function tamper(path, sql) {
  const db = openSqlite(path);
  const triggers = db.prepare("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'").all();
  for (const { name } of triggers) db.exec(`DROP TRIGGER ${name}`);
  db.exec(sql);
  for (const trigger of triggers) db.exec(trigger.sql);
  db.close();
}

export async function confirmed(spine, name, input = {}) {
  return spine(name, { ...input, confirm: (await spine(name, input)).confirm });
}

export async function titles(spine) {
  return (await spine("list", { all: true })).tasks.map(({ title }) => title).sort();
}

/** The files under `.spine` with any of `words` among their bytes, in any letter case. */
export function traces(root, ...words) {
  return readdirSync(join(root, ".spine"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => words.some((word) => readFileSync(path, "latin1").toLowerCase().includes(word.toLowerCase())));
}

/** Another process with the store open. It holds a read transaction until it is sent a line. */
export async function reader(root) {
  const script = `const db = new (require("better-sqlite3"))(process.argv[1]);
    db.exec("BEGIN"); console.log(db.prepare("SELECT count(*) FROM tasks").get());
    process.stdin.on("data", () => db.exec("COMMIT"));`;
  const child = spawn(process.execPath, ["-e", script, storeIn(root)]);
  onTestFinished(async () => {
    child.kill();
    await once(child, "close");
  });
  await once(child.stdout, "data");
  return { finishReading: () => new Promise((resolve) => child.stdin.write("\n", resolve)) };
}
