import type { RowWarnings } from "../foreign-database/cells.ts";
import type { Table } from "../foreign-database/table.ts";
import type { SourceFiles } from "../source-files.ts";
import { addDependencies, type BoardRows } from "./rows.ts";

/** `[depends_on: 0,2]` counts a parent's children from 0, in board order. */
export function addSiblingDependencies(tasks: Table, { positional }: BoardRows, warnings: RowWarnings): void {
  if (positional.size === 0) return;
  const children = new Map<unknown, { id: string; order: number }[]>();
  for (const { parent } of positional.keys()) children.set(parent, []);
  tasks.scan(
    ["id", "parentId", "columnOrder"],
    (id, parent, order) => void children.get(parent)?.push({ id: id ?? "", order: Number(order) }),
    `${tasks.column("parentId")} IS NOT NULL`,
  );
  for (const siblings of children.values()) siblings.sort((a, b) => a.order - b.order);
  for (const [item, positions] of positional) {
    const ids = positions.flatMap((position) => children.get(item.parent)?.[position]?.id || []);
    if (ids.length < positions.length) {
      warnings.add(item.key, "[depends_on] counts past its last sibling. Correct the end of its description.");
    }
    addDependencies(item, ids);
  }
}

/** Names the roadmap phase that each phase row stands for. */
export function addMirrors(files: SourceFiles, { items, phaseRows }: BoardRows): void {
  if (phaseRows.length === 0) return;
  const parentKeys = new Set(phaseRows.map(({ item }) => item.parent));
  const parents = new Map(items.filter(({ key }) => parentKeys.has(key)).map((item) => [item.key, item]));
  const folders = new Map<string, string[]>();
  for (const { item, phase, project } of phaseRows) {
    // The board leaves `clientId` out of the rows that it adds when a phase is verified.
    item.client ??= parents.get(item.parent ?? "")?.client ?? null;
    const scope = item.client ? `clients/${item.client}/` : "";
    const place = `${scope}\n${project}`;
    const candidates = folders.get(place) ?? planningFolders(files, scope, project);
    folders.set(place, candidates);
    const number = phase
      .trim()
      .replace(/(?<!\d)0+(?=\d)/g, "")
      .replace(/\.0$/, "")
      .toUpperCase();
    item.mirrors = candidates.map((folder) => `phase:${folder}:${number}`);
  }
}

function planningFolders(files: SourceFiles, scope: string, project: string | null): string[] {
  const shared = `${scope}.planning`;
  if (!project) return [shared];
  const own = `${scope}projects/briefs/${project}/.planning`;
  // Where a project has its own roadmap, the same number in the shared one is other work.
  const found = files.find(own);
  return found ? [found.path] : [own, shared];
}
