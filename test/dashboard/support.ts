import { onTestFinished } from "vitest";
import { startDashboard } from "../../scripts/serve.mjs";
import { BIN, isolatedEnv } from "../support/spine.ts";

export const REGISTRY = "pending-tasks.md";

/** A running dashboard on `root`, stopped when the test ends. `call` resolves to an operation's answer. */
export async function dashboardAt(root) {
  const server = await startDashboard(BIN, root, isolatedEnv(root));
  onTestFinished(server.stop);
  const call = async (name, input = {}) => {
    const headers = { authorization: `Bearer ${server.token}` };
    const url = `http://127.0.0.1:${server.port}/api/${name}`;
    return (await fetch(url, { method: "POST", headers, body: JSON.stringify(input) })).json();
  };
  return { ...server, call };
}
