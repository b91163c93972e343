import { SpineError } from "../../core/errors.ts";
import { ACTIONS_BY_KIND, type Finding, type FindingKind, RESOLUTION_LABELS } from "../../core/finding.ts";
import { assertConfirms, type GateResult, tokenOf } from "../bulk-gate.ts";
import { dismissalOf } from "../drift/dismissals.ts";
import { findingsOf } from "../drift/drift.ts";
import { proofText } from "../drift/raise.ts";
import { type Survey, surveyOf } from "../drift/survey.ts";
import { readForImport } from "../import/import.ts";
import { takeSnapshot } from "../snapshot/snapshot.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Choice } from "./decide.ts";
import { type ResolveInput, settle } from "./resolve.ts";

export interface ResolveAllResult extends GateResult {
  imported: string | null;
  sync: boolean;
}

function bulkKind({ kind, action, evidence }: ResolveInput): FindingKind {
  if (!kind)
    throw new SpineError("missing-input", "resolve needs a finding's id, or --kind.", "Run `spine drift --verbose`.");
  if (kind === "unimported") throw new SpineError("bad-action", "Only an import settles those.", "Run `spine import`.");
  if (!ACTIONS_BY_KIND[kind].includes(action)) {
    const hint = `Use one of: ${ACTIONS_BY_KIND[kind].join(", ")}.`;
    throw new SpineError("bad-action", `${action} does not settle ${kind}.`, hint);
  }
  if (action === "merge" || evidence !== undefined) {
    const why = action === "merge" ? "A wrong merge hides a task" : "Evidence proves one task";
    throw new SpineError("one-at-a-time", `${why}, so that takes a finding's id.`, "Name one, or run `spine triage`.");
  }
  return kind;
}

function whyNot({ actions, offered }: Finding, { action }: Choice): string | undefined {
  if (!actions.includes(action)) return `${action} does not settle it`;
  return action === "done" && !offered ? "no evidence was found for it" : undefined;
}

function setOf(survey: Survey, kind: FindingKind, choice: Choice) {
  const all = findingsOf(survey, [kind]);
  const findings = all.filter((finding) => !whyNot(finding, choice));
  const facts = findings.map((finding) => [finding.id, dismissalOf(finding).value]);
  const change = ({ offered }: Finding): string =>
    choice.action === "done" && offered
      ? `done, by ${proofText({ evidence: offered.value, evidenceKind: offered.kind })}`
      : RESOLUTION_LABELS[choice.action];
  const shown = {
    tasks: findings.map((one) => ({ id: one.task, title: one.title, status: one.status, change: change(one) })),
    left: all.flatMap((one) => {
      const why = whyNot(one, choice);
      return why ? { task: one.task, why } : [];
    }),
  };
  return { findings, shown, token: findings.length > 0 ? tokenOf(`resolve ${choice.action}`, facts) : null };
}

/**
 * Settles every finding of a kind, behind the bulk gate's token and snapshot.
 * It cannot use `gated` itself: its tasks may need an import, which a preview must not write.
 */
export async function resolveAll(
  workspace: Workspace,
  { confirm, ...input }: ResolveInput & { confirm?: string | undefined },
): Promise<ResolveAllResult> {
  const kind = bulkKind(input);
  const readings = await readForImport(workspace);
  const { shown, token } = workspace.read((store) => setOf(surveyOf(workspace, store, readings), kind, input));
  if (confirm === undefined)
    return { applied: false, confirm: token, run: null, snapshot: null, imported: null, sync: false, ...shown };
  assertConfirms(confirm, token);
  const snapshot = workspace.hasStore ? (await takeSnapshot(workspace, "before-resolve")).file : null;
  return workspace.write((transaction) => {
    const survey = surveyOf(workspace, transaction.store, readings);
    const now = setOf(survey, kind, input);
    assertConfirms(confirm, now.token);
    const { run, imported, sync } = settle(now.findings, input, survey, transaction);
    return { applied: true, confirm: null, run, snapshot, imported, sync, ...now.shown };
  });
}
