import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { read } from "../../src/adapters/command-centre/index.ts";
import { readWith } from "../support/adapter.ts";
import { withBoard } from "../support/board.ts";
import { makeWorkspace } from "../support/workspace.ts";

const EXAMPLE = join(import.meta.dirname, "../../fixtures/example");

it("finds in the example board what its SQL says, and leaves no side files", async () => {
  const rebuilt = makeWorkspace();
  withBoard(rebuilt, (db) => db.exec(readFileSync(join(EXAMPLE, ".command-centre/data.sql"), "utf8")));
  const found = await readWith(read, EXAMPLE);
  expect(found.problems).toEqual([]);
  expect(found).toEqual(await readWith(read, rebuilt));
  expect(readdirSync(join(EXAMPLE, ".command-centre")).sort()).toEqual(["data.db", "data.sql"]);
});
