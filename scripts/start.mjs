// Shows the main job on the example workspace. Both commands only read.
import { spawnSync } from "node:child_process";

for (const command of ["import --dry-run", "drift"]) {
  const args = [...command.split(" "), "--root", "fixtures/example"];
  console.log(`\n$ spine ${args.join(" ")}\n`);
  const { status } = spawnSync(process.execPath, ["dist/spine.cjs", ...args], { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
