import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { isolatedEnv } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";

const USE = `
async function main() {
  const spine = await openSpine({ root: ".", agent: "script" });
  await spine.planCreate({ title: "Plan", titles: ["First"] });
  const { task } = await spine.next();
  const refusal = await spine.done({ id: task?.id ?? "", evidence: "looks good" }).catch((error) => error);
  const { sessions } = await spine.sessionList();
  console.log(task?.title, refusal instanceof SpineError && refusal.code, sessions[0]?.agent);
  spine.close();
}
main();
`;

const MISUSE = `
export async function misuse(spine: Awaited<ReturnType<typeof openSpine>>) {
  // @ts-expect-error: evidence is required
  await spine.done({ id: "T-1" });
  // @ts-expect-error: not a status
  await spine.list({ status: ["finished"] });
  // @ts-expect-error: only the command line takes this
  await spine.import({ verbose: true });
  // @ts-expect-error: only the command line has this
  await spine.mcp();
  // @ts-expect-error: a title is text
  const title: number = (await spine.get({ id: "T-1" })).title;
}
`;

/** The files that the package ships, in a new project, beside links to the dependencies that it declares. */
function packedInstall() {
  execFileSync(process.execPath, ["scripts/build-types.mjs"]);
  const project = makeWorkspace();
  const { files, dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const home = join(project, "node_modules/task-spine");
  for (const path of ["package.json", ...files].filter((path) => existsSync(path)))
    cpSync(path, join(home, path), { recursive: true });
  for (const name of [...Object.keys(dependencies), "@types/node"]) {
    mkdirSync(dirname(join(project, "node_modules", name)), { recursive: true });
    symlinkSync(resolve("node_modules", name), join(project, "node_modules", name), "junction");
  }
  return project;
}

test("an install works and type-checks, from ESM and from CommonJS", () => {
  const project = packedInstall();
  const imports = 'import { openSpine, SpineError } from "task-spine";';
  const compilerOptions = { module: "node16", target: "es2022", strict: true, noEmit: true, types: ["node"] };
  writeFiles(project, {
    "use.mjs": imports + USE,
    "use.cjs": `const { openSpine, SpineError } = require("task-spine");${USE}`,
    "typed.mts": imports + USE + MISUSE,
    "typed.cts": imports + USE + MISUSE,
    "tsconfig.json": JSON.stringify({ compilerOptions, files: ["typed.mts", "typed.cts"] }),
  });
  const node = (cwd, ...args) => spawnSync(process.execPath, args, { cwd, env: isolatedEnv(cwd), encoding: "utf8" });
  for (const script of ["use.mjs", "use.cjs"]) {
    expect(node(makeWorkspace(), join(project, script))).toMatchObject({
      stdout: "First bad-evidence script\n",
      stderr: "",
    });
  }
  expect(node(project, resolve("node_modules/typescript/bin/tsc"))).toMatchObject({ stdout: "", status: 0 });
});
