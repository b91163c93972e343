import { existsSync } from "node:fs";
import { npm } from "./npm.mjs";

// For a global install from a git URL, npm leaves out the tools that the build needs.
if (!existsSync("node_modules/rolldown")) {
  npm(["install", "--no-global", "--prefix", ".", "--include=dev", "--ignore-scripts", "--no-save"]);
}
await import("./build.mjs");
