import type { VNode } from "preact";
import type { ItemOutcome } from "../../../core/finding.ts";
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

export const DRIFT_ENDS: Ends<ItemOutcome> = {
  drift: ["in drift", "bad"],
  open: ["open", "info"],
  proven: ["done, proven", "good"],
  unproven: ["done, unproven", "warn"],
  dropped: ["given up", "other"],
  skipped: ["no task", "plain"],
};

const [ALL_BANDS, THINNEST_BAND, LABEL, GAP] = [150, 1.5, 16, 6];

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

/** It is 2 wide, and is stretched to the room that the labels leave. */
function ribbon(from: number, to: number, thickness: number): string {
  const [a, b, c, d] = [from, to, to + thickness, from + thickness].map((y) => y.toFixed(1));
  return `M0 ${a}C1 ${a} 1 ${b} 2 ${b}V${c}C1 ${c} 1 ${d} 0 ${d}Z`;
}

/** One side's bars. They are not part of the drawing, so that their labels keep their size on a narrow screen. */
function Bars({ bars, shift, ends }: { bars: Bar[]; shift: number; ends?: Ends<string> }): VNode {
  return (
    <ul>
      {bars.map(({ name, count, top, height }) => {
        const [label, tone] = ends?.[name] ?? [name, "plain"];
        const style = { marginTop: `${(top + shift).toFixed(1)}px`, height: `${height.toFixed(1)}px` };
        return (
          <li key={name} class={tone} style={style}>
            {label} <span class="soft">{formatCount(count)}</span>
          </li>
        );
      })}
    </ul>
  );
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
    <figure class="flow">
      <Bars bars={left.bars} shift={leftShift} />
      <svg
        viewBox={`0 0 2 ${Math.ceil(height)}`}
        height={Math.ceil(height)}
        preserveAspectRatio="none"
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
      </svg>
      <Bars bars={right.bars} shift={rightShift} ends={ends} />
      <figcaption class="soft">
        {plural(total, "item")}, not tasks: a task counts once for each place where it is written.
      </figcaption>
    </figure>
  );
}
