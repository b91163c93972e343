import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { BARE_NODE, folder, median, outputOf, sideBySide, spine, table } from "./measure.mjs";

/** Times copies of the workspaces in a folder: real ones, if you have them. */
export default function run([parent = "fixtures"]) {
  const names = readdirSync(parent).filter((name) => existsSync(join(parent, name, ".planning")));
  const ratios = names.map((name) => {
    const [fresh, imported] = [folder("fresh"), folder("imported")];
    for (const copy of [fresh, imported]) cpSync(join(parent, name), copy, { recursive: true });
    outputOf(spine(imported, ["import"]));
    const [bare, ...times] = sideBySide(
      [BARE_NODE, spine(fresh, ["import", "--dry-run"]), spine(imported, ["drift"])],
      7,
    );
    return times.map((time) => [time, time / bare]);
  });
  const row = table(`${names.length} workspaces`, [
    "Job",
    "Median ms",
    "Median, times `node -e 0`",
    "Slowest, times `node -e 0`",
  ]);
  for (const [index, job] of ["first dry run", "`drift`, unchanged"].entries()) {
    const column = (part) => ratios.map((times) => times[index][part]);
    row(job, median(column(0)), median(column(1)), Math.max(...column(1)));
  }
}
