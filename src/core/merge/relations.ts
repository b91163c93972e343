import { groupBy } from "../collections.ts";
import { cycleClosers, type Edge } from "../graph.ts";
import type { LinkType, Problem } from "../item.ts";
import type { Link, Seen } from "../task.ts";
import type { Entry } from "./entry.ts";
import type { Identified } from "./identify.ts";
import type { StoreView } from "./view.ts";

type Proposal = Edge & { entry: Entry };

function addLink(entry: Entry, type: LinkType, other: Entry): void {
  if (type === "blocks") addLink(other, "blocked_by", entry);
  else if (type === "parent_child") other.parent ??= entry.task as string;
  else if (entry.links) entry.links.push({ linkType: type, toTask: other.task as string });
  else entry.links = [{ linkType: type, toTask: other.task as string }];
}

/** Turns the keys in items' parents and links into task ids. What would close a cycle is left out, with a warning. */
export function resolveRelations(surfaces: Identified[], view: StoreView): Problem[] {
  for (const { entries, byKey } of surfaces) {
    const otherTask = (entry: Entry, key: string | undefined): Entry | undefined => {
      const other = key === undefined ? undefined : byKey.get(key);
      return entry.task && other?.task && other.task !== entry.task ? other : undefined;
    };
    for (const entry of entries) {
      entry.parent = otherTask(entry, entry.item.parent)?.task ?? entry.parent;
      for (const { type, key } of entry.item.links ?? []) {
        const other = otherTask(entry, key);
        if (other) addLink(entry, type, other);
      }
    }
  }

  const parents: Proposal[] = [];
  const dependencies: (Proposal & { link: Link })[] = [];
  for (const { entries } of surfaces) {
    for (const entry of entries) {
      const from = entry.task as string;
      if (entry.parent) parents.push({ from, to: entry.parent, entry });
      for (const link of entry.links ?? [])
        if (link.linkType === "blocked_by") dependencies.push({ from, to: link.toTask, entry, link });
    }
  }
  const problems: Problem[] = [];
  const said = earlierRelations(surfaces, view);
  const wasParent = ({ from, to }: Edge): boolean => said(from).has(`parent ${to}`);
  const wasBlocker = ({ from, to }: Edge): boolean => said(from).has(`blocked_by ${to}`);
  for (const [{ entry }, cycle] of closers(view.parents, parents, wasParent)) {
    entry.parent = undefined;
    problems.push(cycleWarning(entry, "parent", cycle));
  }
  const refused = closers(view.dependencies, dependencies, wasBlocker);
  for (const [{ entry }, cycle] of refused) problems.push(cycleWarning(entry, "dependency", cycle));
  for (const [entry, proposals] of groupBy(refused.keys(), ({ entry }) => entry)) {
    const dropped = new Set(proposals.map(({ link }) => link));
    entry.links = entry.links?.filter((link) => !dropped.has(link));
  }
  return problems;
}

/** `wasStated` tells a stored edge that came from a source, and so goes if no source proposes it again. */
function closers<Proposed extends Proposal>(
  load: () => [string, string][],
  proposed: Proposed[],
  wasStated: (edge: Edge) => boolean,
): Map<Proposed, string> {
  if (proposed.length === 0) return new Map();
  const stored = load().map(([from, to]) => ({ from, to }));
  if (stored.length === 0) return cycleClosers([], proposed);
  const nameOf = ({ from, to }: Edge): string => `${from} ${to}`;
  const [storedNames, proposedNames] = [new Set(stored.map(nameOf)), new Set(proposed.map(nameOf))];
  return cycleClosers(
    stored.filter((edge) => proposedNames.has(nameOf(edge)) || !wasStated(edge)),
    proposed.filter((edge) => !storedNames.has(nameOf(edge))),
  );
}

/** The relations that the items of a task stated at the last import, each as "<type> <task>". */
function earlierRelations(surfaces: Identified[], view: StoreView): (task: string) => Set<string> {
  const relations = new Map<string, Set<string>>();
  const namesIn = ({ fields, links = [] }: Seen = {}): string[] =>
    links.map(({ linkType, toTask }) => `${linkType} ${toTask}`).concat(`parent ${fields?.parent}`);
  let byTask: Map<string | null, Entry[]> | undefined;
  return (task) => {
    byTask ??= groupBy(
      surfaces.flatMap(({ entries }) => entries),
      (entry) => entry.task,
    );
    const names =
      relations.get(task) ??
      new Set(byTask.get(task)?.flatMap(({ known }) => (known ? namesIn(view.binding(known).seen) : [])));
    relations.set(task, names);
    return names;
  };
}

function cycleWarning({ item }: Entry, relation: string, cycle: string): Problem {
  const message = `A ${relation} of "${item.title}" was left out, since it would form a cycle: ${cycle}. Correct it in the source.`;
  return { severity: "warning", surface: item.surface, file: item.file, line: item.line, message };
}
