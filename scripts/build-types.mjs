// Writes the library's type declarations to dist/types.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";

const options = ["--declaration", "--emitDeclarationOnly", "--noCheck", "--outDir", "dist/types"];
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...options], { stdio: "inherit" });
// The library is CommonJS, and its types must say so for `require` to type-check.
writeFileSync("dist/types/package.json", '{ "type": "commonjs" }\n');
