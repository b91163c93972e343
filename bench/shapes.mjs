import { execFileSync } from "node:child_process";
import { generateTasks, generator, writeBoard, writeFile } from "./data.mjs";
import { folder, peakMemory, sideBySide, spine, table, withoutStore } from "./measure.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const dayAt = (index) => new Date(Date.UTC(2027, 0, 1 - index)).toISOString().slice(0, 10);

function checklist(root, count) {
  const { title } = generator();
  writeFile(
    root,
    "pending-tasks.md",
    times(count, (index) => `- [${index % 10 < 7 ? " " : "x"}] ${title()}\n`).join(""),
  );
}

/** Each makes a workspace of a given size, and names the larger size that it is timed at. */
const SHAPES = {
  "registry, checklist items": [40_000, checklist],
  "registry, rows of one table": [
    40_000,
    (root, count) => {
      const { title } = generator();
      const rows = times(count, (index) => `| ${index + 1} | ${title()} | ${index % 10 < 7 ? "Pending" : "Done"} |\n`);
      writeFile(root, "pending-tasks.md", `| # | Task | Status |\n| - | - | - |\n${rows.join("")}`);
    },
  ],
  "planning, small files": [
    20_000,
    (root, count) => {
      const { title } = generator();
      const names = times(count / 10, title);
      writeFile(
        root,
        ".planning/ROADMAP.md",
        names.map((name, index) => `- [ ] Phase ${index + 1}: ${name}\n`).join(""),
      );
      for (const [index, name] of names.entries()) {
        const stem = `.planning/phases/${index + 1}-${name.toLowerCase().replaceAll(" ", "-")}/${index + 1}`;
        for (const file of times(10, (n) => `${stem}-0${(n >> 1) + 1}-${n % 2 ? "SUMMARY" : "PLAN"}.md`))
          writeFile(root, file, `# ${title()}\n`);
      }
    },
  ],
  "daily notes, mentions": [
    50_000,
    (root, count) => {
      const { title, pick, random } = generator();
      let live = times(20, title);
      for (let day = count / 20; day > 0; day--) {
        live = live.map((thread) => (random() < 0.4 ? title() : thread));
        const threads = live.map(
          (thread) =>
            `- ${pick(["", "", "Still need to: ", "Carried over: "])}${thread}${pick(["", " soon", " (asked again)"])}\n`,
        );
        writeFile(
          root,
          `context/memory/${dayAt(day)}.md`,
          `## Session 1\n\n### Deliverables\n- ${title()}\n\n### Open threads\n${threads.join("")}`,
        );
      }
    },
  ],
  "cron runs": [
    1_000_000,
    (root, count) => {
      for (let job = 0; job < 10; job++)
        writeFile(root, `cron/jobs/job-${job}.md`, "---\ntime: every_5m\n---\nCheck.\n");
      writeBoard(
        root,
        [],
        times(count, (index) => [`job-${index % 10}`, new Date(Date.now() - (count - index) * 30_000).toISOString()]),
      );
    },
  ],
  "commits beside 500 open tasks": [
    100_000,
    (root, count) => {
      checklist(root, 700);
      const { title } = generator(2);
      const commit = (index) =>
        `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1_790_000_000 + index * 60} +0000\ndata <<END\n${title()}\nEND\n`;
      execFileSync("git", ["init", "-q", "-b", "main"], { cwd: root });
      execFileSync("git", ["fast-import", "--quiet"], { cwd: root, input: times(count, commit).join("") });
    },
  ],
  "board rows in one dependency chain": [
    100_000,
    (root, count) =>
      writeBoard(
        root,
        generateTasks(count).map((task, index, all) => ({ ...task, after: all[index - 1]?.id })),
      ),
  ],
  "board rows": [1_000_000, (root, count) => writeBoard(root, generateTasks(count))],
};

/** Each shape at a quarter of its size and at all of it, so that growth shows. `only` picks shapes by a word. */
export default function run([only = ""]) {
  const commands = ["import", "drift", "sync", "ready"];
  const row = table("Shapes of workspace, ms", [
    "Shape",
    "Size",
    "First `import`",
    "Its MiB",
    ...commands.map((name) => `\`${name}\``),
  ]);
  for (const [shape, [largest, make]] of Object.entries(SHAPES).filter(([name]) => name.includes(only))) {
    for (const size of [largest / 4, largest]) {
      const root = folder("shape");
      make(root, size);
      const first = spine(root, ["import"], withoutStore(root));
      row(
        shape,
        size,
        ...sideBySide([first], 1),
        peakMemory(first),
        ...sideBySide(
          commands.map((name) => spine(root, [name])),
          1,
        ),
      );
    }
  }
}
