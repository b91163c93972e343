import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { BIN, isolatedEnv } from "./spine.ts";

/** The SDK's own client on the built server. `call` gives a tool's answer, or throws its refusal. */
export async function mcpAt(root, env = {}, bin = BIN) {
  const client = new Client({ name: "test-client", version: "1" });
  const server = { command: process.execPath, args: [bin, "mcp"], cwd: root, env: isolatedEnv(root, env) };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => {
    const { isError, content } = await client.callTool({ name, arguments: input });
    const answer = JSON.parse(content[0].text);
    if (isError) throw Object.assign(new Error(answer.error.message), answer.error);
    return answer;
  };
  return { client, call };
}
