import { SpineError } from "../../core/errors.ts";
import { nonBlank } from "../../core/rules.ts";
import type { Artifact, CriterionResult, Patch, Task } from "../../core/task.ts";
import { normalise } from "../../core/text.ts";
import { requireEvidence } from "../workspace/evidence.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** What a task leaves for its history. */
export interface OutcomeInput {
  cost?: number | undefined;
  plan?: string | undefined;
  artifact?: string[] | undefined;
  ran?: string[] | undefined;
  met?: string[] | undefined;
  unmet?: string[] | undefined;
}

function artifactOf(workspace: Workspace, written: string): Artifact {
  const refusal = (cause: string): SpineError =>
    new SpineError("bad-artifact", cause, "Give a file that exists, a commit or a URL. A command goes in --ran.");
  let found: ReturnType<typeof requireEvidence>;
  try {
    found = requireEvidence(workspace, written);
  } catch {
    throw refusal(`The artifact "${written}" was not found.`);
  }
  const { kind, value } = found;
  if (kind === "check") throw refusal(`"${written}" is a check result, not an artifact.`);
  return { kind: kind === "url" && /\/(pull|pull-requests|merge_requests)\/\d/.test(value) ? "pr" : kind, value };
}

export function withArtifacts(task: Task, added: Artifact[]): Artifact[] {
  const all = [...(task.artifacts ?? []), ...added];
  return [...new Map(all.map((artifact) => [`${artifact.kind} ${artifact.value}`, artifact])).values()];
}

function criteriaNamed({ id, definitionOfDone: criteria = [] }: Task, name: string): string[] {
  const byText = criteria.find((criterion) => normalise(criterion) === normalise(name));
  if (byText) return [byText];
  if (normalise(name) === "all") return criteria;
  return name.split(",").map((number) => {
    const criterion = criteria[Number(number) - 1];
    if (criterion) return criterion;
    throw new SpineError("no-criterion", `${id} has no criterion "${name}".`, `\`spine dod ${id}\` numbers them.`);
  });
}

function criteriaResults(task: Task, { met = [], unmet = [] }: OutcomeInput): CriterionResult[] {
  const results = new Map(task.criteriaResults?.map((result) => [result.criterion, result]));
  for (const [names, isMet] of [[met, true] as const, [unmet, false] as const])
    for (const criterion of names.flatMap((name) => criteriaNamed(task, name)))
      results.set(criterion, { criterion, met: isMet });
  return (task.definitionOfDone ?? []).flatMap((criterion) => results.get(criterion) ?? []);
}

export function outcomePatch(workspace: Workspace, task: Task, input: OutcomeInput): Patch<Task> {
  const artifacts = [
    ...(input.artifact ?? []).map((written) => artifactOf(workspace, written)),
    ...(input.ran ?? []).map((command): Artifact => ({ kind: "command", value: nonBlank(command, "command") })),
  ];
  return {
    cost: input.cost,
    planSummary: input.plan === undefined ? undefined : input.plan.trim() || null,
    artifacts: artifacts.length > 0 ? withArtifacts(task, artifacts) : undefined,
    criteriaResults: input.met || input.unmet ? criteriaResults(task, input) : undefined,
  };
}
