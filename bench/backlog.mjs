import { generateTasks, writeBoard, writeFile } from "./data.mjs";
import { folder, isInstalled, jsonOf, sideBySide, spine, table } from "./measure.mjs";

const CONFIG = `project_name: bench
default_status: To Do
statuses: ["To Do", "In Progress", "Done"]
remote_operations: false
check_active_branches: false
filesystem_only: true
`;

function backlog(tasks) {
  const home = folder("backlog");
  writeFile(home, "backlog/config.yml", CONFIG);
  for (const [index, { title, body, open }] of tasks.entries()) {
    const fields = `id: TASK-${index + 1}\ntitle: ${title}\nstatus: ${open ? "To Do" : "Done"}\ncreated_date: '2026-09-01'`;
    writeFile(home, `backlog/tasks/task-${index + 1} - Task.md`, `---\n${fields}\n---\n\n## Description\n\n${body}\n`);
  }
  return (args) => ({ argv: ["backlog", ...args, "--plain"], cwd: home });
}

export default function run([size = 1000]) {
  if (!isInstalled("backlog"))
    return console.log("\nBacklog.md is not on the PATH (npm: backlog.md), so it is left out.");
  const tasks = generateTasks(size);
  const root = folder("board");
  writeBoard(root, tasks);
  const ids = jsonOf(spine(root, ["import"])).items.map(({ task }) => task);
  const peer = backlog(tasks);
  const word = tasks[0].title.split(" ")[2];
  // Each round takes another open task, so that every write changes something.
  const open = (round) => round * 10;
  const jobs = {
    create: () => [
      ["create", "One more"],
      ["task", "create", "One more"],
    ],
    show: (round) => [
      ["get", ids[open(round)]],
      ["task", "view", `${open(round) + 1}`],
    ],
    "list open": () => [
      ["list", "--limit", `${size * 2}`],
      ["task", "list", "-s", "To Do"],
    ],
    search: () => [
      ["list", "--text", word],
      ["search", word],
    ],
    start: (round) => [
      ["update", ids[open(round)], "--status", "in_progress"],
      ["task", "edit", `${open(round) + 1}`, "-s", "In Progress"],
    ],
    finish: (round) => [
      ["done", ids[open(round)], "--evidence", "exit 0"],
      ["task", "edit", `${open(round) + 1}`, "-s", "Done"],
    ],
  };
  const row = table(`Beside Backlog.md, ${size.toLocaleString("en")} tasks`, [
    "Job",
    "Spine ms",
    "Backlog.md ms",
    "Times as fast",
  ]);
  for (const [job, argsOf] of Object.entries(jobs)) {
    const [ours, theirs] = sideBySide([(round) => spine(root, argsOf(round)[0]), (round) => peer(argsOf(round)[1])], 9);
    row(job, ours, theirs, theirs / ours);
  }
}
