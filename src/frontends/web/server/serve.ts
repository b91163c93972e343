import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { codeOf, SpineError } from "../../../core/errors.ts";
import type { Workspace } from "../../../pipelines/workspace/workspace.ts";
import { warn, write } from "../../cli/output.ts";
import { appOf } from "./app.ts";
import { Dispatcher } from "./dispatcher.ts";

const LOOPBACK = "127.0.0.1";
const USUAL_PORT = 7746;

async function listen(server: Server, port: number | undefined): Promise<void> {
  const hint = "Choose another with --port, or leave it out for a free one.";
  if (port !== undefined && port > 65_535) throw new SpineError("bad-input", `There is no port ${port}.`, hint);
  try {
    await once(server.listen(port ?? USUAL_PORT, LOOPBACK), "listening");
  } catch (error) {
    const cause = { EADDRINUSE: "is in use", EACCES: "is reserved" }[codeOf(error)];
    if (!cause) throw error;
    if (port !== undefined) throw new SpineError("port-taken", `Port ${port} ${cause}.`, hint);
    await listen(server, 0);
  }
}

export async function serveUntilInterrupted(workspace: Workspace, wantedPort: number | undefined): Promise<void> {
  // A file that is no store is refused here, in the terminal.
  workspace.reader();
  workspace.close();
  const dispatcher = new Dispatcher({
    root: workspace.checkout,
    db: workspace.storePath,
    actor: workspace.author().actor,
  });
  const token = randomBytes(24).toString("base64url");
  const server = createServer(getRequestListener(appOf(dispatcher, token).fetch));
  const interrupted = Promise.race(["SIGINT", "SIGTERM"].map((signal) => once(process, signal)));
  await listen(server, wantedPort);

  const { address, port } = server.address() as AddressInfo;
  // A browser sends no fragment, so the token is in no request line, log or referrer.
  const url = `http://${address}:${port}/#token=${token}`;
  write("stdout", `${process.argv.includes("--json") ? JSON.stringify({ url, port, token }) : url}\n`);
  warn([`Serving ${workspace.root}. Stop with Ctrl-C.`]);

  await interrupted;
  server.close();
  server.closeAllConnections();
  await dispatcher.close();
}
