// Bundles the commands into dist/. They are CommonJS, which Node starts faster, split so that each loads only what it uses.
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";

const ENTRIES = {
  spine: "src/frontends/cli/main.ts",
  "spine-admin": "src/frontends/admin/main.ts",
  index: "src/frontends/library/index.ts",
};

function sourceDigest() {
  const digest = createHash("sha1");
  const files = readdirSync("src", { recursive: true }).filter((name) => /\.\w+$/.test(name));
  for (const name of files.sort()) digest.update(readFileSync(join("src", name)));
  return digest.digest("base64url");
}

const { version, bin } = JSON.parse(readFileSync("package.json", "utf8"));
rmSync("dist", { recursive: true, force: true });
await build({
  input: Object.fromEntries(Object.entries(ENTRIES).filter(([, path]) => existsSync(path))),
  platform: "node",
  // better-sqlite3 asks for this only when it is not told where its addon is.
  external: ["bindings"],
  transform: { target: "node20", define: { SPINE_BUILD: JSON.stringify({ version, id: sourceDigest() }) } },
  checks: { eval: false },
  output: { dir: "dist", format: "cjs", entryFileNames: "[name].cjs", chunkFileNames: "[name]-[hash].cjs" },
});
for (const path of Object.values(bin)) if (existsSync(path)) chmodSync(path, 0o755);
if (!process.argv.includes("--no-types")) await import("./build-types.mjs");
