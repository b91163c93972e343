import { SpineError } from "../../core/errors.ts";
import type { Draft } from "../../core/events.ts";
import {
  type Freshness,
  freshnessOf,
  horizonAt,
  type VerificationOutcome,
  verification,
} from "../../core/freshness.ts";
import { assertEditable } from "../../core/rules.ts";
import type { Task } from "../../core/task.ts";
import { checkEvidence, type EvidenceCheck } from "../drift/evidence-check.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Receipt, receiptOf } from "./receipt.ts";

export interface VerifyInput {
  id: string;
  outcome?: VerificationOutcome | undefined;
  note?: string | undefined;
}

export interface VerifyResult extends Receipt {
  outcome: VerificationOutcome;
  freshness: Freshness;
  /** What became of the evidence. Absent where the outcome was given. */
  found?: EvidenceCheck["found"];
}

function whyUncheckable({ id, evidenceKind }: Task): string {
  if (evidenceKind === "url") return `${id} was proved by a URL, which Spine never fetches.`;
  if (evidenceKind === "check") return `${id} was proved by a check result, which Spine cannot run again.`;
  if (evidenceKind === "commit")
    return `git cannot say whether the commit of ${id} exists: no full repository is here.`;
  return `${id} has no evidence to check.`;
}

/** The event for what `checkEvidence` found, or a refusal where it could not look. */
export function recheck(task: Task, check: EvidenceCheck | undefined, ts: string, note?: string): Draft {
  assertEditable(task);
  if (!check || check.found === "unknown") {
    const hint = `Check it yourself, then run \`spine verify ${task.id} --outcome verified\`, or failed.`;
    throw new SpineError("cannot-recheck", whyUncheckable(task), hint);
  }
  if (check.found === "moved") return verification(task.id, "verified", ts, note ?? "The file was moved.", check.to);
  const exists = check.found === "present";
  const said = `The ${task.evidenceKind} ${exists ? "is there" : "is gone"}.`;
  return verification(task.id, exists ? "verified" : "failed", ts, note ?? said);
}

export function verifyTask(workspace: Workspace, { id, outcome, note: typed }: VerifyInput): VerifyResult {
  const note = typed?.trim() || undefined;
  return workspace.writeTask(id, (task, { store, author, record }) => {
    assertEditable(task);
    const check = outcome ? undefined : checkEvidence(workspace, store, [task]).get(task.id);
    record(outcome ? verification(task.id, outcome, author.ts, note) : recheck(task, check, author.ts, note));
    const after = store.task(task.id);
    return {
      ...receiptOf(store, task.id),
      outcome: after.verificationStatus as VerificationOutcome,
      freshness: freshnessOf(after, horizonAt(workspace.now())),
      ...(check && { found: check.found }),
    };
  });
}
