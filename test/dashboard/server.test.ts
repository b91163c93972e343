import { existsSync, rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { operationsFor } from "../../src/frontends/catalogue.ts";
import { cli } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";
import { dashboardAt, REGISTRY } from "./support.ts";

/** A request with exactly these headers, which `fetch` would not allow. */
function send({ port }, path, headers, body?: string) {
  return new Promise((resolve, reject) => {
    const method = body === undefined ? "GET" : "POST";
    request({ host: "127.0.0.1", port, path, method, headers, agent: false }, async (response) => {
      const text = (await response.toArray()).join("");
      resolve({ status: response.statusCode, headers: response.headers, text });
    })
      .on("error", reject)
      .end(body);
  });
}

test("it listens on loopback, data needs the token, and the page holds none", async () => {
  const root = makeWorkspace();
  cli(root, ["create", "A private matter"]);
  const server = await dashboardAt(root);
  expect(server.url).toBe(`http://127.0.0.1:${server.port}/#token=${server.token}`);
  for (const authorization of ["", "Bearer ", `Bearer ${"x".repeat(server.token.length)}`, `Bearer ${server.token}x`])
    expect((await send(server, "/api/list", { authorization }, "{}")).status).toBe(401);
  expect((await server.call("list")).tasks).toMatchObject([{ title: "A private matter" }]);
  const page = await send(server, "/tasks", {});
  expect(page.text).not.toMatch(new RegExp(`private|${server.token}`));
  expect(page.headers).toMatchObject({
    "content-security-policy": expect.stringContaining("default-src 'none'"),
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
  });
  expect((await dashboardAt(root)).token).not.toBe(server.token);
});

test("a foreign Host or Origin is refused, token or not", async () => {
  const root = makeWorkspace();
  const server = await dashboardAt(root);
  const authorization = `Bearer ${server.token}`;
  const foreign = [
    { host: `example.com:${server.port}` },
    { host: "localhost.example.com" },
    { origin: "https://example.com" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ];
  for (const headers of foreign) {
    expect((await send(server, "/", headers)).status).toBe(403);
    expect((await send(server, "/api/create", { ...headers, authorization }, '{"title":"x"}')).status).toBe(403);
  }
  expect(existsSync(join(root, ".spine"))).toBe(false);
  const host = `localhost:${server.port}`;
  expect((await send(server, "/api/list", { host, origin: `http://${host}`, authorization }, "{}")).status).toBe(200);
});

test("the routes are the catalogue's, and refusals are the command line's", async () => {
  const root = makeWorkspace();
  const server = await dashboardAt(root);
  for (const { name } of operationsFor("web"))
    expect((await server.call(name.replace(" ", "/"), { unheardOf: 1 })).error.code, name).toBe("bad-input");
  for (const name of ["import", "undo", "serve"]) expect((await server.call(name)).error.code).toBe("not-offered");
  const { id } = await server.call("create", { title: "Ship it" });
  expect(await server.call("done", { id, evidence: "looks good" })).toEqual(
    cli(root, ["done", id, "--evidence", "looks good", "--json"]).json,
  );
});

test("a body that is no object, or too large, is refused", async () => {
  const server = await dashboardAt(makeWorkspace());
  const authorization = `Bearer ${server.token}`;
  for (const body of ["{", "[]", "null"])
    expect((await send(server, "/api/list", { authorization }, body)).status).toBe(400);
  const large = await send(server, "/api/create", { authorization, "content-length": 5 * 2 ** 20 }, "{");
  expect(large.status).toBe(413);
});

test("a port that is taken, and a file that is no store, are refused in the terminal", async () => {
  const root = makeWorkspace({ "notes.txt": "Not a database. ".repeat(20) });
  const server = await dashboardAt(root);
  const refusal = (...args) => cli(root, ["serve", ...args, "--json"], { timeout: 30_000 }).json.error;
  expect(refusal("--port", String(server.port)).code).toBe("port-taken");
  expect(refusal("--port", "70000").code).toBe("bad-input");
  expect(refusal("--port", "0", "--db", "notes.txt").message).toContain("notes.txt");
  if (process.platform !== "win32") expect(await server.stop()).toBe(0);
});

test("reading creates no store, and a store that comes or goes is noticed", async () => {
  const root = makeWorkspace({ [REGISTRY]: "- [ ] Order the flour\n" });
  const { call } = await dashboardAt(root);
  const before = await call("revision");
  await Promise.all(["overview", "browse", "suggestions", "sync"].map((name) => call(name)));
  const stateOfRegistry = async () => (await call("inspection")).surfaces.find(({ surface }) => surface === "registry");
  expect(await stateOfRegistry()).toMatchObject({ state: "found", unimported: 1 });
  expect(existsSync(join(root, ".spine"))).toBe(false);

  cli(root, ["import"]);
  expect((await call("revision")).revision).not.toBe(before.revision);
  expect(await stateOfRegistry()).toMatchObject({ state: "verified" });
  writeFiles(root, { [REGISTRY]: "- [ ] Order the flour\n- [ ] Clean the oven\n" });
  await expect.poll(stateOfRegistry, { timeout: 100_000, interval: 500 }).toMatchObject({ unimported: 1 });

  rmSync(join(root, ".spine"), { recursive: true });
  expect(await call("revision")).toEqual(before);
});

test("a write that waits for the store holds up no search", async () => {
  const root = makeWorkspace();
  cli(root, ["create", "First"]);
  const { call } = await dashboardAt(root);
  const holder = new Database(join(root, ".spine/tasks.db")).exec("BEGIN IMMEDIATE");
  const waiting = call("create", { title: "Second" });
  await call("inspection");
  expect((await call("browse")).total).toBe(1);
  holder.exec("ROLLBACK").close();
  expect(await waiting).toMatchObject({ title: "Second" });
});
