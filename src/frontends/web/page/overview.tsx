import type { VNode } from "preact";
import { OPEN_STATUSES } from "../../../core/task.ts";
import { plural } from "../../../core/text.ts";
import type { Inspection, JobHealth } from "../../../pipelines/dashboard/inspection.ts";
import type { Overview } from "../../../pipelines/dashboard/overview.ts";
import type { SurfaceStatus } from "../../../pipelines/migration.ts";
import { DriftTile } from "../shared/findings.tsx";
import { DRIFT_ENDS, FlowPicture } from "../shared/flow-picture.tsx";
import { Badge, Empty, formatCount, Note, Panel, Problems, Table, Tile, type Tone, Words } from "../shared/parts.tsx";
import { Link } from "./address.tsx";
import { type Reply, useLive, useRead } from "./api.ts";
import { Completions, DriftOverTime } from "./charts.tsx";
import { Ago, ago, minuteOf, NO_SOURCE, NO_STORE, READING, Waiting } from "./controls.tsx";

const SHOWN_JOB_RUNS = 10;

const STATE_TONES: Partial<Record<SurfaceStatus["state"], Tone>> = {
  found: "warn",
  imported: "info",
  verified: "good",
};
const RUN_TONES: Partial<Record<string, Tone>> = {
  success: "good",
  failure: "bad",
  timeout: "bad",
  needs_input: "warn",
};

function nextStep(surfaces: SurfaceStatus[]): string | false {
  if (surfaces.some(({ unimported }) => unimported > 0)) return "Run `spine import` to bring in what is new.";
  const verified = surfaces.find(({ state }) => state === "verified");
  return !!verified && `A verified surface can be retired: \`spine retire ${verified.surface}\`.`;
}

function Surfaces({ surfaces: all, drift }: Inspection): VNode {
  const surfaces = all.filter(({ state }) => state !== "absent");
  if (surfaces.length === 0) return <Empty text={NO_SOURCE} />;
  const count = (value: number): string | VNode => (value > 0 ? formatCount(value) : <span class="soft">–</span>);
  return (
    <>
      <Table
        columns={["surface", "state", "files", "items", "to import", "drift"]}
        numbersFrom={2}
        rows={surfaces.map(({ surface, state, files, items, unimported, drift: drifting, errors }) => [
          <span class="nowrap">{surface}</span>,
          <>
            <Badge tone={STATE_TONES[state]}>{state}</Badge> {errors > 0 && <Badge tone="bad">unreadable</Badge>}
          </>,
          count(files),
          count(items),
          count(unimported),
          drifting > 0 ? (
            <Link to="/drift" class="bad toned">
              {formatCount(drifting)}
            </Link>
          ) : (
            count(0)
          ),
        ])}
      />
      <FlowPicture flows={drift.flows} ends={DRIFT_ENDS} />
      <Note text={nextStep(surfaces)} />
    </>
  );
}

function Job({ job: { title, state, why, recentRuns } }: { job: JobHealth }): VNode {
  return (
    <li class="padded">
      <div class="line">
        <span class="words grows">{title}</span>
        <span class="pips">
          {recentRuns
            .slice(0, SHOWN_JOB_RUNS)
            .reverse()
            .map(({ at, outcome }, index) => (
              <span key={index} class={RUN_TONES[outcome] ?? "plain"} title={`${minuteOf(at)}: ${outcome}`} />
            ))}
        </span>
        <Badge tone={why ? "bad" : state === "healthy" ? "good" : "plain"}>{state}</Badge>
      </div>
      {why && <small class="soft words">{why}</small>}
    </li>
  );
}

function Runs({ runs }: Pick<Overview, "runs">): VNode {
  if (runs.length === 0) return <Empty text="None yet. Run `spine import`." />;
  return (
    <ul class="rows">
      {runs.map(({ id, kind, at, actor, events, undoneBy }) => (
        <li key={id} class="padded line">
          <span class="mono soft">{id}</span>
          <Words>
            {kind} <span class="soft">{`· ${plural(events, "event")} · ${actor}`}</span>
          </Words>
          {undoneBy && <Badge>undone</Badge>}
          <span class="push">
            <Ago at={at} />
          </span>
        </li>
      ))}
    </ul>
  );
}

export function OverviewView({ inspection }: { inspection: Reply<Inspection> }): VNode {
  const { tick, hasStore } = useLive();
  const reply = useRead("overview", {}, tick);
  if (!reply.value) return <Waiting reply={reply} />;
  const { statuses, sweeps, snapshot, runs } = reply.value;
  const { drift, jobs } = inspection.value ?? {};
  const sweep = sweeps.at(-1);
  const closed = statuses.done + statuses.reported_done;
  return (
    <>
      <div class="tiles">
        <Link to="/drift">
          {drift ? (
            <DriftTile report={drift} />
          ) : (
            <Tile label="Drift" value="…" note={inspection.error ? "Not known" : READING} />
          )}
        </Link>
        <Link to="/tasks">
          <Tile
            label="Open tasks"
            value={OPEN_STATUSES.reduce((sum, status) => sum + statuses[status], 0)}
            note={
              hasStore
                ? `${formatCount(statuses.in_progress)} in progress, ${formatCount(statuses.blocked)} blocked`
                : "Run `spine import`"
            }
          />
        </Link>
        <Link to="/tasks?status=closed">
          <Tile
            label="Proven"
            value={closed > 0 ? `${Math.floor((100 * statuses.done) / closed)}%` : "–"}
            note={`of ${plural(closed, "completion")}`}
          />
        </Link>
        <Tile
          label="Last sweep"
          value={sweep ? ago(sweep.at) : "never"}
          note={sweep ? minuteOf(sweep.at) : "Run `spine reconcile`"}
        />
        <Tile
          label="Last snapshot"
          value={snapshot ? ago(snapshot.at) : "never"}
          note={snapshot ? minuteOf(snapshot.at) : "Run `spine snapshot`"}
        />
      </div>
      <Problems problems={drift?.problems ?? []} />
      <div class="columns">
        <div class="stack">
          <Panel title="Migration" about="found → imported → verified → retired">
            {inspection.value ? <Surfaces {...inspection.value} /> : <Waiting reply={inspection} text={READING} />}
          </Panel>
          <Panel title="Latest runs">
            <Runs runs={runs} />
          </Panel>
        </div>
        <div class="stack">
          <Panel title="Completions">
            {hasStore ? <Completions statuses={statuses} /> : <Empty text={NO_STORE} />}
          </Panel>
          <Panel title="Drift over time">
            <DriftOverTime sweeps={sweeps} now={drift?.drift} />
          </Panel>
          <Panel title="Cron health">
            {!jobs ? (
              <Waiting reply={inspection} text={READING} />
            ) : jobs.length === 0 ? (
              <Empty text="No job was found in `cron/jobs`." />
            ) : (
              <ul class="rows">
                {jobs.map((job) => (
                  <Job key={job.task} job={job} />
                ))}
              </ul>
            )}
          </Panel>
        </div>
      </div>
    </>
  );
}
