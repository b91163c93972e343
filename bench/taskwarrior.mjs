import { join } from "node:path";
import { generateTasks, writeBoard, writeFile } from "./data.mjs";
import {
  BARE_NODE,
  folder,
  isInstalled,
  jsonOf,
  outputOf,
  peakMemory,
  sideBySide,
  spine,
  table,
  withoutStore,
} from "./measure.mjs";

function taskwarrior(tasks) {
  const home = folder("taskwarrior");
  writeFile(home, "taskrc", `data.location=${folder("taskwarrior/data")}\nconfirmation=off\nuda.body.type=string\n`);
  const at = "20260901T090000Z";
  const rows = tasks.map(({ id, title, body, open }) =>
    JSON.stringify({
      uuid: id,
      description: title,
      body,
      entry: at,
      modified: at,
      ...(open ? { status: "pending" } : { status: "completed", end: at }),
    }),
  );
  writeFile(home, "in.json", `[\n${rows.join(",\n")}\n]\n`);
  return (args, more) => ({ argv: ["task", ...args], cwd: home, env: { TASKRC: join(home, "taskrc") }, ...more });
}

export default function run(sizes) {
  if (!isInstalled("task"))
    return console.log("\nTaskwarrior is not installed (`apt-get install taskwarrior`), so it is left out.");
  const row = table("Beside Taskwarrior", [
    "Tasks",
    "Job",
    "Spine ms",
    "Taskwarrior ms",
    "Ratio",
    "Spine over `node -e 0`, ms",
    "Spine MiB",
    "Taskwarrior MiB",
  ]);
  for (const size of sizes.length > 0 ? sizes : [1000, 10_000, 100_000]) {
    const tasks = generateTasks(size);
    const root = folder("board");
    writeBoard(root, tasks);
    const task = taskwarrior(tasks);
    const compare = (job, ours, theirs, rounds) => {
      const [spineMs, peerMs, nodeMs] = sideBySide([ours, theirs, BARE_NODE], rounds);
      row(size, job, spineMs, peerMs, spineMs / peerMs, spineMs - nodeMs, peakMemory(ours), peakMemory(theirs));
    };
    compare(
      "first import",
      spine(root, ["import"], withoutStore(root)),
      task(["import", "in.json"], { before: () => folder("taskwarrior/data") }),
      5,
    );
    compare("unchanged import", spine(root, ["import"]), task(["import", "in.json"]), 5);
    compare("`list --json`", spine(root, ["list", "--json"]), task(["status:pending", "export"]), 7);
    const open = jsonOf(spine(root, ["list"])).tasks;
    if (open.length !== JSON.parse(outputOf(task(["status:pending", "export"]))).length)
      throw new Error("The two hold different tasks.");
    compare("`get`", spine(root, ["get", open[open.length >> 1].id]), task([tasks[size >> 1].id, "export"]), 21);
    compare("`create`", spine(root, ["create", "One more"]), task(["add", "One more"]), 21);
  }
}
