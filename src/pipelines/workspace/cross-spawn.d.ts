/** Node's own `spawn`, which also finds and quotes for the .cmd shims that npm installs on Windows. */
declare module "cross-spawn" {
  import type { spawn, spawnSync } from "node:child_process";

  const crossSpawn: typeof spawn & { sync: typeof spawnSync };
  export default crossSpawn;
}
