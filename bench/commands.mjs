import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { generateTasks, writeBoard } from "./data.mjs";
import { BARE_NODE, BIN, ENV, folder, jsonOf, median, sideBySide, spine, table } from "./measure.mjs";

const ROUNDS = 3;

/** Each gives the arguments for a round. `open()` is an open task that nothing has touched. */
function commandsFor(open, word) {
  const plain =
    "ready history status runs log drift sync reap claims statusline snapshot audit rebuild reconcile export".split(
      " ",
    );
  return {
    ...Object.fromEntries(plain.map((name) => [name, () => [name]])),
    "list --text": () => ["list", "--text", word],
    update: () => ["update", open(), "--status", "in_progress"],
    done: () => ["done", open(), "--evidence", "exit 0"],
    link: () => ["link", open(), open(), "--type", "blocks"],
    merge: () => ["merge", open(), open()],
    verify: () => ["verify", open(), "--outcome", "verified"],
    "goal-brief": () => ["goal-brief", open()],
    "plan create": () => ["plan", "create", "Goal", "One", "Two"],
    "flow start": () => ["flow", "start", open()],
    "bulk cancel (preview)": () => ["bulk", "cancel", "--status", "pending"],
  };
}

function hooksFor(root) {
  const event = (name, more) => (round) => ({
    session_id: `0000000${round}-bench`,
    cwd: root,
    hook_event_name: name,
    ...more,
  });
  const tool = (name, input, response) =>
    event("PostToolUse", { tool_name: name, tool_input: input, tool_response: response });
  return {
    SessionStart: event("SessionStart", { source: "startup" }),
    Edit: tool("Edit", { file_path: join(root, "notes.md") }, {}),
    TaskCreate: tool("TaskCreate", { subject: "A step" }, { task: { id: "1" } }),
    SessionEnd: event("SessionEnd", { reason: "other" }),
  };
}

async function timeTools(root, open, word) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp"], cwd: root, env: ENV }),
  );
  const withId = (more) => () => ({ id: open(), ...more });
  const tools = {
    get: withId(),
    goal_brief: withId(),
    ...Object.fromEntries(
      ["list", "ready", "history", "plan_show", "claims", "session_list", "drift", "next"].map((name) => [
        name,
        () => ({}),
      ]),
    ),
    "list (text)": () => ({ text: word }),
    create: () => ({ title: "One more" }),
    done: withId({ evidence: "exit 0" }),
  };
  const times = {};
  for (const [name, input] of Object.entries(tools)) {
    const samples = [];
    while (samples.length < (name === "drift" ? ROUNDS : 21)) {
      const started = performance.now();
      const { isError, content } = await client.callTool({ name: name.split(" ")[0], arguments: input() });
      if (isError) throw new Error(content[0].text);
      samples.push(performance.now() - started);
    }
    times[`MCP \`${name}\`, one call`] = median(samples);
  }
  await client.close();
  return times;
}

async function timeAll(size) {
  const root = folder("commands");
  const tasks = generateTasks(size);
  writeBoard(root, tasks);
  jsonOf(spine(root, ["import"]));
  const ids = jsonOf(spine(root, ["list"])).tasks.map(({ id }) => id);
  const open = () => ids.pop();
  const word = tasks[size >> 1].title.split(" ").slice(2, 4).join(" ");
  jsonOf(spine(root, ["plan", "create", "Goal", "One", "Two"]));
  const times = await timeTools(root, open, word);
  for (const [name, payload] of Object.entries(hooksFor(root))) {
    const [hook, bare] = sideBySide(
      [(round) => spine(root, ["hook"], { input: JSON.stringify(payload(round)) }), BARE_NODE],
      9,
    );
    times[`hook ${name}, over \`node -e 0\``] = hook - bare;
  }
  for (const [name, args] of Object.entries(commandsFor(open, word)))
    [times[`\`${name}\``]] = sideBySide([() => spine(root, args())], ROUNDS);
  return times;
}

/** The commands, hooks and MCP tools that the peers have no match for. */
export default async function run(chosen) {
  const sizes = chosen.length > 0 ? chosen : [1000, 100_000];
  const columns = [];
  for (const size of sizes) columns.push(await timeAll(size));
  const row = table("Other commands, ms", ["What", ...sizes.map((size) => `${size.toLocaleString("en")} tasks`)]);
  for (const name of Object.keys(columns[0])) row(name, ...columns.map((times) => times[name]));
}
