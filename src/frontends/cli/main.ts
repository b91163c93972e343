import { parseArgs } from "node:util";

const ABOUT =
  "One store for the tasks that your coding agents scatter.\nStart with `spine drift` or `spine import --dry-run`; neither writes anything.";

const HOOKS = ["hook", "statusline", "flow guard"] as const;
const TEXT = { type: "string" } as const;

/** The hooks run at every step of an agent and must never fail it, so they pass by the command-line parser. */
async function ranAsHook(args: string[]): Promise<boolean> {
  if (!args.some((arg) => arg === "hook" || arg === "statusline" || arg === "guard")) return false;
  const { values, positionals } = parseArgs({ args, strict: false, options: { root: TEXT, db: TEXT, actor: TEXT } });
  const command = HOOKS.find((name) => `${positionals.join(" ")} `.startsWith(`${name} `));
  if (!command || values.help || values.h) return false;
  const [root, db, actor] = [values.root, values.db, values.actor].map((value) =>
    typeof value === "string" ? value : undefined,
  );
  const { runHook } = await import("../hooks/run.ts");
  await runHook(command, { root, db, actor, json: values.json === true }).catch(() => {});
  return true;
}

async function main(args: string[]): Promise<void> {
  if (await ranAsHook(args)) return;
  const [{ groupsFor }, { runCli }] = await Promise.all([import("../catalogue.ts"), import("./run.ts")]);
  await runCli("spine", ABOUT, groupsFor("cli"), args);
}

void main(process.argv.slice(2));
