// The import and drift reports as single pages that run no script and fetch nothing.
import type { ComponentChildren, VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import type { DriftReport } from "../../core/finding.ts";
import { shorten } from "../../core/text.ts";
import type { ImportReport, ReportItem } from "../../pipelines/import/report.ts";
import { bounded } from "../../pipelines/reports/bounded.ts";
import { driftHeadline, fixLabel, kindSections } from "../../pipelines/reports/drift-digest.ts";
import { driftGrid, GRID_KINDS, importGrid } from "../../pipelines/reports/grid.ts";
import {
  arrivals,
  countRows,
  decisions,
  importHeadline,
  NOTHING_FOUND,
  nextCommandLine,
  skippedByReason,
} from "../../pipelines/reports/import-digest.ts";
import { DriftTile, FindingCard, KindPanel } from "./shared/findings.tsx";
import { DRIFT_ENDS, FlowPicture, IMPORT_ENDS } from "./shared/flow-picture.tsx";
import { Grid } from "./shared/grid.tsx";
import { Empty, formatCount, Note, Panel, Place, Problems, StatusBadge, Table, Tile, Words } from "./shared/parts.tsx";
import { SHARED_STYLES } from "./shared/styles.ts";

const MOST_ITEMS = 500;

function page(title: string, headline: string, body: ComponentChildren): string {
  const main = renderToString(
    <main>
      <header>
        <h1>{title}</h1>
        <p class="soft">{headline}</p>
      </header>
      {body}
    </main>,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${SHARED_STYLES}</style>
${main.replace(/[^\P{Cc}\n\t]/gu, "\ufffd")}
</html>
`;
}

function Items({ title, items, most }: { title: string; items: ReportItem[]; most?: number }): VNode | null {
  if (items.length === 0) return null;
  const { shown, note } = bounded(items, "item", most);
  return (
    <Panel title={title} about={formatCount(items.length)} folded>
      <Table
        columns={["action", "task", "status", "title", "place"]}
        rows={shown.map((item) => [
          item.action,
          <span class="mono soft nowrap">{item.task}</span>,
          item.status && <StatusBadge status={item.status} />,
          <Words>
            {shorten(item.title)} {item.task && item.reason && <span class="soft">({shorten(item.reason)})</span>}
          </Words>,
          <Place at={item} />,
        ])}
      />
      <Note text={note} />
    </Panel>
  );
}

export function importPage(report: ImportReport): string {
  const { surfaces, summary, items, problems } = report;
  const [columns = [], ...counts] = countRows(report);
  const undecided = bounded(decisions(report, 120), "decision");
  const grid = importGrid(report);
  const flows = Object.fromEntries(surfaces.map(({ surface, summary: own }) => [surface, own]));
  return page(
    "Migration report",
    `${importHeadline(report)} ${arrivals(report) ?? "No new tasks."} ${nextCommandLine(report)}`,
    <>
      <div class="tiles">
        <Tile label="Items read" value={items.length} />
        <Tile label="New tasks" value={summary.create} />
        <Tile label="Skipped" value={summary.skip} />
        <Tile label="Disagreements" value={grid.length} tone={grid.length > 0 && "bad"} />
      </div>
      <Problems problems={problems} />
      <Panel title="What flows from each surface">
        {surfaces.length === 0 ? (
          <Empty text={problems.length > 0 ? "Nothing could be read." : NOTHING_FOUND.join(" ")} />
        ) : (
          <>
            <FlowPicture flows={flows} ends={IMPORT_ENDS} />
            <Table columns={columns} rows={counts} numbersFrom={1} />
          </>
        )}
      </Panel>
      <Panel title="Disagreements" about="what each surface says, beside the task's status after the import">
        <Grid rows={grid} />
      </Panel>
      {undecided.shown.length > 0 && (
        <Panel title="To decide" about={<code>spine triage</code>}>
          {undecided.shown.map((line) => (
            <p key={line} class="padded words">
              {shorten(line, 600)}
            </p>
          ))}
          <Note text={undecided.note} />
        </Panel>
      )}
      <Items
        title="Changes"
        items={items.filter(({ action }) => action !== "skip" && action !== "unchanged")}
        most={MOST_ITEMS}
      />
      {skippedByReason(report).map(([reason, skipped]) => (
        <Items key={reason} title={`Skipped: ${reason}`} items={skipped} />
      ))}
    </>,
  );
}

export function driftPage(report: DriftReport): string {
  const { dismissed, surfaces, counts } = report;
  return page(
    "Drift report",
    driftHeadline(report),
    <>
      <div class="tiles">
        <DriftTile report={report} />
        <Tile label="Dismissed" value={dismissed} />
        <Tile label="Surfaces read" value={surfaces.length} />
      </div>
      <Problems problems={report.problems} />
      <Panel title="What flows from each surface">
        <FlowPicture flows={report.flows} ends={DRIFT_ENDS} />
      </Panel>
      <Panel title="Disagreements" about="what each surface says, beside the task's status">
        <Grid
          rows={driftGrid(report.findings)}
          total={GRID_KINDS.reduce((sum, kind) => sum + (counts[kind] ?? 0), 0)}
        />
      </Panel>
      {kindSections(report).map((section) => (
        <KindPanel key={section.kind} section={section}>
          {section.shown.map((finding) => (
            <FindingCard key={finding.id} finding={finding}>
              <p>
                <span class="soft">{fixLabel(finding)}</span> <code>{finding.fix}</code>
              </p>
            </FindingCard>
          ))}
        </KindPanel>
      ))}
    </>,
  );
}
