import { groupBy } from "../../core/collections.ts";
import type { Claim, SourceItem, Statement } from "../../core/item.ts";
import type { Phase } from "./join.ts";
import { planId } from "./numbers.ts";
import type { PlanningSource } from "./source.ts";
import { settle } from "./statements.ts";
import { proves, type WorkFile } from "./work-folder.ts";

/** One plan of a phase: its roadmap line, its files, or both. */
export interface Plan {
  id: string;
  listed?: {
    file: string;
    isLive: boolean;
    line: number;
    ref: string;
    text: string;
    claim: Claim;
    statements: Statement[];
  };
  file?: WorkFile;
  summary?: WorkFile;
}

export function plansOf({ copies, folder }: Phase): Plan[] {
  const copy = copies.find(({ said }) => said.plans.length > 0);
  const plans = new Map<string, Plan>();
  for (const [id, lines] of groupBy(copy?.said.plans ?? [], (line) => line.id)) {
    const [first] = lines;
    if (!copy || !first) continue;
    const said = settle(
      lines.flatMap(({ statements }) => statements),
      first.isStruck,
    );
    const { file, archivedAt } = copy.roadmap;
    plans.set(id, {
      id,
      listed: { file, isLive: !archivedAt, line: first.line, ref: first.ref, text: first.text, ...said },
    });
  }
  for (const [id, file] of folder?.plans ?? []) {
    // Beside numbered plans, `03-PLAN.md` is the phase's overview. Beside one listed plan, it is that plan.
    const only = id === "" && folder?.plans.size === 1 && plans.size === 1 ? [...plans.values()][0] : undefined;
    if (only) Object.assign(only, { file, summary: folder?.summaries.get(id) });
    else if (id !== "" || plans.has(id) || plans.size + (folder?.plans.size ?? 0) === 1)
      plans.set(id, { id, ...plans.get(id), file });
  }
  for (const plan of plans.values()) plan.summary ??= folder?.summaries.get(plan.id);
  return [...plans.values()];
}

/** "cancelled" or "deferred", if the roadmap or the plan's own files set it aside. */
export function setAside({ listed, file, summary }: Plan): Claim | undefined {
  const claims = [listed?.claim, summary?.status?.claim, summary ? undefined : file?.status?.claim];
  return claims.find((claim) => claim === "cancelled" || claim === "deferred");
}

export const isProven = (plan: Plan): boolean => proves(plan.summary) && !setAside(plan);

/** `outcome` is how the phase ended, if it has. Returns each plan's leading item by id. */
export function addPlans(
  source: PlanningSource,
  phase: Phase,
  plans: Plan[],
  parent: SourceItem,
  outcome: Claim | undefined,
) {
  const items = new Map<string, SourceItem>();
  for (const plan of plans) {
    // A phase's only, unnumbered plan is the phase itself.
    if (plan.id !== "" || plan.listed) items.set(plan.id, addPlan(source, phase, plan, parent, outcome));
  }
  return items;
}

function addPlan(
  source: PlanningSource,
  phase: Phase,
  plan: Plan,
  parent: SourceItem,
  outcome: Claim | undefined,
): SourceItem {
  const { id, listed, file, summary } = plan;
  const ref = listed?.ref ?? file?.stem ?? id;
  const name = listed?.text || file?.title || summary?.title;
  const proof = summary && isProven(plan) ? [summary.file] : undefined;
  const isArchived = phase.folder?.archivedAt !== undefined || parent.standing === "snapshot";
  const denial = summary && !proof && !isArchived ? summary.status : undefined;
  const fromFiles: Claim = proof ? "done" : (setAside(plan) ?? denial?.claim ?? outcome ?? "open");
  const shared = { kind: "plan", ref, title: name ? `Plan ${ref}: ${name}` : `Plan ${ref} of ${parent.title}` };
  const lead = {
    key: `${parent.key}/${id}`,
    aliases: parent.aliases?.map((alias) => `${alias}/${id}`),
    parent: parent.key,
    completedAt: proof && summary?.day,
  };
  // Files are never edited, so only a summary that denies completion counts as a statement.
  const onDisk = (where: WorkFile) => ({
    ...shared,
    file: denial && summary ? summary.file : where.file,
    line: denial?.line ?? 1,
    claim: fromFiles,
    statements: denial ? [denial] : [],
    proof,
  });
  const where = file ?? summary;
  if (!listed)
    return source.add({ ...onDisk(where as WorkFile), ...lead, standing: isArchived ? "snapshot" : undefined });

  // Plan boxes often stay empty under a finished phase. With no proof either way, the plan ends as its phase did.
  const isOverruled = listed.claim === "open" && !proof && fromFiles !== "open" && !denial;
  const claim = isOverruled || (listed.statements.length === 0 && listed.claim === "open") ? fromFiles : listed.claim;
  const standing = listed.isLive ? undefined : "snapshot";
  const statements = isOverruled ? [] : listed.statements;
  const item = source.add({
    ...shared,
    ...lead,
    file: listed.file,
    line: listed.line,
    claim,
    statements,
    standing,
    proof,
  });
  if (where) {
    const hasSay = proof !== undefined || denial !== undefined;
    source.add({
      ...onDisk(where),
      key: `${item.key}@file`,
      sameAs: item.key,
      standing: hasSay ? standing : "mention",
    });
  }
  return item;
}

/** Links each plan to those in its `depends_on`. `plansOfPhase` finds the plans of another phase by its number. */
export function linkPlans(
  phase: Phase,
  items: Map<string, SourceItem>,
  plansOfPhase: (number: string) => Map<string, SourceItem> | undefined,
): void {
  for (const [id, item] of items) {
    const file = phase.folder?.plans.get(id);
    const ownNumber = file?.stem.split("-")[0];
    const keys = (file?.dependsOn ?? []).flatMap((written) => {
      const stem = written.replace(/-PLAN(?:\.md)?$/i, "");
      const [number = "", plan] = stem.split("-");
      const holder = plan === undefined || number === ownNumber ? items : (plansOfPhase(number) ?? items);
      return holder.get(planId(plan === undefined ? `0-${stem}` : stem, "0"))?.key ?? [];
    });
    blockBy(item, keys);
  }
}

export function blockBy(item: SourceItem, keys: string[]): void {
  const others = [...new Set(keys)].filter((key) => key !== item.key);
  if (others.length > 0) item.links = others.map((key) => ({ type: "blocked_by", key }));
}
