// Bundles the commands into dist/. They are CommonJS, which Node starts faster, split so that each loads only what it uses.
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { build } from "rolldown";

const ENTRIES = {
  main: "src/frontends/cli/main.ts",
  "spine-admin": "src/frontends/admin/main.ts",
  index: "src/frontends/library/index.ts",
  "web-worker": "src/frontends/web/server/worker.ts",
};

/** With their imports, these are what every hook and every command loads: two files in place of twenty. */
const EVERY_START = [
  {
    name: "common",
    test: /[\\/](workspace[\\/]workspace|sessions[\\/]caller|cli[\\/]output|core[\\/](rules|item)|frontends[\\/]invoke|store[\\/]task-queries|capture[\\/]waiting)\.ts$/,
  },
  { name: "commands", test: /[\\/]frontends[\\/](catalogue|cli[\\/]run)\.ts$/ },
];

function sourceDigest() {
  const digest = createHash("sha1");
  const files = readdirSync("src", { recursive: true }).filter((name) => /\.\w+$/.test(name));
  for (const name of files.sort()) digest.update(readFileSync(join("src", name)));
  return digest.digest("base64url");
}

const bundleAlone = (input, file) => build({ input, platform: "node", output: { file, format: "cjs" } });

/** Saves each chunk's bytecode, with every function compiled, for the launcher to load. */
function writeCodeCaches() {
  const { compileChunk } = createRequire(import.meta.url)("../dist/chunks.cjs");
  rmSync("dist/chunks.cjs");
  const paths = readdirSync("dist")
    .filter((name) => name.endsWith(".cjs") && !Object.values(bin).includes(`dist/${name}`))
    .map((name) => join("dist", name));
  setFlagsFromString("--no-lazy");
  const scripts = paths.map((path) => compileChunk(path));
  // A cache is accepted only under the flags that it was saved with.
  setFlagsFromString("--lazy");
  for (const [index, script] of scripts.entries()) writeFileSync(`${paths[index]}.cache`, script.createCachedData());
}

const { version, bin } = JSON.parse(readFileSync("package.json", "utf8"));
rmSync("dist", { recursive: true, force: true });
await build({
  input: Object.fromEntries(Object.entries(ENTRIES).filter(([, path]) => existsSync(path))),
  platform: "node",
  // better-sqlite3 asks for this only when it is not told where its addon is.
  external: ["bindings"],
  transform: { target: "node20", define: { SPINE_BUILD: JSON.stringify({ version, id: sourceDigest() }) } },
  checks: { eval: false, ineffectiveDynamicImport: false },
  output: {
    dir: "dist",
    format: "cjs",
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name]-[hash].cjs",
    dynamicImportInCjs: false,
    codeSplitting: { groups: EVERY_START },
  },
});
await bundleAlone("src/frontends/cli/chunks.ts", "dist/chunks.cjs");
writeCodeCaches();
await bundleAlone("src/frontends/cli/launcher.ts", bin.spine);
await import("./build-page.mjs");
for (const path of Object.values(bin)) if (existsSync(path)) chmodSync(path, 0o755);
if (!process.argv.includes("--no-types")) await import("./build-types.mjs");
