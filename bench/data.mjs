import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";

const SYLLABLES = "ka lo mi ren tu sha vor pel din gra os ny fe bu wick ton mar ze il qua".split(" ");
const VERBS = "Fix Review Draft Send Order Migrate Check Publish Renew Measure".split(" ");

/** Seeded, so that every run and every tool gets the same data. */
export function generator(seed = 1) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const pick = (values) => values[Math.floor(random() * values.length)];
  const words = (count) =>
    Array.from({ length: count }, () => pick(SYLLABLES) + pick(SYLLABLES) + pick(SYLLABLES)).join(" ");
  const uuid = () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => pick("0123456789abcdef"));
  return { random, pick, words, uuid, title: () => `${pick(VERBS)} the ${words(4)}` };
}

/** Tasks with 200-character bodies, 70% of them open. */
export function generateTasks(count) {
  const { uuid, title, words } = generator();
  return Array.from({ length: count }, (_, index) => ({
    id: uuid(),
    title: title(),
    body: `${words(30).slice(0, 199)}.`,
    open: index % 10 < 7,
  }));
}

export function writeFile(root, path, content) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}

/** A Command Centre board holding `tasks` and `runs`, which are [job, ISO time]. */
export function writeBoard(root, tasks, runs = []) {
  mkdirSync(join(root, ".command-centre"), { recursive: true });
  const db = new Database(join(root, ".command-centre/data.db"));
  db.pragma("journal_mode = WAL");
  db.exec(`
    CREATE TABLE tasks (id TEXT PRIMARY KEY, title, description, status, level, parentId, columnOrder, createdAt, updatedAt,
      completedAt, clientId, projectSlug, cronJobSlug, phaseNumber, gsdStep, dependsOnTaskIds);
    CREATE TABLE task_outputs (taskId, filePath, relativePath);
    CREATE TABLE cron_runs (id INTEGER PRIMARY KEY, jobSlug, startedAt, completedAt, result, exitCode)`);
  const at = "2026-09-01T09:00:00.000Z";
  const addTask = db.prepare(
    "INSERT INTO tasks VALUES (?, ?, ?, ?, 'task', NULL, ?, ?, ?, ?, NULL, NULL, NULL, NULL, NULL, ?)",
  );
  const addRun = db.prepare("INSERT INTO cron_runs VALUES (NULL, ?, ?, ?, 'success', 0)");
  db.transaction(() => {
    for (const [index, { id, title, body, open, after }] of tasks.entries()) {
      addTask.run(
        id,
        title,
        body,
        open ? "backlog" : "done",
        index,
        at,
        at,
        open ? null : at,
        after ? JSON.stringify([after]) : null,
      );
    }
    for (const [job, time] of runs) addRun.run(job, time, time);
  })();
  db.close();
}
