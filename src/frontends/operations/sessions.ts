import { EVERYONE, operation, PEOPLE, SCRIPTS } from "../operation.ts";
import { PAGE } from "./shared.ts";

const sessions = () => import("../../pipelines/sessions/sessions.ts");
const claims = () => import("../../pipelines/sessions/claims.ts");
const texts = () => import("../text/sessions.ts");

/** Those who work in a session of their own, which the dashboard does not. */
export const WORKERS = ["cli", "library", "mcp"] as const;
export const WORKER_NAMES = {
  agent: { type: "string", about: "The worker's name (default: SPINE_AGENT, or detected)", callers: SCRIPTS },
  owner: { type: "string", about: "Whom it works for (default: SPINE_OWNER, or the OS user)", callers: SCRIPTS },
} as const;

const WHICH_SESSION = {
  id: { type: "string", about: "A session or transcript id (default: your session)", positional: true },
  ...WORKER_NAMES,
} as const;

const SESSION_IDS = {
  name: { type: "string", about: "What people call the session" },
  transcriptId: { type: "string", about: "Claude Code's session id" },
  pid: { type: "integer", about: "The agent's process on this host, which reap looks for" },
  cwd: { type: "string", about: "The folder it works in" },
} as const;

export const SESSIONS = [
  operation({
    name: "session open",
    about: "Open your session, so that your writes are credited to it",
    access: "write",
    callers: SCRIPTS,
    input: { ...WORKER_NAMES, ...SESSION_IDS },
    run: async (workspace, input) => (await sessions()).openSession(workspace, input),
    text: ({ id, owner, agent, opened }) => `${id}  ${opened ? "opened" : "is open already"} for ${agent} (${owner})`,
  }),
  operation({
    name: "session claim",
    about: "Give a session its ids after the fact: those given, or else your own",
    access: "write",
    callers: SCRIPTS,
    input: { ...WHICH_SESSION, ...SESSION_IDS },
    run: async (workspace, input) => (await sessions()).claimSession(workspace, input),
    text: async (receipt, terminal) => (await texts()).claimedSessionText(receipt, terminal),
  }),
  operation({
    name: "session close",
    about: "Close a session, freeing its tasks and claims",
    access: "write",
    callers: SCRIPTS,
    input: WHICH_SESSION,
    run: async (workspace, input) => (await sessions()).closeSession(workspace, input),
    text: async (closed) => (await texts()).closedText(closed),
  }),
  operation({
    name: "session list",
    about: "List who is working, and on what",
    access: "read",
    callers: EVERYONE,
    input: { all: { type: "boolean", about: "Ended sessions too", callers: PEOPLE }, ...PAGE },
    textDefaults: { limit: 50 },
    run: async (workspace, input) => (await sessions()).listSessions(workspace, input),
    text: async (list, terminal) => (await texts()).sessionsText(list, terminal),
  }),
  operation({
    name: "session show",
    about: "Show a session's ids, tasks and files",
    access: "read",
    callers: PEOPLE,
    input: WHICH_SESSION,
    run: async (workspace, input) => (await sessions()).showSession(workspace, input),
    text: async (session, terminal) => (await texts()).sessionText(session, terminal),
  }),
  operation({
    name: "claim",
    about: "Say which files you are editing, and see who else is; it is no lock",
    access: "write",
    callers: WORKERS,
    input: {
      paths: { type: "strings", about: "Files or folders", positional: true },
      task: { type: "string", about: "Default: your task in progress" },
      release: { type: "boolean", about: "Give up these claims, or all" },
      ...WORKER_NAMES,
    },
    run: async (workspace, input) => (await claims()).claimFiles(workspace, input),
    text: async (receipt, terminal) => (await texts()).claimText(receipt, terminal),
  }),
  operation({
    name: "claims",
    about: "List which task is editing which path",
    access: "read",
    callers: EVERYONE,
    input: { collisions: { type: "boolean", about: "Only claims that collide" }, ...PAGE },
    textDefaults: { limit: 100 },
    run: async (workspace, input) => (await claims()).listClaims(workspace, input),
    text: async (list, terminal, { collisions }) =>
      list.total === 0 && collisions ? "No claims collide." : (await texts()).claimsText(list, terminal),
  }),
  operation({
    name: "reap",
    about: "Find sessions whose process is gone; with --apply, free their tasks and claims",
    access: "write",
    callers: SCRIPTS,
    input: {
      apply: { type: "boolean", about: "Reap them; without it nothing is written" },
      idle: { type: "number", about: "Also those idle for this many minutes, unless seen to be running" },
      close: { type: "string", about: "Only this session" },
      force: { type: "boolean", about: "With --close: even if it may be running" },
    },
    run: async (workspace, input) => (await import("../../pipelines/sessions/reap.ts")).reap(workspace, input),
    text: async (plan, terminal) => (await texts()).reapText(plan, terminal),
  }),
] as const;
