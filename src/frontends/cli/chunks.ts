import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/** Each takes time to load, and most commands never call it. */
const LOADED_ON_USE = new Set(["node:child_process", "node:crypto", "node:timers/promises"]);

const modules = new Map<string, { exports: unknown }>();

/** V8 ignores a cache that another version of Node made, and compiles the source as usual. */
export function compileChunk(path: string, cachedData?: Buffer): Script {
  return new Script(`(function (exports, require, module, __filename, __dirname) {${readFileSync(path, "utf8")}\n})`, {
    filename: path,
    cachedData,
  });
}

/** An object that turns into the module when something is first asked of it. */
function onUse(name: string): object {
  const load = (_: object, key: PropertyKey, standIn: object): unknown =>
    Reflect.get(Object.setPrototypeOf(standIn, require(name)), key);
  return Object.create(new Proxy({}, { get: load }));
}

/** `require`, for the bundle's own files. */
export function loadChunk(name: string): unknown {
  if (LOADED_ON_USE.has(name)) return onUse(name);
  if (!name.startsWith("./")) return require(name);
  let module = modules.get(name);
  if (!module) {
    module = { exports: {} };
    modules.set(name, module);
    const path = join(__dirname, name);
    compileChunk(path, readFileSync(`${path}.cache`)).runInThisContext()(
      module.exports,
      loadChunk,
      module,
      path,
      __dirname,
    );
  }
  return module.exports;
}
loadChunk.resolve = require.resolve;
