import { groupBy } from "./collections.ts";

/** The shortest path from `start` to `goal`, both included. Iterative, since chains can be very long. */
export function pathBetween(
  start: string,
  goal: string,
  next: (node: string) => Iterable<string>,
): string[] | undefined {
  const cameFrom = new Map<string, string | undefined>([[start, undefined]]);
  for (const node of cameFrom.keys()) {
    if (node === goal) {
      const path: string[] = [];
      for (let step: string | undefined = goal; step !== undefined; step = cameFrom.get(step)) path.push(step);
      return path.reverse();
    }
    for (const neighbour of next(node)) if (!cameFrom.has(neighbour)) cameFrom.set(neighbour, node);
  }
  return undefined;
}

const SHOWN_STEPS = 12;

export function describeCycle(path: string[]): string {
  return (path.length > SHOWN_STEPS ? [...path.slice(0, 6), "…", ...path.slice(-5)] : path).join(" -> ");
}

export interface Edge {
  from: string;
  to: string;
}

/** The proposed edges to leave out so that no cycle forms, each with the cycle it would close. `existing` has none. */
export function cycleClosers<Proposed extends Edge>(existing: Edge[], proposed: Proposed[]): Map<Proposed, string> {
  const outgoing = groupBy<string, Edge>([...existing, ...proposed], ({ from }) => from);
  const droppable = new Set<Edge>(proposed);
  const refused = new Map<Edge, string>();
  const finished = new Set<string>();
  const depthOf = new Map<string, number>();
  // A node that is backed out of goes on later from the edge that it was on.
  const resumeAt = new Map<string, number>();
  const stack: { node: string; via: Edge | undefined; nextEdge: number }[] = [];
  const enter = (node: string, via: Edge | undefined): void => {
    depthOf.set(node, stack.length);
    stack.push({ node, via, nextEdge: resumeAt.get(node) ?? 0 });
  };

  for (const { from } of proposed) {
    if (!finished.has(from)) enter(from, undefined);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const edge = outgoing.get(top.node)?.[top.nextEdge++];
      if (!edge) {
        finished.add(top.node);
        depthOf.delete(top.node);
        stack.pop();
        continue;
      }
      if (refused.has(edge) || finished.has(edge.to)) continue;
      const start = depthOf.get(edge.to);
      if (start === undefined) {
        enter(edge.to, edge);
        continue;
      }
      const isLong = stack.length - start > 2 * SHOWN_STEPS;
      const steps = isLong
        ? [...stack.slice(start, start + SHOWN_STEPS), ...stack.slice(-SHOWN_STEPS)]
        : stack.slice(start);
      const cycle = describeCycle([...steps.map(({ node }) => node), edge.to]);
      // An existing edge cannot be dropped, so back up to the latest proposed one on the cycle.
      let closer: Edge | undefined = edge;
      while (closer && !droppable.has(closer) && stack.length > start + 1) {
        const left = stack.pop() as (typeof stack)[number];
        depthOf.delete(left.node);
        resumeAt.set(left.node, left.nextEdge - 1);
        closer = left.via;
      }
      if (closer) refused.set(closer, cycle);
    }
  }
  return refused as Map<Proposed, string>;
}
