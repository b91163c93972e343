import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf, SpineError } from "../core/errors.ts";
import { findDrift } from "./drift/drift.ts";
import { previewImport } from "./import/import.ts";
import { existingFolder } from "./workspace/root.ts";
import { workspaceAt } from "./workspace/workspace.ts";

const GOLDEN_FILE = "spine.golden.json";
const DEFAULT_NOW = "2027-01-01T12:00:00.000Z";
const SECTIONS = ["items", "suggestions", "problems", "findings"] as const;

type Golden = { now: string } & Record<(typeof SECTIONS)[number], unknown[]>;

export interface Difference {
  section: string;
  /** missing: in the golden file only. unexpected: in the workspace only. */
  change: "missing" | "unexpected";
  value: unknown;
}

export interface CheckResult {
  golden: string;
  updated: boolean;
  differences: Difference[];
}

/** Runs `work` with these variables set in the process, since Node's zone and git both read them from there. */
async function withEnv<Result>(variables: Record<string, string>, work: () => Promise<Result>): Promise<Result> {
  const before = Object.keys(variables).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, variables);
  try {
    return await work();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

/** The plan and findings of a folder alone: no store, no repository, no home folder, UTC and a fixed clock. */
function observe(root: string, now: string): Promise<Golden> {
  const nowhere = join(root, ".spine", "absent");
  return withEnv({ TZ: "UTC", GIT_DIR: nowhere }, async () => {
    const env = { CLAUDE_CONFIG_DIR: join(root, ".claude-home") };
    const workspace = await workspaceAt(
      { root, checkout: root },
      { db: nowhere, actor: "check", env, clock: () => new Date(now) },
    );
    try {
      const { items, suggestions, problems } = await previewImport(workspace);
      return { now, items, suggestions, problems, findings: (await findDrift(workspace)).findings };
    } finally {
      workspace.close();
    }
  });
}

/** One entry a line, so that a change shows as one line in a review. */
function serialised(golden: Golden): string {
  const sections = SECTIONS.map(
    (name) => `  "${name}": [${golden[name].map((entry) => `\n    ${JSON.stringify(entry)}`).join()}\n  ]`,
  );
  return `{\n  "now": "${golden.now}",\n${sections.join(",\n")}\n}\n`;
}

function readGolden(path: string): Golden {
  try {
    const golden = JSON.parse(new TextDecoder().decode(readFileSync(path))) as Golden;
    if (Number.isNaN(Date.parse(golden.now)) || !SECTIONS.every((name) => Array.isArray(golden[name])))
      throw new Error("a section is missing");
    return golden;
  } catch (error) {
    throw new SpineError(
      "bad-golden",
      `${path} is no golden file: ${messageOf(error)}.`,
      "Delete it, and run the check with --update.",
    );
  }
}

function differencesOf(expected: Golden | undefined, actual: Golden): Difference[] {
  return SECTIONS.flatMap((section) => {
    const only = (values: unknown[], others: unknown[], change: Difference["change"]): Difference[] => {
      const counts = new Map<string, number>();
      for (const text of others.map((value) => JSON.stringify(value))) counts.set(text, (counts.get(text) ?? 0) + 1);
      return values.flatMap((value) => {
        const text = JSON.stringify(value);
        const left = counts.get(text) ?? 0;
        counts.set(text, left - 1);
        return left > 0 ? [] : [{ section, change, value }];
      });
    };
    const golden = expected?.[section] ?? [];
    return [...only(golden, actual[section], "missing"), ...only(actual[section], golden, "unexpected")];
  });
}

export async function checkFixture(
  cwd: string,
  input: { fixture: string; update?: boolean | undefined; now?: string | undefined },
): Promise<CheckResult> {
  const root = existingFolder(resolve(cwd, input.fixture));
  const path = join(root, GOLDEN_FILE);
  const expected = existsSync(path) ? readGolden(path) : undefined;
  if (!expected && !input.update)
    throw new SpineError(
      "no-golden",
      `${input.fixture} has no ${GOLDEN_FILE}.`,
      "Run the check with --update, and commit that file.",
    );
  const now = input.now ?? expected?.now ?? DEFAULT_NOW;
  if (!/^\d{4}-\d\d-\d\d(T.*(Z|[+-]\d\d:\d\d))?$/.test(now) || Number.isNaN(Date.parse(now))) {
    throw new SpineError("bad-date", `"${now}" is not a time with its zone.`, `Write it as ${DEFAULT_NOW}.`);
  }
  const actual = await observe(root, new Date(now).toISOString());
  if (input.update) writeFileSync(path, serialised(actual));
  return {
    golden: join(input.fixture, GOLDEN_FILE).replaceAll("\\", "/"),
    updated: input.update ?? false,
    differences: differencesOf(expected, actual),
  };
}
