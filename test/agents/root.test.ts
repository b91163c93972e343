import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { locate } from "../../src/pipelines/workspace/root.ts";
import { hooksAt } from "../support/hooks.ts";
import { cli, commitAll, git } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";

const FILES = {
  "CLAUDE.md": "",
  "app/CLAUDE.md": "",
  "clients/acme/CLAUDE.md": "",
  "clients/acme/projects/briefs/site/.planning/STATE.md": "",
};
const titles = (folder, ...flags) => cli(folder, ["list", "--json", ...flags]).json.tasks.map(({ title }) => title);

function withWorktree(root, path = join(makeWorkspace(), "tree")) {
  commitAll(root);
  git(root, "worktree", "add", "-q", path);
  return path;
}

test("client and project folders lead to the root before it has a store", () => {
  const root = makeWorkspace(FILES);
  for (const folder of ["clients/acme", "clients/acme/projects/briefs/site"]) {
    expect(locate(join(root, folder), undefined)).toEqual({ root, checkout: root });
    expect(locate(root, folder).root).toBe(root);
  }
});

test.each(["outside", "inside"])("every folder of a worktree %s the root shares its store", (where) => {
  const root = makeWorkspace(FILES);
  const tree = withWorktree(root, where === "inside" ? join(root, ".claude/worktrees/a") : undefined);
  mkdirSync(join(tree, "only/here"), { recursive: true });
  cli(tree, ["create", "From the worktree"]);
  for (const folder of ["app", "clients/acme", "only/here"]) {
    expect(locate(join(tree, folder), undefined)).toEqual({ root, checkout: tree });
  }
  expect(locate(root, tree)).toEqual({ root, checkout: tree });
  expect(titles(root)).toEqual(["From the worktree"]);
  expect(existsSync(join(tree, ".spine"))).toBe(false);
});

test("a workspace below the top of its repository is found from a worktree", () => {
  const top = makeWorkspace({ "os/CLAUDE.md": "" });
  const tree = withWorktree(top);
  expect(locate(join(tree, "os"), undefined)).toEqual({ root: join(top, "os"), checkout: join(tree, "os") });
});

test("a client that is a repository of its own shares the store, and so do its worktrees", () => {
  const root = makeWorkspace(FILES);
  const tree = withWorktree(join(root, "clients/acme"));
  expect([tree, join(root, "clients/acme")].map((folder) => locate(folder, undefined).root)).toEqual([root, root]);
});

test("the worktrees of a bare repository share one store", () => {
  const [source, home] = [makeWorkspace(FILES), makeWorkspace()];
  commitAll(source);
  git(home, "clone", "-q", "--bare", source, "repo.git");
  for (const name of ["a", "b"]) git(join(home, "repo.git"), "worktree", "add", "-q", join(home, name));
  cli(join(home, "a"), ["create", "Shared"]);
  expect(titles(join(home, "b/app"))).toEqual(["Shared"]);
});

test("another repository inside a workspace keeps to itself", () => {
  const root = makeWorkspace({ ...FILES, "vendor/lib/a": "" });
  cli(root, ["create", "Outer"]);
  commitAll(join(root, "vendor/lib"));
  expect(titles(join(root, "vendor/lib"))).toEqual([]);
});

test("a file has one name in every worktree, for claims and for evidence", () => {
  const root = makeWorkspace(FILES);
  const tree = withWorktree(root, join(root, ".claude/worktrees/a"));
  const { id } = cli(root, ["create", "A", "--json"]).json;
  cli(root, ["claim", "app/new.ts"]);
  writeFiles(tree, { "app/new.ts": "" });
  expect(hooksAt(root).tool("Write", { file_path: join(tree, "app/new.ts") })).toContain('"app/new.ts": "terminal"');
  expect(cli(join(tree, "app"), ["done", id, "--evidence", "new.ts", "--json"]).json.evidence).toBe("app/new.ts");
});
