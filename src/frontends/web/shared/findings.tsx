import type { ComponentChildren, VNode } from "preact";
import {
  type DriftReport,
  FINDING_LEVELS,
  FINDING_MEANINGS,
  type Finding,
  type FindingLocation,
} from "../../../core/finding.ts";
import { plural, shorten } from "../../../core/text.ts";
import { isAllRead, type KindSection, MOST_PLACES } from "../../../pipelines/reports/drift-digest.ts";
import { GRID_KINDS } from "../../../pipelines/reports/grid.ts";
import { Badge, formatCount, Note, Panel, Place, StatusBadge, Tile, type Tone, Words } from "./parts.tsx";

const MOST_CHARACTERS = 400;

function Side({
  tone,
  places,
  children,
}: {
  tone: Tone;
  places: FindingLocation[];
  children?: ComponentChildren;
}): VNode {
  return (
    <div class={`side ${tone}`}>
      {children}
      {places.slice(0, MOST_PLACES).map((at, index) => (
        <div key={index}>
          <div class="line">
            <Place at={at} />
            <span class="push">
              <StatusBadge status={at.claim} />
            </span>
          </div>
          <Words>{shorten(at.words, MOST_CHARACTERS)}</Words>
        </div>
      ))}
      {places.length > MOST_PLACES && <p class="soft">and {plural(places.length - MOST_PLACES, "more place")}</p>}
    </div>
  );
}

function Sides({ finding }: { finding: Finding }): VNode | null {
  const { kind, level, status, evidence, locations, agreeing = [], fields = [] } = finding;
  if (kind === "disagreement") {
    const isFirst = ({ claim }: FindingLocation): boolean => claim === locations[0]?.claim;
    return (
      <div class="sides">
        <Side tone="warn" places={locations.filter(isFirst)} />
        <Side tone="warn" places={locations.filter((at) => !isFirst(at))} />
      </div>
    );
  }
  if (locations.length === 0) return null;
  return (
    <div class="sides">
      {GRID_KINDS.includes(kind) && (
        <Side tone="good" places={agreeing}>
          <div>
            <div class="line">
              <span class="mono soft">Spine</span>
              <span class="push">
                <StatusBadge status={status} />
              </span>
            </div>
            {fields.map(({ field, store }) => (
              <p key={field} class="words">{`${field}: ${store}`}</p>
            ))}
            {evidence && <Words>Proof: {shorten(evidence, MOST_CHARACTERS)}</Words>}
          </div>
        </Side>
      )}
      <Side tone={level === "drift" ? "bad" : "plain"} places={locations} />
    </div>
  );
}

interface FindingProps {
  finding: Finding;
  /** Stands in for the task's id, as a link does. */
  id?: ComponentChildren;
  /** How it is settled. */
  children: ComponentChildren;
}

/** A finding with both sides' words and places. */
export function FindingCard({ finding, id, children }: FindingProps): VNode {
  const { task, title, phase, message, offered, byHand } = finding;
  return (
    <article class="finding" aria-label={title}>
      <div class="line">
        {id ?? <span class="mono soft">{task}</span>}
        <h3 class="words">{shorten(title, MOST_CHARACTERS)}</h3>
        {phase && <span class="soft words">in {shorten(phase.title, 60)}</span>}
      </div>
      <p class="soft words">
        {message} {byHand}
      </p>
      <Sides finding={finding} />
      {offered && (
        <p class="words">
          <Badge tone="good">evidence found</Badge> <span class="mono">{shorten(offered.value, MOST_CHARACTERS)}</span>
        </p>
      )}
      {children}
    </article>
  );
}

export function DriftTile({ report }: { report: DriftReport }): VNode {
  const { drift, advice } = report;
  const isKnown = isAllRead(report);
  const note = !isKnown
    ? "in what could be read"
    : advice > 0
      ? `and ${plural(advice, "piece")} of advice`
      : "and no advice";
  return <Tile label="Drift" value={drift} tone={drift > 0 ? "bad" : isKnown ? "good" : "warn"} note={note} />;
}

/** The findings of one kind. Advice starts folded, so that it never buries the drift. */
export function KindPanel({ section, children }: { section: KindSection; children: ComponentChildren }): VNode {
  const { kind, count, note } = section;
  const isAdvice = FINDING_LEVELS[kind] === "advice";
  const about = (
    <>
      <Badge tone={isAdvice ? "plain" : "bad"}>{formatCount(count)}</Badge> {FINDING_MEANINGS[kind]}
    </>
  );
  return (
    <Panel title={kind} about={about} folded={isAdvice}>
      {children}
      <Note text={note} />
    </Panel>
  );
}
