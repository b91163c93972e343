import type { Claim, ItemDetails, SourceItem } from "../../core/item.ts";
import type { SurfaceSettings } from "../adapter.ts";
import { dayIn } from "../dates.ts";
import { clientOf, listOf, numberOf, type RowWarnings } from "../foreign-database/cells.ts";
import type { Table } from "../foreign-database/table.ts";
import { dayOf, instantOf } from "../instants.ts";
import { bodyOf, titleOf } from "../item-text.ts";
import { proofIn } from "../proof.ts";
import { leadingStatus } from "../status-words.ts";
import { type ClaimOf, storedStatuses, unknownStatus } from "../stored-status.ts";
import { Row } from "./row.ts";

const SAME_MEANING: Record<string, Claim> = {
  pending: "open",
  in_progress: "active",
  blocked: "blocked",
  deferred: "deferred",
  done: "done",
  reported_done: "done",
  cancelled: "cancelled",
};
const NEAREST_MEANING: Record<string, Claim> = { escalated: "blocked", failed: "cancelled", reaped: "cancelled" };
const USABLE_ID = /^[\p{L}\p{N}][\p{L}\p{N}_.:-]{0,79}$/u;

export interface LegacyTask {
  item: SourceItem;
  evidence: string | undefined;
  /** The latest time that the row gives. */
  changedAt: string | undefined;
}

export function readTasks(table: Table, file: string, settings: SurfaceSettings, warnings: RowWarnings): LegacyTask[] {
  const stored = storedStatuses({ ...SAME_MEANING, ...NEAREST_MEANING }, settings.statusWords);
  const claimOf: ClaimOf = (status) => {
    const phrase = stored(status) ? undefined : leadingStatus(status.trim());
    return phrase?.length === status.trim().length ? phrase.claim : stored(status);
  };
  const tasks: LegacyTask[] = [];
  Row.each(table, (row) => {
    const id = row.take("id");
    if (id) tasks.push(taskOf(id, row, file, claimOf, warnings));
    else warnings.add(`"${row.take("title") ?? ""}"`, "it has no id and was not read. Give it one.");
  });
  return tasks;
}

function taskOf(id: string, row: Row, file: string, claimOf: ClaimOf, warnings: RowWarnings): LegacyTask {
  const wholeTitle = row.take("title") ?? `Untitled task ${id}`;
  const description = row.take("body", "description");
  const status = row.take("status") ?? "pending";
  const claim = claimOf(status);
  if (!claim) warnings.add(id, unknownStatus(status));
  const evidence = row.take("evidence");
  const updatedAt = row.takeAs(instantOf, "updated_at");
  const title = titleOf(wholeTitle);
  const item: SourceItem = {
    surface: "legacy-store",
    file,
    line: null,
    kind: "task",
    ref: id,
    key: id,
    taskId: USABLE_ID.test(id) ? id : undefined,
    title,
    body: "",
    claim: claim ?? "open",
    firstStatus: claim === NEAREST_MEANING[status] ? claim && (status as SourceItem["firstStatus"]) : undefined,
    client: clientOf(row.take("client", "client_id") ?? null),
    workstream: row.take("workstream") ?? null,
    createdAt: row.takeAs(instantOf, "created_at"),
    completedAt: claim === "done" ? row.takeAs(instantOf, "completed_at") : undefined,
    parent: row.take("parent", "parent_id", "parent_task", "parent_task_id"),
    details: detailsOf(row, claim === "done", (text) =>
      warnings.parsed(id, "due", text, (due) => dayOf(due) ?? dayIn(due)),
    ),
    proof: claim === "done" && evidence ? proofOf(evidence) : undefined,
  };
  const rest = [...(Object.hasOwn(SAME_MEANING, status) ? [] : [`status: ${status}`]), ...row.rest()].join("\n");
  item.body = bodyOf(title, wholeTitle, [description, rest].filter(Boolean).join("\n\n"));
  return { item, evidence, changedAt: item.completedAt ?? updatedAt ?? item.createdAt };
}

function detailsOf(row: Row, isDone: boolean, dueOf: (text: string) => string | undefined): ItemDetails {
  const tier = row.takeAs(
    (text) => (["durable", "ephemeral"] as const).find((name) => name === text.toLowerCase()),
    "tier",
  );
  return {
    tier,
    due: row.takeAs(dueOf, "due", "due_date", "due_at"),
    expiresAt: tier === "ephemeral" ? row.takeAs(instantOf, "expires_at") : undefined,
    owner: row.take("owner"),
    complexity: row.take("complexity"),
    domain: row.take("domain"),
    riskTier: row.take("risk_tier"),
    gateStatus: row.take("gate_status"),
    market: row.take("market"),
    brand: row.take("brand"),
    definitionOfDone: row.takeAs(
      (text) => listOf(text) ?? text.split(/\r?\n/).filter((line) => line.trim()),
      "definition_of_done",
    ),
    verificationStatus: row.take("verification_status"),
    lastVerifiedAt: row.takeAs(instantOf, "last_verified_at"),
    completedBy: isDone ? row.take("completed_by") : undefined,
    cost: row.takeAs(numberOf, "cost", "cost_usd"),
  };
}

function proofOf(evidence: string): string[] {
  const entries = listOf(evidence) ?? [evidence.trim()];
  return [...new Set([...entries, ...entries.flatMap(proofIn)])];
}
