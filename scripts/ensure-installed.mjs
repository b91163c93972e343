// Lets `npm start`, `npm test` and `npm run bench` work on a fresh clone.
import { existsSync } from "node:fs";
import { npm } from "./npm.mjs";

if (!existsSync("node_modules/vitest")) npm(["ci", "--include=dev"]);
