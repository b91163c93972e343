import { insertRows, makeBoard, withBoard } from "../support/board.ts";
import { writeFiles } from "../support/workspace.ts";

const times = (count, make) => Array.from({ length: Math.ceil(count) }, (_, index) => make(index + 1));
const lines = (count, make) => `${times(count, make).join("\n")}\n`;
const file = (path, make) => (root, count) => writeFiles(root, { [path]: make(count) });
const files = (share, make) => (root, count) => writeFiles(root, Object.fromEntries(times(count / share, make).flat()));
const registry = (make) => file("pending-tasks.md", make);
const note = (make) => file("context/memory/2026-11-21.md", (count) => `## Open threads\n${make(count)}`);
const roadmap = (make) => file(".planning/ROADMAP.md", make);
const state = (make) => file(".planning/STATE.md", make);
const board = (make) => (root, count) => makeBoard(root, { tasks: times(count, (n) => make(n, count)) });
const day = (n) => new Date(n * 86_400_000).toISOString().slice(0, 10);

/** Workspaces with very many of one thing. Each is written by `(root, count)`. */
export const CROWDS = {
  "equal boxes": registry((count) => lines(count, () => "- [ ] Oil the press")),
  "equal boxes, half ticked": registry((count) => lines(count, (n) => `- [${n % 2 ? "x" : " "}] Oil the press`)),
  "equal boxes under many headings": registry((count) => lines(count / 2, (n) => `## Room ${n}\n- [ ] Oil the press`)),
  "equal steps under many tasks": registry((count) => lines(count / 2, (n) => `- [ ] Mend press ${n}\n  - [ ] Test`)),
  "proven boxes": registry((count) => lines(count, (n) => `- [x] Print poster ${n} — https://example.com/${n}`)),
  "task headings": registry((count) => lines(count, (n) => `## T-${n}: Mend press ${n}\nDepends on: T-${n + 1}`)),
  "one task that waits for all": registry(
    (count) =>
      `- [ ] Open\n  Depends on: ${times(count, (n) => `T-${n}`)}\n${lines(count, (n) => `- T-${n}: Mend ${n}`)}`,
  ),
  "tasks that each close a cycle": registry((count) =>
    lines(count, (n) => `- [ ] T-${n}: Mend press ${n}\n  Depends on: T-${n + 1}, T-1`),
  ),
  "a preamble over many tasks": registry(
    (count) => `${"Items 1-9 done. ".repeat(250)}\n\n${lines(count, (n) => `${n}. Mend press ${n}`)}`,
  ),
  "fields on one line": registry((count) => `## Mend the press\n${"Due: a | ".repeat(count * 8)}`),
  "a wide table": registry((count) => lines(3, (n) => (n === 2 ? "|-" : "|Task").repeat(count))),
  "a long heading over many tasks": registry(
    (count) => `## Done — ${"word ".repeat(20_000)}\n${lines(count, (n) => `- Mend press ${n}`)}`,
  ),
  "a long header over many rows": registry(
    (count) => `|Task|${"word ".repeat(20_000)}|\n|-|-|\n${lines(count, (n) => `|Mend press ${n}|soon|`)}`,
  ),
  "a long task over many steps": registry(
    (count) => `- [ ] Mend ${"word ".repeat(20_000)}\n${lines(count, (n) => `  - [ ] Turn screw ${n}`)}`,
  ),
  "priorities that repeat a long task": registry(
    (count) =>
      `## Priorities\n${lines(count, (n) => `- Mend press ${n}`)}## Shop\n- Mend press ${"word ".repeat(20_000)}`,
  ),
  "a paragraph of many lines": registry((count) => `- [ ] Mend the press\n${lines(count * 4, () => "and oil it")}`),
  "equal threads": note((count) => lines(count, () => "- Oil the press")),
  "threads on one line": note((count) => times(count, (n) => `oil press ${n}`).join("; ")),
  "a long project over many threads": note(
    (count) => `## Project\n${"word ".repeat(20_000)}\n## Open threads\n${lines(count, (n) => `- Mend press ${n}`)}`,
  ),
  "thread sections": note((count) => lines(count, (n) => `## Open threads\n- Mend press ${n}`)),
  "one thread on many days": files(5, (n) => [
    [`context/memory/${day(n)}.md`, "## Deliverables\n- Oiled the press\n## Open threads\n- Oil the press\n"],
  ]),
  clients: files(10, (n) => [
    [`clients/c${n}/pending-tasks.md`, "- [ ] Oil the press\n"],
    [`clients/c${n}/context/memory/2026-11-21.md`, "## Open threads\n- Oil the press\n"],
  ]),
  jobs: files(20, (n) => [[`cron/jobs/j${n}.md`, "---\ntime: '09:00'\n---\nWeigh the ink.\n"]]),
  "front matter keys": file(
    "cron/jobs/a.md",
    (count) => `---\n${lines(Math.min(count, 3000), (n) => `k${n}: 1`)}---\n`,
  ),
  "equal todos": (root, count) =>
    writeFiles(root, {
      ".spine/config.json": JSON.stringify({ surfaces: { "native-tasks": { paths: ["todos.json"] } } }),
      "todos.json": JSON.stringify(times(count, () => ({ content: "Oil the press", status: "pending" }))),
    }),
  phases: roadmap((count) => lines(count, (n) => `### Phase ${n}: Press ${n}\n**Depends on**: Phase ${n - 1}`)),
  "equal phases": roadmap((count) => lines(count, () => "### Phase 1: Press\n- [ ] Phase 1: Press")),
  "phases with one number": roadmap((count) => lines(count, (n) => `### Phase 1: Press ${n}`)),
  "plans of one phase": roadmap(
    (count) => `### Phase 1: Press\n${lines(count, (n) => `- [ ] 01-${n}-PLAN.md — Part ${n}`)}`,
  ),
  milestones: roadmap((count) => lines(count / 2, (n) => `## v${n}.0 Press (Phases 1-${n})\n### Phase ${n}: Press`)),
  "progress rows": roadmap((count) => `|Phase|Status|\n|-|-|\n${lines(count, (n) => `|${n}. Press|Complete|`)}`),
  "phase folders": files(10, (n) => [[`.planning/phases/${n}-press/${n}-01-PLAN.md`, "# Oil the press\n"]]),
  "todo files and their bullets": (root, count) => {
    files(10, (n) => [[`.planning/todos/pending/${n}-oil.md`, `---\ntitle: Oil press ${n}\n---\n`]])(root, count);
    state(() => `## Pending Todos\n${lines(count, (n) => `- Oil press ${n}`)}`)(root);
  },
  "equal blockers": state((count) => `## Blockers\n${lines(count, () => "- The press jams")}`),
  "equal quick tasks": state(
    (count) => `## Quick Tasks Completed\n|#|Description|\n|-|-|\n${lines(count, () => "|1|Oil|")}`,
  ),
  "equal rows": board((n) => ({ id: `r${n}`, title: "Oil the press" })),
  "a ring of parents": board((n, count) => ({ id: `r${n}`, title: `Mend ${n}`, parentId: `r${(n % count) + 1}` })),
  "a row that waits for all": board((n, count) => ({
    id: `r${n}`,
    title: `Mend ${n}`,
    dependsOnTaskIds: JSON.stringify(n === 1 ? times(count, (other) => `r${other}`) : ["r1"]),
  })),
  "an old store's long history": (root, count) =>
    withBoard(
      root,
      (db) => {
        db.exec(
          "CREATE TABLE tasks (id, title); INSERT INTO tasks VALUES (1, 'Oil'); CREATE TABLE task_events (task_id)",
        );
        insertRows(
          db,
          "task_events",
          times(count, () => ({ task_id: "1" })),
        );
      },
      ".command-centre/tasks.db",
    ),
};
