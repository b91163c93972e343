import { operation, PEOPLE, SCRIPTS } from "../operation.ts";
import { CONFIRM } from "./shared.ts";

const audits = () => import("../../pipelines/audit.ts");
const texts = () => import("../text/safekeeping.ts");

export const SAFEKEEPING = [
  operation({
    name: "snapshot",
    about: "Save a checked copy of the store",
    access: "write",
    callers: SCRIPTS,
    input: {},
    run: async (workspace) => (await import("../../pipelines/snapshot/snapshot.ts")).takeSnapshot(workspace, "manual"),
    text: async (snapshot) => (await texts()).snapshotText(snapshot),
  }),
  operation({
    name: "snapshots",
    about: "List the store's snapshots, newest first",
    access: "read",
    callers: PEOPLE,
    input: {},
    run: async (workspace) => ({
      snapshots: (await import("../../pipelines/snapshot/shelf.ts")).listSnapshots(workspace),
    }),
    text: async ({ snapshots }, terminal) => (await texts()).snapshotsText(snapshots, terminal),
  }),
  operation({
    name: "restore",
    about: "Go back to a snapshot, after a preview; the present is saved first",
    access: "write",
    callers: SCRIPTS,
    input: {
      snapshot: { type: "string", about: "Its number or file (default: the newest sound one)", positional: true },
      confirm: CONFIRM,
    },
    run: async (workspace, { snapshot, confirm }) =>
      (await import("../../pipelines/snapshot/restore.ts")).restore(workspace, snapshot, confirm),
    text: async (result, terminal) => (await texts()).restoreText(result, terminal),
  }),
  operation({
    name: "audit",
    about: "Check the log's chain, and every table against it; exits with 2 on damage",
    access: "read",
    callers: PEOPLE,
    input: {},
    run: async (workspace) => (await audits()).audit(workspace),
    text: async (report, terminal) => (await texts()).auditText(report, terminal),
    warnings: ({ unfinishedRemoval }) =>
      unfinishedRemoval ? ["warning: a legal removal is unfinished. Its administrator must resume it."] : [],
    exitCode: ({ ok }) => (ok ? 0 : 2),
  }),
  operation({
    name: "rebuild",
    about: "Mend the tables and their guards from the log",
    access: "write",
    callers: SCRIPTS,
    input: {},
    run: async (workspace) => (await audits()).rebuild(workspace),
    text: async (result) => (await texts()).rebuildText(result),
  }),
] as const;
