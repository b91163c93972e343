import { execFileSync } from "node:child_process";

/** Tests run the built commands, so they are built first. */
export default function build() {
  execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { stdio: "inherit" });
}
