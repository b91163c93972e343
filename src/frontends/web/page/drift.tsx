import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  type DriftReport,
  type Finding,
  isFixedBy,
  RESOLUTION_LABELS,
  type Resolution,
} from "../../../core/finding.ts";
import { isOpen } from "../../../core/task.ts";
import type { Inspection } from "../../../pipelines/dashboard/inspection.ts";
import { driftHeadline, isAllRead, type KindSection, kindSections } from "../../../pipelines/reports/drift-digest.ts";
import { FindingCard, KindPanel } from "../shared/findings.tsx";
import { Empty, formatCount, Problems, Sentence } from "../shared/parts.tsx";
import { TaskLink } from "./address.tsx";
import { type Reply, useLive, useWriter, type Writer } from "./api.ts";
import { NO_SOURCE, READING, Refused, Waiting } from "./controls.tsx";
import { EvidenceField, FormDialog } from "./form.tsx";
import { SyncPanel } from "./sync.tsx";

export const FIRST_FINDINGS = 100;

const isSynced = (finding: Finding): boolean => isFixedBy(finding, "sync");

/** On a button, a bare "Cancel" reads as "never mind", and "Still open" as changing nothing. */
function labelOf(action: Resolution, { status }: Finding): string {
  if (action === "cancel") return "cancel the task";
  return action === "open" && !isOpen(status) ? "reopen the task" : RESOLUTION_LABELS[action];
}

function Settling({ finding }: { finding: Finding }): VNode {
  const { id, kind, task, title, actions, fix, offered, byHand } = finding;
  const { hasStore, showForm } = useLive();
  const writer = useWriter();
  const settle = (write: Writer["write"], action: Resolution, evidence?: string) =>
    write(
      "resolve",
      { id, kind, action, evidence },
      ({ run }) => `${task}: ${labelOf(action, finding)}. \`spine undo ${run}\` takes that back.`,
    );
  const choose = (action: Resolution, { detail: clicks }: MouseEvent): void => {
    // By the second click of a double click, the next finding may have moved under the pointer.
    if (clicks > 1) return;
    if (action !== "done" || offered) return void settle(writer.write, action);
    showForm(
      <FormDialog
        title="Complete with evidence"
        task={{ id: task, title }}
        submit="Complete"
        onSubmit={({ evidence = "" }, write) => settle(write, "done", evidence)}
      >
        <EvidenceField />
      </FormDialog>,
    );
  };
  return (
    <FindingCard finding={finding} id={hasStore && kind !== "unimported" ? <TaskLink id={task} /> : undefined}>
      <div class="line">
        {actions.map((action, index) => (
          <button
            key={action}
            type="button"
            class={!byHand && fix.endsWith(` ${action}`) ? "suggested" : undefined}
            data-stop={index === 0 || undefined}
            aria-busy={writer.isBusy}
            onClick={(event) => choose(action, event)}
          >
            {labelOf(action, finding)}
          </button>
        ))}
        <span class="soft">
          {isSynced(finding)
            ? "Sync, above, puts it right."
            : actions.length === 0 && <Sentence text={`Run \`${fix}\`.`} />}
        </span>
      </div>
      <Refused error={writer.error} />
    </FindingCard>
  );
}

/** Asks for `most` findings of each kind. */
type Want = (most: number) => void;

function Kind({ section, onWant }: { section: KindSection; onWant: Want }): VNode {
  const [most, setMost] = useState(FIRST_FINDINGS);
  const shown = section.shown.slice(0, most);
  const left = section.count - shown.length;
  const showMore = (): void => {
    setMost(shown.length * 2);
    onWant(shown.length * 2);
  };
  return (
    <KindPanel section={{ ...section, note: undefined }}>
      {shown.map((finding) => (
        <Settling key={finding.id} finding={finding} />
      ))}
      {left > 0 && (
        <p key="more">
          <button type="button" class="quiet more" data-stop aria-busy={shown.length < most} onClick={showMore}>
            Show {formatCount(Math.min(left, shown.length))} more{left > shown.length && ` of ${formatCount(left)}`}
          </button>
        </p>
      )}
    </KindPanel>
  );
}

function whenNoDrift(report: DriftReport): string {
  if (!isAllRead(report)) return "No drift in what could be read.";
  if (report.surfaces.length === 0) return NO_SOURCE;
  const found =
    report.dismissed > 0 ? "No drift is left but what was dismissed." : "Every surface agrees with the store.";
  return `${found} \`spine drift --check\` keeps it so in CI.`;
}

export function DriftView({ inspection, onWant }: { inspection: Reply<Inspection>; onWant: Want }): VNode {
  const report = inspection.value?.drift;
  if (!report) return <Waiting reply={inspection} text={READING} />;
  const synced = report.findings.filter(isSynced);
  return (
    <>
      <p class="soft">
        {driftHeadline(report)}{" "}
        {!report.imported && report.drift > 0 && "There is no store yet: settling a finding imports your tasks first."}
      </p>
      <Problems problems={report.problems} />
      {synced.length > 0 && <SyncPanel about={JSON.stringify(synced.map(({ locations }) => locations))} />}
      {report.drift === 0 && (
        <div class="panel">
          <Empty text={whenNoDrift(report)} />
        </div>
      )}
      {kindSections(report, Infinity, Infinity).map((section) => (
        <Kind key={section.kind} section={section} onWant={onWant} />
      ))}
    </>
  );
}
