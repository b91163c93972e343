import { SpineError } from "../../core/errors.ts";
import type { Finding, FindingKind, Resolution } from "../../core/finding.ts";
import { appendRun } from "../../core/store/runs.ts";
import { findingsOf } from "../drift/drift.ts";
import type { Survey } from "../drift/survey.ts";
import { type Receipt, receiptOf } from "../tasks/receipt.ts";
import type { Transaction, Workspace } from "../workspace/workspace.ts";
import { catchUp, type RunReceipt, taskIdIn, withSurvey } from "./catch-up.ts";
import { assertSettles, type Choice, givenEvidence, needsSync, settlingDrafts } from "./decide.ts";

export interface ResolveInput extends Choice {
  kind?: FindingKind | undefined;
}

export interface ResolveResult extends RunReceipt {
  action: Resolution;
  /** Each finding's task, as it is now. */
  findings: (Omit<Receipt, "id"> & { id: string; kind: FindingKind; task: string })[];
  /** Whether a source may now be behind the store, which `sync` puts right. */
  sync: boolean;
}

function oneFinding(survey: Survey, typed: string, { kind, ...choice }: ResolveInput): Finding {
  const id = typed.trim().toUpperCase();
  const task = id.startsWith("F-") ? undefined : taskIdIn(survey, typed);
  const all = findingsOf(survey, kind && [kind]).filter((finding) =>
    task ? finding.task === task || finding.other?.task === task : finding.id === id,
  );
  const settled = all.filter(({ actions }) => actions.includes(choice.action));
  const [finding, second] = settled.length > 0 ? settled : all.slice(0, 1);
  if (!finding) {
    const message = task ? `${task} has no ${kind ? `${kind} ` : ""}finding.` : `There is no finding ${id}.`;
    throw new SpineError("not-found", message, "It may be settled already. Run `spine drift --verbose`.");
  }
  if (second) {
    const names = settled.map((one) => `${one.id} (${one.task} --kind ${one.kind})`).join(", ");
    throw new SpineError("ambiguous", `${typed} has more than one finding.`, `Name one of: ${names}.`);
  }
  assertSettles(finding, choice);
  return finding;
}

/** Settles findings as one run. */
export function settle(
  findings: Finding[],
  choice: Choice,
  survey: Survey,
  { store, author }: Transaction,
): ResolveResult {
  const { action } = choice;
  const isPending = findings.some(
    ({ task, other }) => survey.isPending(task) || (other && survey.isPending(other.task)),
  );
  const imported = isPending ? catchUp(survey) : null;
  const drafts = settlingDrafts(survey.workspace, store, survey.readings, findings, choice);
  const run = appendRun(
    store,
    author,
    "resolve",
    { kind: findings[0]?.kind, action, findings: findings.length },
    drafts,
  );
  return {
    run,
    imported,
    action,
    findings: findings.map(({ id, kind, task, other }) => {
      const standing = action === "merge" && other ? other.task : task;
      return { ...receiptOf(store, standing), id, kind, task: standing };
    }),
    sync: findings.some((finding) => needsSync(finding, action)),
  };
}

export async function resolveFinding(workspace: Workspace, id: string, input: ResolveInput): Promise<ResolveResult> {
  givenEvidence(workspace, input);
  return withSurvey(
    workspace,
    (survey) => oneFinding(survey, id, input),
    (finding, survey, transaction) => settle([finding], input, survey, transaction),
  );
}
