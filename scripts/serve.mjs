// A running dashboard, for the tests and the benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Starts `spine serve` in `cwd` on a free port. `stop` resolves to its exit code. */
export async function startDashboard(bin, cwd, env) {
  const server = spawn(process.execPath, [bin, "serve", "--port", "0", "--json"], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), exited]);
  const printed = JSON.parse(line);
  if (!printed?.url) throw new Error(`The dashboard did not start: ${line}`);
  const stop = async () => {
    server.kill();
    return (await exited)[0];
  };
  return { ...printed, at: (path) => printed.url.replace("/#", `${path}#`), stop };
}
