// npm run bench [-- suite [argument...]]. Prints Markdown tables; docs/benchmarks.md gives the method.
import { cpus } from "node:os";
import { BARE_NODE, sideBySide } from "./measure.mjs";

const SUITES = ["taskwarrior", "backlog", "workspaces", "shapes", "commands", "dashboard"];
const [named, ...args] = process.argv.slice(2);
if (named && !SUITES.includes(named)) throw new Error(`The suites are: ${SUITES.join(", ")}.`);

console.log(
  `${cpus().length} x ${cpus()[0].model}, Node ${process.version}, \`node -e 0\` ${sideBySide([BARE_NODE], 21)[0].toFixed(0)} ms`,
);
for (const suite of named ? [named] : SUITES)
  await (await import(`./${suite}.mjs`)).default(args.map((arg) => Number(arg) || arg));
