import type { VNode } from "preact";
import { plural } from "../../../core/text.ts";
import type { Overview } from "../../../pipelines/dashboard/overview.ts";
import { Empty, formatCount } from "../shared/parts.tsx";
import { Link } from "./address.tsx";
import { minuteOf } from "./controls.tsx";

const [WIDTH, HEIGHT, BASE, MARGIN] = [440, 84, 78, 6];

/** Proven completions against those that are only reported. */
export function Completions({ statuses: { done, reported_done: reported } }: Pick<Overview, "statuses">): VNode {
  if (done + reported === 0)
    return <Empty text="Nothing is finished yet. `spine done <id> --evidence <proof>` completes a task." />;
  return (
    <div class="padded stack">
      <div class="meter" aria-hidden="true">
        {done > 0 && <span class="good" style={{ flexGrow: done }} />}
        {reported > 0 && <span class="warn" style={{ flexGrow: reported }} />}
      </div>
      <div class="line">
        <Link to="/tasks?status=done" class="good toned">
          {formatCount(done)} proven by evidence
        </Link>
        <Link to="/tasks?status=reported_done" class="warn toned push">
          {formatCount(reported)} only reported
        </Link>
      </div>
    </div>
  );
}

/** The drift that each sweep found, and that there is now. */
export function DriftOverTime({ sweeps, now }: Pick<Overview, "sweeps"> & { now: number | undefined }): VNode {
  const [first] = sweeps;
  if (!first) return <Empty text="Each sweep adds a point. Run `spine reconcile`." />;
  const points = sweeps.map(({ at, drift, advice }) => ({
    drift,
    label: `${minuteOf(at)}: ${formatCount(drift)} drift, ${formatCount(advice)} advice`,
  }));
  if (now !== undefined) points.push({ drift: now, label: `now: ${formatCount(now)} drift` });
  const most = Math.max(...points.map(({ drift }) => drift));
  const placed = points.map((point, index) => ({
    ...point,
    x: MARGIN + (index * (WIDTH - 2 * MARGIN)) / Math.max(1, points.length - 1),
    y: BASE - (point.drift * (BASE - MARGIN)) / (most || 1),
  }));
  const line = placed.map(({ x, y }) => `${x},${y}`).join(" ");
  return (
    <div class="padded">
      <svg
        class="trend"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={points.map(({ label }) => label).join("; ")}
      >
        <polygon points={`${placed[0]?.x},${BASE} ${line} ${placed.at(-1)?.x},${BASE}`} />
        <line x1="0" x2={WIDTH} y1={BASE} y2={BASE} />
        <polyline points={line} />
        {placed.map(({ x, y, drift, label }) => (
          <circle key={x} cx={x} cy={y} r="3" class={drift > 0 ? "bad" : "good"}>
            <title>{label}</title>
          </circle>
        ))}
      </svg>
      <div class="line soft">
        <span>
          {plural(sweeps.length, "sweep")} since {minuteOf(first.at).slice(0, 10)}, at most {formatCount(most)}
        </span>
        {now !== undefined && <span class="push">now {formatCount(now)}</span>}
      </div>
    </div>
  );
}
