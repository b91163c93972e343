import type { VNode } from "preact";
import type { Outcome } from "../../../core/finding.ts";
import type { Action } from "../../../core/merge/entry.ts";
import { plural } from "../../../core/text.ts";
import { Empty, formatCount, type Tone } from "./parts.tsx";

type Ends<End extends string> = Readonly<Record<End, [label: string, tone: Tone]>>;

export const IMPORT_ENDS: Ends<Action> = {
  create: ["new task", "good"],
  attach: ["joins a task", "info"],
  update: ["updates a task", "other"],
  conflict: ["conflict", "bad"],
  unchanged: ["unchanged", "plain"],
  skip: ["skipped", "warn"],
};

export const DRIFT_ENDS: Ends<Outcome> = {
  drift: ["in drift", "bad"],
  open: ["open", "info"],
  proven: ["done, proven", "good"],
  unproven: ["done, unproven", "warn"],
  dropped: ["given up", "other"],
  skipped: ["no task", "plain"],
};

const [WIDTH, LEFT, RIGHT, BAR] = [720, 170, 550, 6];
const [ALL_BANDS, THINNEST_BAND, LABEL, GAP] = [170, 1.5, 16, 8];

interface Band {
  from: string;
  to: string;
  count: number;
  thickness: number;
}

interface Bar {
  name: string;
  count: number;
  top: number;
  height: number;
}

/** Stacks one side's bars, each with room for its label, and says where each band meets them. */
function stack(names: string[], bands: Band[], side: "from" | "to") {
  const bars: Bar[] = [];
  const tops = new Map<Band, number>();
  let y = 0;
  for (const name of names) {
    const own = bands.filter((band) => band[side] === name);
    if (own.length === 0) continue;
    const height = own.reduce((sum, { thickness }) => sum + thickness, 0);
    const top = y + Math.max(0, LABEL - height) / 2;
    own.reduce((at, band) => {
      tops.set(band, at);
      return at + band.thickness;
    }, top);
    bars.push({ name, count: own.reduce((sum, { count }) => sum + count, 0), top, height });
    y += Math.max(height, LABEL) + GAP;
  }
  return { bars, tops, height: y - GAP };
}

function ribbon(from: number, to: number, thickness: number): string {
  const middle = (LEFT + RIGHT) / 2;
  const [a, b, c, d] = [from, to, to + thickness, from + thickness].map((y) => y.toFixed(1));
  return `M${LEFT} ${a}C${middle} ${a} ${middle} ${b} ${RIGHT} ${b}V${c}C${middle} ${c} ${middle} ${d} ${LEFT} ${d}Z`;
}

interface FlowProps<End extends string> {
  /** For each surface, how many of its items reach each end. */
  flows: Partial<Record<string, Partial<Record<End, number>>>>;
  ends: Ends<End>;
}

/** Bands from surfaces to what becomes of their items, as wide as they are many. */
export function FlowPicture<End extends string>({ flows, ends }: FlowProps<End>): VNode {
  const counted = Object.entries(flows).flatMap(([from, counts]) =>
    (Object.keys(ends) as End[]).map((to) => ({ from, to, count: counts?.[to] ?? 0 })).filter(({ count }) => count > 0),
  );
  const total = counted.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return <Empty text="No surface holds an item." />;
  const bands = counted.map((band) => ({
    ...band,
    thickness: Math.max(THINNEST_BAND, (band.count / total) * ALL_BANDS),
  }));
  const [left, right] = [stack(Object.keys(flows), bands, "from"), stack(Object.keys(ends), bands, "to")];
  const height = Math.max(left.height, right.height);
  const [leftShift, rightShift] = [(height - left.height) / 2, (height - right.height) / 2];
  const described = ({ from, to, count }: Band): string => `${from}: ${plural(count, "item")}, ${ends[to as End][0]}`;
  return (
    <svg
      class="flow"
      viewBox={`0 0 ${WIDTH} ${Math.ceil(height)}`}
      role="img"
      aria-label={bands.map(described).join(". ")}
    >
      {bands.map((band) => (
        <path
          key={`${band.from} ${band.to}`}
          class={ends[band.to][1]}
          d={ribbon((left.tops.get(band) ?? 0) + leftShift, (right.tops.get(band) ?? 0) + rightShift, band.thickness)}
        >
          <title>{described(band)}</title>
        </path>
      ))}
      {left.bars.map(({ name, count, top, height: bar }) => (
        <g key={name} class="plain" transform={`translate(${LEFT - BAR} ${(top + leftShift).toFixed(1)})`}>
          <rect width={BAR} height={bar.toFixed(1)} rx="1" />
          <text x="-8" y={(bar / 2).toFixed(1)} text-anchor="end">
            {name} <tspan>{formatCount(count)}</tspan>
          </text>
        </g>
      ))}
      {right.bars.map(({ name, count, top, height: bar }) => (
        <g key={name} class={ends[name as End][1]} transform={`translate(${RIGHT} ${(top + rightShift).toFixed(1)})`}>
          <rect width={BAR} height={bar.toFixed(1)} rx="1" />
          <text x={BAR + 8} y={(bar / 2).toFixed(1)}>
            {ends[name as End][0]} <tspan>{formatCount(count)}</tspan>
          </text>
        </g>
      ))}
    </svg>
  );
}
